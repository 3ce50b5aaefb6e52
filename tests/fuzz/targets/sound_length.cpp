// The headers of sounds, as a player without FLIPBOOK_AUDIO reads them.
#include "player/absent/sound_length.hpp"

#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/memory_files.hpp"

namespace flipbook::test {

void fuzz_sound_length(std::string_view input) {
  MemoryFiles files;
  files.put("sound", input);
  core::FileCursor file(files, "sound", std::ssize(input));
  const auto [rate, frames] = core::stated_length(file);
  expect(rate >= 0 && frames >= 0, "a length is not negative");
  expect(!file.failure(), "nothing past the end is asked for");
}

}  // namespace flipbook::test
