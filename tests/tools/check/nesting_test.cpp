// The rules within groups, masks and nested scenes, and under the camera.
#include <fmt/core.h>

#include "tests/tools/check/checked.hpp"

namespace flipbook::test {
namespace {

std::string in_group(const std::string& tracks, const std::string& fields = "") {
  return R"({"kind": "group", )" + fields + R"("tracks": [)" + tracks + "]}";
}

std::string times_over(int count, const std::string& track) {
  std::string tracks = track;
  for (int i = 1; i < count; ++i) tracks.append(",").append(track);
  return tracks;
}

constexpr const char* nested_card = R"({"kind": "scene", "scene": "card"})";

}  // namespace

TEST_CASE_METHOD(Checked, "a fault has its exact place in a group, a mask or a nested scene") {
  const auto [track, start, words] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"image": "images/gone.png"})", ".image", "images/gone.png"},
      {R"({"image": "images/Dot.png"})", ".image", "letter case"},
      {R"({"kind": "scene", "scene": "gone"})", ".scene", "scenes/gone.json"},
      {R"({"kind": "scene", "scene": "Plain"})", ".scene", "letter case"},
      {R"({"kind": "rect", "fx": ["blur", "blurr"]})", ".fx[1]", "blurr"},
      {R"({"kind": "text", "text": "a", "style": {"font": "no.ttf"}})", ".style.font", "no font"},
      {R"({"kind": "text", "text": "a", "lid": "hi"})", ".lid", "missing from strings/de.json"},
      {R"({"kind": "text", "text": "a", "y": -200})", ": ", "text is always off the stage"},
      {R"({"kind": "cue", "cues": [{"t": 0, "token": "PLAYSCENE:b"}]})", ".cues[0].token",
       "no scene"},
      {R"({"clip": "c", "x": 900})", ": ", "always off the stage"},
      {R"({"clip": "c", "in": 2001})", ".in", "past the scene's end"},
  }));
  put("strings/de.json", "{}");
  put("scenes/plain.json", R"({"duration": 100})");
  const auto finds_at = [&, start = start, words = words](const std::string& place) {
    const auto lines = findings();
    CAPTURE(lines);
    REQUIRE(lines.size() == 1);
    CHECK_THAT(lines[0], has_text(place + start) && has_text(words));
  };
  put_tracks(R"({"clip": "c"}, )" + in_group(in_group(R"({"clip": "c"}, )" + track)));
  finds_at("scenes/a.json: tracks[1].tracks[0].tracks[1]");
  put_tracks(in_group(R"({"clip": "c"})", R"("mask": [{"kind": "rect"}, )" + track + "],"));
  finds_at("scenes/a.json: tracks[0].mask[1]");

  put("scenes/card.json", R"({"duration": 2000, "tracks": [)" + track + "]}");
  put_tracks(times_over(10, nested_card));
  finds_at("scenes/card.json: tracks[0]");
  options.targets = {{core::Target::Kind::scene, "scenes/a.json"}};
  finds_at("scenes/card.json: tracks[0]");
}

TEST_CASE_METHOD(Checked, "a scene is not playable when one that it nests is not") {
  put("scenes/card.json", R"({"tracks": [{"kind": "text", "text": "a", "style": {"font": "x"}}]})");
  put_tracks(nested_card);
  options.targets = {{core::Target::Kind::scene, "scenes/a.json"}};
  CHECK(check_project(options).playable.empty());
}

TEST_CASE_METHOD(Checked, "what a group, the camera or a transition brings into sight is fine") {
  const std::string pan =
      R"("camera": {"keyframes": [{"t": 500, "x": 320}, {"t": 1500, "x": 2320}]},)";
  put_tracks(R"({"clip": "c", "x": 2500}, {"clip": "c", "x": 1500, "parallax": 0.5},
      {"kind": "text", "text": "A sign", "x": 630}, {"kind": "text", "text": "Far", "x": 2300})",
             pan);
  finds_nothing();
  put_tracks(R"({"clip": "c", "x": 1700, "parallax": 0.5})", pan);  // it gets no nearer than 700
  finds_only("warning: scenes/a.json: tracks[0]: ", "always off the stage");
  put_tracks(in_group(R"({"clip": "c", "x": 700})", R"("parallax": 0,)"), pan);
  finds_only("warning: scenes/a.json: tracks[0].tracks[0]: ", "always off the stage");

  put_tracks(
      in_group(R"({"clip": "c", "x": 900})", R"("x": 0,)") + "," +
      in_group(
          R"({"clip": "c", "y": -500})",
          R"("keyframes": [{"t": 107, "y": 180}, {"t": 108, "y": 780}, {"t": 109, "y": 180}],)") +
      R"(, {"clip": "c", "x": 700, "scaleX": 10}, {"clip": "c", "x": 700, "transitionIn": "slide"},)" +
      in_group(R"({"kind": "text", "text": "A ticker", "x": 630})",
               R"("mask": {"kind": "rect"},)"));
  finds_nothing();
  put_tracks(in_group(R"({"kind": "text", "text": "Wide words"})", R"("x": 630,)"));
  finds_only("warning: scenes/a.json: tracks[0].tracks[0]: ", "off the right");
}

