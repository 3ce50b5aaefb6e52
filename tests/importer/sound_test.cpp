// Sound and captions keep step with the pictures.
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

// Sample n has the value n + 1, at 8 kHz.
constexpr const char* ramp = "-f lavfi -i aevalsrc=(n+1)/32768:s=8000:d=2";

std::vector<std::int16_t> ramp_between(int silence, int first, int count) {
  std::vector<std::int16_t> samples(silence);
  for (int i = 0; i < count; ++i) samples.push_back(static_cast<std::int16_t>(first + i + 1));
  return samples;
}

std::vector<std::string> caption_lines(const Clip& clip) {
  std::vector<std::string> lines;
  for (const auto& [language, captions] : clip.captions) {
    for (const Caption& caption : captions) {
      lines.push_back(language + " " + format_ms(caption.in) + "-" + format_ms(caption.out) + " " +
                      caption.text);
    }
  }
  return lines;
}

}  // namespace

TEST_CASE("sound is cut on the sample") {
  const std::string file = GENERATE("v.mov", "v.mkv");
  const Studio studio;
  studio.ffmpeg(numbered("25", 50) + " " + ramp + " -c:a pcm_s16le " + file);
  studio.must(file + " --from 0.52s --count 10");
  CHECK((studio.samples("clips/v/audio.flac") == ramp_between(0, 4160, 3200)));
  studio.must(file + " --id mute --no-audio");
  CHECK_FALSE(studio.clip("mute").audio);
  CHECK_FALSE(fs::exists(studio / "clips/mute/audio.flac"));
}

TEST_CASE("sound that starts before or after the picture stays in step") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 25) + " -itsoffset 0.4 " + ramp + " -c:a pcm_s16le late.mkv");
  studio.ffmpeg("-itsoffset 1.2 " + numbered("25", 25) + " " + ramp +
                " -fps_mode passthrough -c:a pcm_s16le early.mkv");
  studio.must("late.mkv early.mkv");
  CHECK((studio.samples("clips/late/audio.flac") == ramp_between(3200, 0, 4800)));
  auto padded = ramp_between(0, 9600, 6400);
  padded.resize(8000);
  CHECK((studio.samples("clips/early/audio.flac") == padded));
}

TEST_CASE("an encoder's delay does not move the sound") {
  const std::string codec = GENERATE("aac", "libopus");
  const Studio studio;
  studio.ffmpeg(numbered("25", 25) +
                " -f lavfi -i aevalsrc='0.9*eq(n,24000)':s=48000:d=1 -b:a 192k -c:a " + codec +
                " v.mp4");
  studio.must("v.mp4 --from 200ms");
  const auto samples = studio.samples("clips/v/audio.flac");
  CHECK(samples.size() == 38400);
  CHECK(std::ranges::max_element(samples) - samples.begin() == 14400);
}

TEST_CASE("surround sound becomes stereo and keeps its centre channel") {
  const Studio studio;
  studio.ffmpeg(numbered("25", 5) +
                " -f lavfi -i aevalsrc=0|0|0.5|0|0|0:c=5.1:s=8000:d=1 -c:a flac v.mkv");
  studio.must("v.mkv");
  const auto samples = studio.samples("clips/v/audio.flac");
  REQUIRE(samples.size() == 2 * 1600);
  CHECK(samples[100] == samples[101]);
  CHECK(samples[100] > 4000);
}

TEST_CASE("subtitle files become plain text that is shifted and cut by the trim") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 40) + " v.mp4");
  studio.write(
      "a.srt",
      "\xEF\xBB\xBF"
      "1\r\n00:00:00,100 --> 00:00:00,900\r\ngone\r\n\r\n"
      "2\r\n00:00:00,950 --> 00:00:01,500\r\n{\\an8}<i>One</i>, <font color=\"red\">two</font>\r\n"
      "{three} 1 < 2\r\n\r\n"
      "3\r\n00:00:02,500 --> 00:00:09,000\r\nlast\r\n");
  studio.write("b.vtt",
               "WEBVTT\n\nNOTE not shown\n\n00:01.000 --> 00:02.000 line:10%\n"
               "<v Ann>Grüße &amp; <b>{mehr}</b> &lt;3\n\n00:01.500 --> 00:02.250\n日本語\n");
  studio.must("v.mp4 --from 1s --to 3s --subtitles a.srt --subtitles de=b.vtt");
  CHECK(caption_lines(studio.clip("v")) ==
        std::vector<std::string>{"en 0-500 One, two\n{three} 1 < 2", "en 1500-2000 last",
                                 "de 0-1000 Grüße & {mehr} <3", "de 500-1250 日本語"});
}

