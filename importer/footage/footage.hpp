// What a bake needs from its input, be it a video, a run of stills or a sprite sheet.
#pragma once

#include <memory>
#include <vector>

#include "formats/clip.hpp"
#include "importer/footage/cadence.hpp"
#include "importer/footage/observer.hpp"
#include "importer/pixels/framer.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

// Makes frames from one Footage, which must outlive it. One per thread.
class Renderer {
 public:
  virtual ~Renderer() = default;

  // The part that needs the footage to itself: only one of its renderers may be in here at a time.
  // Pictures are cheapest in rising order.
  virtual Status fetch(std::size_t picture) = 0;
  // The rest, for the picture that was fetched last.
  virtual Status render(Planes& frame) = 0;
};

// A stretch of the footage's time, in which 0 is the first picture.
struct Stretch {
  Time from{};
  Time length{};
};

struct SoundTrack {
  std::string description;  // its title, language and layout
  bool is_default = false;
};

class Footage {
 public:
  virtual ~Footage() = default;

  virtual std::unique_ptr<Renderer> make_renderer(const Framing& framing) = 0;
  // Says what was wrong with the pictures that have been fetched, and the sound that was written.
  virtual void report_damage(const Observer& /*observer*/) const {}

  // Writes exactly `stretch` as FLAC. It may run beside the renderers. Only for footage with sound.
  virtual Status write_sound(Stretch /*stretch*/, const fs::path& /*file*/,
                             const std::function<bool()>& /*cancelled*/) {
    return {};
  }
  virtual Result<std::uint64_t> estimate_sound_bytes(Stretch /*stretch*/) const {
    return std::uint64_t{0};
  }

  // In the footage's time, by language; "" where it is not stated.
  virtual Result<Named<std::vector<Caption>>> read_captions() const {
    return Named<std::vector<Caption>>{};
  }

  Size size;  // upright, in square pixels
  Cadence cadence;
  bool untimed = false;  // it has no rate of its own, and took the one that it was opened with
  Time lead{};  // how long a player runs before the first picture; subtitle files count that time
  std::uint64_t sound_bytes_per_second = 0;  // uncompressed; 0 when there is no sound
  std::vector<SoundTrack> sound_tracks;      // all that the file has, whether taken or not
};

}  // namespace flipbook::core::importer
