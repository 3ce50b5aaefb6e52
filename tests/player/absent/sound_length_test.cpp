#include "player/absent/sound_length.hpp"

#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

TEST_CASE("a sound's length is read from its headers") {
  const auto [name, codec, rate] =
      GENERATE(table<std::string, std::string, int>({{"a.wav", "pcm_s16le", 44'100},
                                                     {"a.wav", "pcm_f32le", 96'000},
                                                     {"a.flac", "flac", 22'050},
                                                     {"a.ogg", "libvorbis", 44'100},
                                                     {"a.opus", "libopus", 48'000},
                                                     {"a.mp3", "libmp3lame", 44'100},
                                                     {"a.mp3", "libmp3lame", 24'000},
                                                     {"a.mp3", "libmp3lame", 12'000}}));
  const std::string channels = GENERATE("1", "2");
  CAPTURE(name, codec, rate, channels);
  const TempDir folder;
  const std::string source = "sine=d=1.3:r=" + std::to_string(rate);
  REQUIRE(run({{"ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-ac", channels, "-c:a",
                codec, name},
               folder.path()})
              .status == 0);
  const std::string text = read_text(folder / name);
  const core::Bytes file(text.begin(), text.end());
  CHECK(core::stated_length(file).rate == rate);
  CHECK(core::stated_length(file).frames == rate * 13 / 10);

  // Whatever is left of it gives no more than all of it, or nothing.
  for (std::size_t size = 0; size < 400; ++size) {
    const core::Bytes cut(file.begin(), file.begin() + size);
    REQUIRE(core::stated_length(cut).frames <= rate * 13 / 10);
  }
}

}  // namespace flipbook::test