TEST_CASE_METHOD(Checked, "a card needs no duration once something nests it") {
  put("scenes/card.json", R"({"tracks": [{"kind": "rect"}]})");
  options.targets = {{core::Target::Kind::scene, "scenes/card.json"}};
  finds_only("warning: scenes/card.json: duration: ", "lasts no time");
  put_tracks(in_group(nested_card));
  finds_nothing();
}

TEST_CASE_METHOD(Checked, "times that count from the end know the length of a nested scene") {
  put("scenes/card.json", R"({"duration": 900})");
  put("scenes/a.json",
      fmt::format(R"({{"tracks": [{}, {{"kind": "rect", "in": 800, "out": "end"}}]}})",
                  nested_card));
  finds_nothing();
}

TEST_CASE_METHOD(Checked, "what hides a track or is never reached is a warning") {
  const auto [track, place, words] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"clip": "c", "crop": [0.5, 0, 0.5, 0]})", ": ", "crop hides all"},
      {R"({"clip": "c", "tint": "#ffffff00"})", ": ", "tint is transparent"},
      {R"({"clip": "c", "scaleY": 0})", ": ", "scale is 0"},
      {R"({"kind": "rect", "size": [0, 9]})", ": ", "size is always 0"},
      {R"({"kind": "text", "text": "a", "reveal": 0})", ": ", "reveal is 0"},
      {in_group(R"({"clip": "c"})", R"("alpha": 0,)"), ": ", "alpha is always 0"},
      {in_group(R"({"clip": "c", "out": 400})", R"("in": 500,)"), ".tracks[0].out",
       "before its group is in at 500 ms"},
      {in_group(in_group(R"({"clip": "c", "in": 501})"), R"("out": 500,)"),
       ".tracks[0].tracks[0].in", "after its group is out at 500 ms"},
      {R"({"clip": "c", "out": 300, "transitionOut": "fade"})", ".transitionOut",
       "takes 400 ms and the track lasts 300"},
      {in_group(R"({"clip": "c", "transitionIn": "fade"})", R"("in": 1700,)"),
       ".tracks[0].transitionIn", "takes 400 ms and the track lasts 300"},
      {R"({"clip": "c", "out": 700, "transitionIn": "fade", "transitionOut": "fade"})",
       ".transitionOut", "together they take 800 ms and the track lasts 700"},
      {R"({"clip": "c", "in": 900, "keyframes": [{"t": 0, "x": 0}, {"t": 500, "x": 9}]})",
       ".keyframes", "over at 500 ms and the track is not in until 900 ms"},
      {R"({"clip": "c", "parallax": 0.5})", ".parallax", "no \"camera\""},
      {R"({"clip": "c", "fx": {"preset": "blur", "keyframes": [{"t": 2001, "opacity": 0}]}})",
       ".fx.keyframes[0].t", "never reached"},
      {R"({"kind": "audio", "src": "audio/half.wav", "keyframes": [{"t": 2001, "vol": 1}]})",
       ".keyframes[0].t", "never reached"},
      {R"({"kind": "text", "lines": [{"text": "a"}, {"in": 2001, "text": "b"}]})", ".lines[1].in",
       "the line never shows"},
      {R"({"kind": "text", "out": 500, "lines": [{"in": 600, "text": "b"}]})", ".lines[0].in",
       "after its track is out"},
  }));
  put_tracks(track);
  finds_only("warning: scenes/a.json: tracks[0]" + place, words);
}