TEST_CASE("no cue is lost to the way that a subtitle file is written") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 30) + " v.mp4");
  for (const auto& [file, text] : Named<std::string>{
           {"mac.vtt", "WEBVTT\r\r00:01.000 --> 00:01.500\ra\rb\r\r00:02.000 --> 00:02.500\r7\r"},
           {"styled.vtt",
            "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nREGION\nid:r\n\n"
            "first\n00:01.000 --> 00:01.500 region:r\na\nb\n\nNOTE\nhm\n\n00:02.000 --> "
            "00:02.500\n7"},
           {"tight.vtt", "WEBVTT\n00:01-->00:01,5\na\nb\n0:00:02.000 --> 0:00:02.50\n7\n"},
           {"titled.srt",
            "My film\n\n\n1\n00:01,000 --> "
            "00:00:01.5\na\nb\n\n\n2\n00:00:02,000-->00:00:02,500\n7\n\n"},
           {"twice.srt",
            "1\r\r\n00:00:01,000 --> 00:00:01,500\r\r\na\r\r\nb\r\r\n\r\r\n"
            "2\r\r\n00:00:02,000 --> 00:00:02,500\r\r\n7\r\r\n"}}) {
    INFO(file);
    studio.write(file, text);
    studio.must("v.mp4 --force --subtitles " + file);
    CHECK(caption_lines(studio.clip("v")) ==
          std::vector<std::string>{"en 1000-1500 a\nb", "en 2000-2500 7"});
  }
}

TEST_CASE("a video's own subtitles are taken unless a file has their language") {
  const std::string output = GENERATE("v.mkv", "-c:s mov_text v.mp4");
  const Studio studio;
  studio.write("own.srt", "1\n00:00:00,500 --> 00:00:01,000\n<b>eigen</b>\n");
  studio.write("other.srt", "1\n00:00:00,300 --> 00:00:00,400\nanders\n");
  studio.ffmpeg(numbered("10", 20) + " -i own.srt -metadata:s:s:0 language=ger " + output);
  const std::string file = output.substr(output.rfind(' ') + 1);
  studio.must(file + " --from 200ms");
  CHECK(caption_lines(studio.clip("v")) == std::vector<std::string>{"de 300-800 eigen"});
  studio.must(file + " --force --subtitles de=other.srt");
  CHECK(caption_lines(studio.clip("v")) == std::vector<std::string>{"de 300-400 anders"});
}

TEST_CASE("subtitles that cannot be read stop the import by name") {
  const Studio studio;
  studio.ffmpeg(numbered("10", 10) + " v.mp4");
  studio.write("latin.srt",
               "1\n00:00:00,100 --> 00:00:00,900\nGr\xFC\xDF"
               "e\n");
  studio.write("prose.srt", "Just some words.\n");
  studio.write("slip.srt",
               "1\n00:00:00,100 --> 00:00:00,200\na\n\n2\n00:00:00,300 -> 00:00:00,400\nb\n");
  for (const auto& [file, cause] : Named<std::string>{{"slip.srt", "line 6"},
                                                      {"latin.srt", "not UTF-8"},
                                                      {"prose.srt", "no SRT"},
                                                      {"none.srt", "no such file"}}) {
    const Outcome outcome = studio.sceneimport("v.mp4 --subtitles " + file);
    CHECK(outcome.status == 1);
    CHECK_THAT(outcome.err, has_text(file) && has_text(cause));
  }
  CHECK_FALSE(fs::exists(studio / "clips"));
}

}  // namespace flipbook::test
