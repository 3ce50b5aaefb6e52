// Subtitles lose their markup and nothing else, and keep step with the pictures.
#include <bit>

#include <fmt/core.h>

#include "importer/video/cue_files.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {
namespace {

using CaptionLines = std::vector<std::string>;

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

std::string srt_with(const std::string& text) {
  return "1\n00:00:00,500 --> 00:00:01,000\n" + text + "\n";
}

// A minimal script, of which `events` is the end.
std::string ass_with(const std::string& events) {
  return "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\nFormat: Name, Fontname\n"
         "Style: Default,Arial\n\n[Events]\n"
         "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n" +
         events;
}

// CEA-608 bytes get odd parity, and a pad if they are odd in number.
std::string with_parity(std::string bytes) {
  bytes.resize((bytes.size() + 1) / 2 * 2);
  for (char& byte : bytes) {
    if (std::popcount(static_cast<unsigned char>(byte)) % 2 == 0)
      byte = static_cast<char>(byte | 0x80);
  }
  return bytes;
}

// A raw MPEG-2 stream without B pictures, in which picture n is given the nth pair as A/53 data.
std::string with_a53(std::string stream, const std::string& pairs) {
  const std::string first_slice("\0\0\1\1", 4);
  std::size_t at = 0;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    const std::string data =
        std::string("\0\0\1\xB2GA94\3\x41\xFF\xFC", 12) + pairs.substr(i, 2) + "\xFF";
    at = stream.find(first_slice, at);
    stream.insert(at, data);
    at += data.size() + first_slice.size();
  }
  return stream;
}

}  // namespace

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

TEST_CASE("SRT loses its markup and keeps what only looks like it") {
  for (const std::string words :
       {"Press <Enter> to go on", "a < b and c > d", "x<b and y>z", "C:\\Notes\\home\\new",
        "{laughs} {}", "Press <B> or <S>", "I <3 you", "<<Oui>>", "<そして 三日後>",
        "R&D &amp; more", "{i} am {", "</sarcasm>"}) {
    CHECK(importer::plain_cue(words, /*webvtt=*/false) == words);
  }
  for (const auto& [cue, words] :
       Named<std::string>{{"<Sighs> <i>Fine.</i>", "<Sighs> Fine."},
                          {"{\\an8}{\\pos(1,2)}<FONT COLOR=\"#ff0000\" face='A B'>red", "red"},
                          {"<I>one</I> <b><u>two</b></u> <i>three", "one two three"},
                          {"< i >one</ i> two</b>", "one two"},
                          {"a<br>b<br />c", "a\nb\nc"},
                          {"{b}one{/b} {y:i}two", "one two"},
                          {"<span style=\"x\">a</span> <c.yellow>b</c><00:00:01.500>c", "a bc"},
                          {"  a  \r\n\r\n<i> </i>\nb", "a\nb"}}) {
    CHECK(importer::plain_cue(cue, /*webvtt=*/false) == words);
  }
}

TEST_CASE("WebVTT loses its tags and readings and has its references resolved") {
  for (const auto& [cue, words] : Named<std::string>{
           {"It&#39;s &quot;caf&eacute;&quot;&hellip; isn&#x27;t it?", "It's \"café\"… isn't it?"},
           {"&lt;i&gt;a&nbsp;b&amp;lt; &check;&#128512;&#150;", "<i>a\u00A0b&lt; ✓😀–"},
           {"R&D & ?a=1&section=2&copy=3 &nosuch; &#; &#99999999999;",
            "R&D & ?a=1&section=2&copy=3 &nosuch; &#; &#99999999999;"},
           {"&#0;&#xD800;&#x110000;", "\uFFFD\uFFFD\uFFFD"},
           {"<ruby>灯台<rt>とうだい</rt></ruby>へ<ruby>行<rp>(</rp><rt>い</ruby>く", "灯台へ行く"},
           {"<v.loud Mary Ann>a <c.x.y>b</c><00:01.500> <lang en-GB>c<1:00:02.000><i.z>", "a b c"},
           {"{laughs} C:\\Notes a < b <Enter>", "{laughs} C:\\Notes a < b <Enter>"}}) {
    CHECK(importer::plain_cue(cue, /*webvtt=*/true) == words);
  }
}

