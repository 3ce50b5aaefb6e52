// Finds flashing in a run of pictures, by the thresholds of WCAG 2.2, criterion 2.3.1.
#pragma once

#include <array>
#include <vector>

#include "formats/base/time.hpp"
#include "formats/image/image.hpp"

namespace flipbook::core {

inline constexpr FrameRate flash_sampling{60, 1};

// The size at which to draw a stage for the meter.
Size flash_picture_size(Size stage);

enum class FlashKind { general, red };

// A stretch with more than three flashes in a second.
struct Flashing {
  FlashKind kind = FlashKind::general;
  std::int64_t first = 0;  // the pictures, from 0, of its first and last change
  std::int64_t last = 0;
};

class FlashMeter {
 public:
  // Translucent pictures are laid over the grey `backdrop`.
  explicit FlashMeter(Size picture, std::uint8_t backdrop = 0);

  void add(const Image& picture);  // the next one at flash_sampling
  const std::vector<Flashing>& found() const { return found_; }

 private:
  struct Level {
    float value = 0;      // which says whether a change is up or down
    float x = 0, y = 0;   // which say how large it is
    bool counts = false;  // a change counts when this holds at either end of it
  };

  // One measure of one cell, as it goes up and down.
  struct Swing {
    Level low{1e9F};
    Level high{-1e9F};
    int direction = 0;                      // of the last change
    std::array<std::int32_t, 7> changes{};  // the last ones, oldest first; 0 for none

    bool add(Level now, float least, std::int32_t picture);  // whether that made it flash
    bool flashes(std::int32_t picture) const;
  };

  static Level redness_of(std::array<float, 3> light);
  std::array<float, 3> light_of(const Image& picture, int column, int row) const;
  void add_row(const Image& picture, int row);
  void judge(FlashKind kind, const std::vector<Swing>& swings);
  bool fills_a_field(const std::vector<Swing>& swings, const auto& chosen) const;
  void record(const Flashing& now);

  int cell_;  // pixels a side: 1 or 2
  Size grid_;
  Size field_;  // in cells
  std::uint8_t backdrop_;
  std::array<float, 256> linear_{};
  std::vector<Swing> luminance_;
  std::vector<Swing> redness_;
  Bytes previous_;  // the last picture
  std::int32_t picture_ = 0;
  std::int32_t calm_from_ = 0;  // no cell flashes from this picture on
  std::vector<Flashing> found_;
};

}  // namespace flipbook::core