TEST_CASE_METHOD(Checked, "a wipe, a typewriter and a bar that grows from nothing are fine") {
  put_tracks(R"({"clip": "c", "parallax": 0, "out": 400, "transitionIn": "wipe"},
      {"clip": "c", "keyframes": [{"t": 0, "crop": [0, 0, 1, 0]}, {"t": 90, "crop": [0, 0, 0, 0]}]},
      {"kind": "text", "text": "a", "keyframes": [{"t": 0, "reveal": 0}, {"t": 900, "reveal": 1}]},
      {"kind": "rect", "keyframes": [{"t": 0, "size": [0, 9]}, {"t": 900, "size": [90, 9]}]})");
  finds_nothing();
  put_tracks("", R"("camera": {"keyframes": [{"t": 2001, "zoom": 2}]},)");
  finds_only("warning: scenes/a.json: camera.keyframes[0].t: ", "never reached");
}

TEST_CASE_METHOD(Checked, "a nested scene's cues can make a chain, and its onEnd cannot") {
  put_tracks(nested_card);
  put("scenes/card.json", R"({"duration": 100, "onEnd": ["PLAYSCENE:a"]})");
  finds_nothing();
  put("scenes/card.json",
      R"({"tracks": [{"kind": "cue", "cues": [{"t": 50, "token": "PLAYSCENE:a"}]}]})");
  finds_only("warning: scenes/a.json: tracks[0].scene: ", "a -> a never ends");
}

TEST_CASE_METHOD(Checked, "too much RAM is put down to the scene that needs it, once") {
  options.memory_budget = 5200;  // the clip takes 5,120 bytes, and the image 256
  const std::string both = R"({"image": "images/dot.png"}, )" + in_group(R"({"clip": "c"})");
  put("scenes/card.json", R"({"tracks": [)" + both + "]}");
  put_tracks(nested_card);
  finds_only("warning: scenes/card.json: tracks[1].tracks[0]: ", "over the budget");
  put("scenes/card.json", R"({"tracks": [{"clip": "c"}]})");
  put_tracks(std::string(R"({"image": "images/dot.png"}, )") + nested_card);
  finds_only("warning: scenes/a.json: tracks[1]: ", "clips/c takes");
}

TEST_CASE_METHOD(Checked, "a cycle and too many nested tracks are errors") {
  put_tracks(in_group(R"({"kind": "scene", "scene": "a"})"));
  finds_only("error: scenes/a.json: tracks[0].tracks[0].scene: ", "cycle: a > a");

  put("scenes/card.json", R"({"tracks": [)" + times_over(499, R"({"kind": "rect"})") + "]}");
  put_tracks(times_over(200, nested_card));
  finds_nothing();
  put_tracks(times_over(201, nested_card));
  finds_only("error: scenes/a.json: tracks[200]: ", "100,000 tracks");
}

TEST_CASE_METHOD(Checked, "seconds that were written for milliseconds are a warning") {
  const auto [track, fields, place] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"clip": "c", "transitionIn": {"type": "fade", "duration": 1.5}})", "",
       "tracks[0].transitionIn.duration"},
      {R"({"clip": "c", "in": 1, "out": 2.5, "transitionIn": "fade"})", "", "tracks[0].out"},
      {R"({"clip": "c", "keyframes": [{"t": 1.5, "x": 0}, {"t": 0, "x": 9}]})", "",
       "tracks[0].keyframes"},
      {"", R"("loopFrom": 1, "loopTo": 2.5,)", "loopTo"},
      {"", R"("loopFrom": "end-1.5", "endMode": "hold",)", "loopFrom"},
  }));
  put_tracks(track, fields);
  finds_only("warning: scenes/a.json: " + place + ": ", "for 1.5 seconds, write 1500");
}

TEST_CASE_METHOD(Checked, "a jump, a lone keyframe and transitions that just fit are fine") {
  put_tracks(R"({"clip": "c", "keyframes": [{"t": 0, "x": 0}, {"t": 1, "x": 9}, {"t": 17, "x": 0}]},
      {"clip": "c", "in": 500, "keyframes": [{"t": 0, "x": 9}]},
      {"clip": "c", "in": 500, "keyframes": [{"t": 0, "x": 9}, {"t": 600, "x": 0}]},
      {"clip": "c", "transitionIn": {"type": "fade", "duration": 0}},
      {"clip": "c", "out": 800, "transitionIn": "fade", "transitionOut": "fade"})");
  finds_nothing();
}

TEST_CASE_METHOD(Checked, "a misspelt nested scene is pointed to an id") {
  put("scenes/third.json", R"({"duration": 100})");
  put_tracks(R"({"kind": "scene", "scene": "thrid"})");
  finds_only("error: scenes/a.json: tracks[0].scene: ", R"(did you mean "third"?)");
}

}  // namespace flipbook::test