TEST_CASE("ASS loses its overrides and comments and drawings") {
  using importer::AssKind;
  for (const auto& [cue, words] :
       Named<std::string>{{"{\\p1}m 0 0 l 10 0 10 10{\\p0}", ""},
                          {"a{\\pos(1,2)\\p2\\pbo3}m 0 0{\\c&HFF&} l 1 1{\\p0}b{\\p1}m 0 0", "ab"},
                          {"{\\k20}Ka{\\kf15}ra{a note}o{\\t(\\fs9)}ke", "Karaoke"},
                          {"\\h\\ha\\hb\\Nc\\nd{\\q2}\\ne", "a\u00A0b\nc d\ne"},
                          {"<i>\\{a\\}</i> {b", "<i>{a}</i> {b"}}) {
    CHECK(importer::plain_ass(cue, AssKind::script) == words);
  }
  CHECK(importer::plain_ass("a\\nb", AssKind::unwrapped_script) == "a\nb");
}

TEST_CASE("a script's layers are one caption in a file and in a video") {
  const Studio studio;
  studio.write("a.ass",
               ass_with("Dialogue: 0,0:00:00.10,0:00:00.80,Default,,0,0,0,,{\\blur4}Open, now\n"
                        "Comment: 0,0:00:00.10,0:00:00.80,Default,,0,0,0,,check this\n"
                        "Dialogue: 2,0:00:00.10,0:00:00.80,Default,,0,0,0,,{\\p1}m 0 0 l 9 9\n"
                        "Dialogue: 0,0:00:01.00,0:00:01.50,Default,Ann,0,0,0,,Open, now\n"
                        "Dialogue: 1,0:00:00.20,0:00:00.90,Default,,0,0,0,,{\\bord0}Open, now\n"));
  studio.ffmpeg(numbered("10", 20) + " v.mp4");
  studio.ffmpeg("-i v.mp4 -i a.ass -c copy own.mkv");
  studio.must("v.mp4 --subtitles a.ass");
  studio.must("own.mkv");
  for (const char* id : {"v", "own"}) {
    CHECK(caption_lines(studio.clip(id)) ==
          CaptionLines{"en 100-900 Open, now", "en 1000-1500 Open, now"});
  }
  studio.write("b.ass",
               ass_with("Dialogue: 0,0:00:00.10,0:00:00.80,Default,,0,0,0,,{\\p1}m 0 0 l 9 9"));
  CHECK_THAT(studio.must("v.mp4 --force --subtitles b.ass").err, has_text("holds any words"));
  CHECK(studio.clip("v").captions.empty());
}

TEST_CASE("a script's fields come in the order that its Format line gives") {
  for (const std::string events :
       {"Format: Marked, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Dialogue: Marked=0,0:00:01.00,0:00:02.50,A,,0000,0000,0000,,a, b\\nc",
        "format: End,Style , Start,Text\ndialogue:0:00:02.50,A, 0:00:01.00,a, b\\nc",
        "Format: Start, Text, Style, End\nDialogue: 0:00:01.00,a, b\\nc,A,0:00:02.50"}) {
    const auto cues =
        importer::read_cue_file("[Script Info]\nWrapStyle: 2\n[Events]\n" + events, false);
    REQUIRE_OK(cues);
    CHECK(*cues == std::vector<Caption>{{1000ms, 2500ms, "a, b\nc"}});
  }
  const auto slip =
      importer::read_cue_file(ass_with("Dialogue: 0,0:00:01.00,soon,A,,0,0,0,,a"), false);
  REQUIRE_FALSE(slip);
  CHECK(slip.error().place == "line 10");
}

TEST_CASE("a video's own tracks keep the words that look like markup") {
  const auto [file, content, output] = GENERATE(table<std::string, std::string, std::string>({
      {"a.srt", srt_with("{\\an8}<i>Press</i> <Enter> {now}\nC:\\Notes"), "-c:s copy v.mkv"},
      {"a.vtt", "WEBVTT\n\n00:00.500 --> 00:01.000\n<v A>Press &lt;Enter&#62; {now}\nC:\\Notes\n",
       "-c:s copy v.mkv"},
      {"a.srt", srt_with("<b>Press</b> (Enter) [now]\nC:/Notes"), "-c:s mov_text v.mp4"},
  }));
  INFO(content);
  const Studio studio;
  studio.write(file, content);
  studio.ffmpeg(numbered("10", 20) + " -i " + file + " " + output);
  const std::string video = output.substr(output.rfind(' ') + 1);
  // FFmpeg's encoder would itself lose them, so they are put into its file.
  std::string bytes = read_text(studio / video);
  const std::string stand_in = "(Enter) [now]\nC:/Notes";
  if (video == "v.mp4")
    bytes.replace(bytes.find(stand_in), stand_in.size(), "<Enter> {now}\nC:\\Notes");
  studio.write(video, bytes);
  studio.must(video);
  CHECK(caption_lines(studio.clip("v")) ==
        CaptionLines{"en 500-1000 Press <Enter> {now}\nC:\\Notes"});
}

