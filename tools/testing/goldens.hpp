// The goldens of one test: compares with them, or brings them up to date.
#pragma once

#include <functional>
#include <set>

#include "formats/image/image.hpp"
#include "formats/scene_test.hpp"
#include "player/platform/disk.hpp"
#include "system/filesystem.hpp"
#include "tools/testing/lossy_pictures.hpp"
#include "tools/testing/lossy_sound.hpp"
#include "tools/testing/outcome.hpp"

namespace flipbook::core {

// With `update`, a golden that would fail is written instead; one that passes is left alone.
// Pictures that differ are left in tests/failures/<name>/, each with a map of the difference.
class Goldens {
 public:
  Goldens(const fs::path& root, Tolerance tolerance, bool update, TestOutcome& outcome);

  void trace(const std::vector<std::string>& actual);
  void loudness(const Loudness& actual, const std::optional<SoundLoss>& loss);
  // One that differs from its golden gets a second chance, as what `discount` makes of it.
  void picture(const std::string& name, const Image& actual,
               const std::function<Discounted(const Golden&)>& discount);
  void remove_stale_pictures();  // in an update: those that `picture` was not asked about

 private:
  Result<std::vector<std::string>> read_lines(const std::string& path) const;
  void mismatch(TestFailure failure, const std::vector<std::string>& lines);
  void write(const std::string& path, std::span<const std::uint8_t> content);

  const fs::path root_;
  const DiskSource files_;
  const Tolerance tolerance_;
  const bool update_;
  TestOutcome& outcome_;
  const std::string goldens_;  // folders, with the slash
  const std::string failures_;
  std::set<std::string> pictures_;
};

}  // namespace flipbook::core
