// Sounds: their headers, as a player without FLIPBOOK_AUDIO reads them, and then their samples.
#include "player/absent/sound_length.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "player/audio/decoder.hpp"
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

  auto decoder = core::Decoder::open(files, "sound");
  if (!decoder) return;
  const std::string form = file.bytes_at(0, 4);
  if (form != "OggS" && form != "fLaC")
    expect(decoder->measure() == frames, "a sound is as long where it is not decoded");
  std::vector<float> stereo(8000);
  for (const std::int64_t first : {std::int64_t{0}, frames / 2, frames / 5}) {
    if (!decoder->read(first, stereo)) return;
    expect(std::ranges::all_of(stereo, [](float x) { return std::isfinite(x); }),
           "samples are numbers");
  }
}

}  // namespace flipbook::test