TEST_CASE("a subtitle file counts time from where a player starts") {
  const std::string output = GENERATE(
      "-c:a flac v.mkv", "-c:v libx264 -c:a s302m -ac 2 -strict -2 -output_ts_offset 90 v.ts");
  const Studio studio;
  studio.write("a.srt", "1\n00:00:01,500 --> 00:00:02,000\nhello\n");
  studio.ffmpeg("-itsoffset 1 " + numbered("10", 20) +
                " -f lavfi -i sine=d=3:r=48000 -fps_mode passthrough " + output);
  studio.must(output.substr(output.rfind(' ') + 1) + " --subtitles a.srt");
  CHECK(caption_lines(studio.clip("v")) == CaptionLines{"en 500-1000 hello"});
}

TEST_CASE("an encoder's padding does not move a subtitle file") {
  const Studio studio;
  studio.write("a.srt", srt_with("hello"));
  studio.ffmpeg(numbered("10", 20) + " -f lavfi -i sine=d=2 -c:a aac v.mkv");
  studio.must("v.mkv --subtitles a.srt");
  CHECK(caption_lines(studio.clip("v")) == CaptionLines{"en 500-1000 hello"});
}

TEST_CASE("subtitles that cannot be read as text are named") {
  const Studio studio;
  studio.write("a.srt", srt_with("words"));
  studio.ffmpeg(numbered("10", 20) + " -i a.srt -c:s ttml v.mp4");
  CHECK_THAT(studio.must("v.mp4").err, has_text("its ttml subtitles are left out"));
}

TEST_CASE("the best of a language's tracks is taken") {
  const auto [lesser, better] =
      GENERATE(table<std::string, std::string>({{"0", "default"},
                                                {"comment", "0"},
                                                {"hearing_impaired", "0"},
                                                {"forced+default", "0"},
                                                {"0", "default+hearing_impaired"}}));
  INFO(lesser << " and " << better);
  const Studio studio;
  studio.write("a.srt", "1\n00:00:00,500 --> 00:00:02,000\nlesser\n");
  studio.write("b.srt", srt_with("better"));
  studio.ffmpeg(
      numbered("10", 20) +
      fmt::format(
          " -i a.srt -i b.srt -map 0 -map 1 -map 2 -disposition:s:0 {} -disposition:s:1 {} v.mkv",
          lesser, better));
  CHECK_THAT(studio.must("v.mkv").err, has_text("several subtitle tracks in en"));
  CHECK(caption_lines(studio.clip("v")) == CaptionLines{"en 500-1000 better"});
  studio.must("v.mkv --force --from 1s");
  CHECK(studio.clip("v").captions.empty());
}

TEST_CASE("closed captions inside the pictures are read") {
  const std::string output =
      GENERATE("-c:v libx264 -bf 3 v.mp4", "-c:v mpeg2video -bf 2 v.ts", "-bf 3 v.h264");
  INFO(output);
  const Studio studio;
  // A pair for each picture. One pops on, the second channel loads another, and two lines roll up.
  const std::string pairs = with_parity(
      "\x14\x20"
      "\x14\x70"
      "Caf"
      "e"
      "\x12\x21"
      "\x14\x2F"
      "\x14\x2F"
      "\x1C\x20"
      "no"
      "\x1C\x2F"
      "\x14\x2C"
      "\x14\x25"
      "\x14\x70"
      "One."
      "\x14\x2D"
      "Two.");
  studio.ffmpeg(numbered("25", 25) + " plain.m2v");
  studio.write("cc.m2v", with_a53(read_text(studio / "plain.m2v"), pairs));
  studio.ffmpeg("-i cc.m2v -a53cc 1 " + output);
  studio.must(output.substr(output.rfind(' ') + 1));
  CHECK(caption_lines(studio.clip("v")) ==
        CaptionLines{"en 200-400 CafÉ", "en 520-640 One.", "en 640-1000 One.\nTwo."});
}

TEST_CASE("closed captions are read from a track and from a file") {
  const Studio studio;
  studio.write("a.scc",
               "Scenarist_SCC V1.0\n\n00:00:01:00\t9420 9420 9470 9470 c8e5 ecec ef80 942f 942f\n\n"
               "00:00:02:00\t942c 942c\n\n00:00:03:00\t8080 8080\n\n00:00:04:00\t8080 8080\n");
  studio.ffmpeg(numbered("5", 25) + " -i a.scc -c:s copy v.mov");
  studio.ffmpeg("-i v.mov -sn bare.mp4");
  studio.must("v.mov");
  studio.must("bare.mp4 --subtitles a.scc");
  for (const char* id : {"v", "bare"}) {
    CHECK(caption_lines(studio.clip(id)) == CaptionLines{"en 1000-2000 Hello"});
  }
}

TEST_CASE("a subtitle file reads the same however it was saved") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"a.srt",
       "1\n00:00:00,500 --> 00:00:01,000\nCafé\n7\n\n2\n00:00:01,000 --> 00:00:01,500\n8\n"},
      {"a.vtt",
       "WEBVTT\n\n1\n00:00.500 --> 00:01.000\nCafé\n7\n\nNOTE a\nb\n\n2\n00:01.000 --> "
       "00:01.500\n8\n"},
      {"a.ass", ass_with("Dialogue: 0,0:00:00.50,0:00:01.00,A,,0,0,0,,Café\\N7\nDialogue: "
                         "0,0:00:01.00,0:00:01.50,A,,0,0,0,,8\n")},
      {"a.sbv", "0:00:00.500,0:00:01.000\nCafé\n7\n\n0:00:01.000,0:00:01.500\n8\n"},
  }));
  const auto ending_lines = [text = text](const std::string& end) {
    std::string saved;
    for (const char c : text) saved += c == '\n' ? end : std::string(1, c);
    return saved;
  };
  std::string latin = text;
  latin.replace(latin.find("é"), 2, "\xE9");
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : latin) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  const Studio studio;
  studio.ffmpeg(numbered("2", 4) + " v.mp4");
  for (const auto& [saved, option] :
       Named<std::string>{{"\uFEFF" + ending_lines("\r\n"), " --subtitle-encoding windows-1252"},
                          {ending_lines("\r"), ""},
                          {ending_lines(" \n"), ""},
                          {text.substr(0, text.size() - 1), ""},
                          {little, ""},
                          {big, ""},
                          {little.substr(2), " --subtitle-encoding UTF-16LE"},
                          {latin, " --subtitle-encoding windows-1252"}}) {
    INFO(name << option << "\n" << saved);
    studio.write(name, saved);
    CHECK(studio.must(fmt::format("v.mp4 --force --subtitles {}{}", name, option)).err.empty());
    CHECK(caption_lines(studio.clip("v")) == CaptionLines{"en 500-1000 Café\n7", "en 1000-1500 8"});
  }
}

TEST_CASE("an encoding is never guessed") {
  const Studio studio;
  studio.ffmpeg(numbered("2", 4) + " v.mp4");
  studio.write("a.srt", srt_with("fine\nCaf\xE9 \x81"));
  const auto refusal = [&](const std::string& option, int status) {
    const Outcome outcome = studio.sceneimport("v.mp4 --subtitles a.srt" + option);
    CHECK(outcome.status == status);
    return outcome.err;
  };
  CHECK_THAT(refusal("", 1), has_text("a.srt: line 4") && has_text("--subtitle-encoding"));
  CHECK_THAT(refusal(" --subtitle-encoding ascii", 1),
             has_text("a.srt: line 4: this text is not ascii"));
  CHECK_THAT(refusal(" --subtitle-encoding klingon", 2),
             has_text("\"klingon\" is not an encoding"));
  CHECK_FALSE(fs::exists(studio / "clips"));

  studio.write("a.srt", srt_with("é"));
  CHECK(refusal(" --subtitle-encoding windows-1252", 0).empty());  // nothing is guessed
  CHECK(caption_lines(studio.clip("v")) == CaptionLines{"en 500-1000 Ã©"});
  studio.write("a.srt", srt_with("\x80"));
  studio.must("update");
  CHECK(caption_lines(studio.clip("v")) == CaptionLines{"en 500-1000 €"});
}

TEST_CASE("edited captions carry over where the same file is now read better") {
  const Studio studio;
  studio.ffmpeg(numbered("2", 4) + " v.mp4");
  studio.write("a.srt", srt_with("Press <Enter>"));
  studio.must("v.mp4 --subtitles a.srt");
  // As an earlier release left it, with another checksum of what the file said.
  std::string sums = read_text(studio / "clips/v/checksums.txt");
  char& digit = sums.at(sums.rfind('\n', sums.find("captions/en/source")) + 1);
  digit = digit == '0' ? '1' : '0';
  studio.write("clips/v/checksums.txt", sums);
  std::string json = read_text(studio / "clips/v/clip.json");
  studio.write("clips/v/clip.json", json.replace(json.find("<Enter>"), 7, "Return"));
  studio.must("v.mp4 --force --subtitles a.srt");
  CHECK(caption_lines(studio.clip("v")) == CaptionLines{"en 500-1000 Press Return"});
}

}  // namespace flipbook::test
