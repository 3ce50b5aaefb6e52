// Snapshots of draw lists. Each expected line is worked out from the scene beside it.
#include "player/timeline/forecast.hpp"
#include "tests/player/timeline/workbench.hpp"

using namespace flipbook::test;

TEST_CASE_METHOD(Workbench, "each property follows its own keyframes") {
  load(R"({"tracks": [{"image": "a.png", "y": 7, "rot": 3, "keyframes": [
    {"t": 1000, "x": 100, "anchor": "bottom-right"}, {"t": 0, "x": 0, "ease": "inQuad"},
    {"t": 200, "alpha": 1, "scale": 2, "anchor": [0, 0]}, {"t": 600, "alpha": 0.2}]}]})");
  CHECK(snapshot(0ms) == "a.png#0 20x20 at 0,7 anchor 0,0 x2 rot 3 alpha 1");
  CHECK(snapshot(400ms) == "a.png#0 20x20 at 16,7 anchor 0.25,0.25 x2 rot 3 alpha 0.6");
  CHECK(snapshot(1000ms) == "a.png#0 20x20 at 100,7 anchor 1,1 x2 rot 3 alpha 0.2");
}

TEST_CASE_METHOD(Workbench, "layers stack by z then by file order with FX on top") {
  load(
      R"({"duration": 100, "tracks": [{"kind": "fx", "preset": "glow"}, {"clip": "c", "z": 5, "fit": "contain"},
    {"kind": "fx", "preset": "GLOW", "z": 1, "params": {"power": 7}}, {"clip": "c", "fit": "cover"}, {"image": "a.png", "size": [3, 4]}]})");
  CHECK(snapshot(0ms) ==
        "clips/c#0 400x100 at 100,50 anchor 0.5,0.5 x1 rot 0 alpha 1\n"
        "a.png#0 3x4 at 100,50 anchor 0.5,0.5 x1 rot 0 alpha 1\n"
        "glow(7) t 0 opacity 1\n"
        "clips/c#0 200x50 at 100,50 anchor 0.5,0.5 x1 rot 0 alpha 1\n"
        "glow(2) t 0 opacity 1");
  CHECK(timeline.sequences.size() == 2);
}

TEST_CASE_METHOD(Workbench, "a clip runs on its own clock") {
  CHECK(frames_of(R"("loop": false)") == "012344444444");
  CHECK(frames_of(R"("loop": true)") == "012340123401");
  CHECK(frames_of(R"("loop": "pingpong")") == "012343210123");
  CHECK(frames_of(R"("in": 200, "out": 800, "offset": 100, "speed": 0.5)") == "..1122334...");
  CHECK(frames_of(R"("loop": true, "speed": -1, "offset": 250)") == "210432104321");
  frames_of(R"("out": 800)");
  CHECK(list(800ms + Time(1)).items.empty());
  CHECK(std::get<SpriteItem>(list(100ms - Time(1)).items[0]).frame == 0);
}

TEST_CASE_METHOD(Workbench, "a hold stops keyframes but not loops or FX") {
  load(R"({"duration": 200, "endMode": "hold", "tracks": [
    {"clip": "c", "loop": true, "keyframes": [{"t": 0, "x": 0}, {"t": 400, "x": 40}]}, {"clip": "c"},
    {"kind": "fx", "preset": "glow", "in": 50, "keyframes": [{"t": 0, "opacity": 0, "power": 0}, {"t": 400, "opacity": 1, "params": {"power": 8}}]}]})");
  CHECK(snapshot(900ms) ==
        "clips/c#4 40x10 at 20,50 anchor 0.5,0.5 x1 rot 0 alpha 1\n"
        "clips/c#2 40x10 at 100,50 anchor 0.5,0.5 x1 rot 0 alpha 1\n"
        "glow(4) t 850 opacity 0.5");
  load(
      R"({"duration": 400, "endMode": "hold", "loopFrom": 100, "tracks": [{"clip": "c", "out": 250}]})");
  CHECK(frames(12) == "012..2.12.12");
}

TEST_CASE_METHOD(Workbench,
                 "the default duration is the latest time that does not count from the end") {
  const auto duration = [&](const std::string& track) {
    load(R"({"markers": {"late": "end+500"}, "tracks": [)" + track + "]}");
    return to_ms(timeline.duration);
  };
  CHECK(duration(R"({"clip": "c", "in": 100, "offset": 100, "speed": 2, "loop": true})") == 300);
  CHECK(duration(R"({"clip": "c", "out": 120})") == 120);
  CHECK(duration(R"({"clip": "c", "out": "late", "keyframes": [{"t": "end-1", "x": 0}]})") == 500);
  CHECK(
      duration(R"({"kind": "audio", "src": "a", "at": 100, "trimStart": 500, "trimEnd": 9000})") ==
      2600);
  CHECK(duration(
            R"({"kind": "cue", "cues": [{"t": 70, "token": "A"}, {"t": "late", "token": "B"}]})") ==
        70);
  CHECK(timeline.cues.size() == 1);
  load(R"({"tracks": [{"clip": "c", "in": 86400000}]})");
  CHECK(found.errors.at(0).code == ErrorCode::limit);
}

TEST_CASE_METHOD(Workbench, "a source marker stays on its picture through a new trim and rate") {
  add_clip("whole", 20, R"("fps": 10, "source": {"file": "v.mp4", "from": 0})");
  add_clip("trimmed", 20, R"("fps": 20, "source": {"file": "v.mp4", "from": 1000})");
  CHECK(marker(R"("clip": "whole")", 1400) == 1400ms);
  CHECK(marker(R"("clip": "trimmed")", 1400) == 400ms);
  CHECK(marker(R"("clip": "trimmed", "in": 50, "offset": 100, "speed": 2)", 1400) == 200ms);
  CHECK(marker(R"("clip": "trimmed", "offset": 700, "loop": true)", 1400) == 700ms);
  CHECK(marker(R"("clip": "trimmed", "offset": 700, "loop": "pingpong")", 1400) == 800ms);
  CHECK(found.warnings.empty());

  CHECK(marker(R"("clip": "trimmed", "in": 50)", 200) == 50ms);
  CHECK(found.warnings.at(0).place == "markers.m");
  CHECK(marker(R"("clip": "trimmed", "in": 50)", 9000) == 1050ms);
  CHECK(found.warnings.size() == 1);
}

TEST_CASE_METHOD(Workbench, "text is translated and captions follow their clip") {
  files.put("strings/pt.json", R"({"hi": "Olá"})");
  add_clip("talk", 5, R"("fps": 10, "captions": {"en": [{"in": 0, "out": 500, "text": "no"}],
    "pt": [{"in": 200, "out": 400, "text": "dois"}, {"in": 100, "out": 300, "text": "um"}]})");
  language = "pt-BR";
  load(
      R"({"duration": 2000, "tracks": [{"id": "t", "clip": "talk", "in": 1000, "alpha": 0}, {"kind": "text", "captions": "t"},
    {"kind": "text", "text": "Hi", "lid": "hi", "out": 0}, {"kind": "text", "text": "Bye", "lid": "bye", "out": 0}]})");
  const std::string centre = " at 100,50 anchor 0.5,0.5 x1 rot 0 alpha 1",
                    bottom = " at 100,94 anchor 0.5,1 x1 rot 0 alpha 1";
  CHECK(snapshot(0ms) == "'Olá'" + centre + "\n'Bye'" + centre);
  CHECK(snapshot(1099ms).empty());
  CHECK(snapshot(1100ms) == "'um'" + bottom);
  CHECK(snapshot(1200ms) == "'um\ndois'" + bottom);
  CHECK(snapshot(1300ms) == "'dois'" + bottom);
  CHECK(snapshot(1400ms).empty());
  DrawList hidden;
  evaluate(timeline, {1200ms}, /*captions=*/false, hidden);
  CHECK(hidden.items.empty());
}

TEST_CASE_METHOD(Workbench, "audio tracks become tokens in order of time and then of the file") {
  load(
      R"({"duration": 900, "tracks": [{"kind": "cue", "cues": [{"t": 5, "token": "B"}, {"t": 0, "token": "A"}]},
    {"kind": "audio", "src": "a|b.ogg", "vol": 0.8, "fadeOut": 400}, {"kind": "audio", "src": "m", "muted": true},
    {"kind": "audio", "src": "v", "at": 5, "trimStart": 0.5, "trimEnd": 100, "loop": true, "bus": "voice"}]})");
  std::string tokens;
  for (const TimedCommand& cue : timeline.cues) tokens += cue.command->text + " ";
  CHECK(
      tokens ==
      R"(A SCENEAUDIO:a\|b.ogg|0|3000|0.8|0|400 B SCENEAUDIO:v|0.5|99.5|1|0|0|loop=1|bus=voice )");
}

TEST_CASE_METHOD(Workbench,
                 "missing assets and wrong params name their place and the nearest name") {
  project.tokens = {{"WARPTOROOM", {}}};
  load(R"({"onEnd": ["WARPTOROM:a"], "tracks": [{"clip": "cc"}, {"image": "A.png", "fx": "sepai"},
    {"kind": "fx", "preset": "glow", "params": {"powr": 1, "hue": 3}}]})");
  std::string all;
  for (const Error& fault : found.errors) all += fault.place + ": " + fault.message + "\n";
  for (const Error& fault : found.warnings) all += fault.place + ": " + fault.message + "\n";
  CHECK_THAT(all, has_text(R"(tracks[0].clip: clips/cc: no such clip; did you mean "c"?)"));
  CHECK_THAT(all, has_text(R"(tracks[1].image: A.png: no such file; did you mean "a.png"?)"));
  CHECK_THAT(all, has_text(R"(did you mean "sepia"?)"));
  CHECK_THAT(all, has_text("tracks[2].params.hue: expected a colour, found a number"));
  CHECK_THAT(all,
             has_text(R"(tracks[2].params.powr: glow has no param "powr"; did you mean "power"?)"));
  CHECK_THAT(
      all,
      has_text(
          R"(onEnd[0]: the verb WARPTOROM is not declared in flipbook.json; did you mean "WARPTOROOM"?)"));
  CHECK(found.errors.size() == 4);
}

TEST_CASE_METHOD(Workbench, "the forecast lists the frames to come in the direction of play") {
  const auto coming = [&](const std::string& scene, const std::string& track, Playhead playhead) {
    load("{" + scene + R"(, "tracks": [{"clip": "c", )" + track + "}]}");
    std::vector<FrameNeed> needs;
    forecast(timeline, timeline.viewers[0], playhead, 5, needs);
    std::string text;
    for (const FrameNeed& need : needs)
      text += fmt::format("{}@{} ", need.frame, format_ms(need.in));
    return text;
  };
  const std::string plain = R"("duration": 2000)";
  CHECK(coming(plain, R"("loop": true)", {350ms}) == "3@0 4@50 0@150 1@250 2@350 ");
  CHECK(coming(plain, R"("loop": "pingpong", "speed": 2)", {150ms}) ==
        "3@0 4@50 3@100 2@150 1@200 ");
  CHECK(coming(plain, R"("in": 1000, "out": 1200)", {0ms}) == "0@1000 1@1100 2@1200 ");
  CHECK(coming(plain, R"("out": 1000)", {2000ms, -2}) == "4@500 3@800 2@850 1@900 0@950 ");
  CHECK(coming(R"("duration": 300)", R"("loop": true)", {250ms}) == "2@0 3@50 ");
  CHECK(coming(R"("duration": 250, "endMode": "hold", "loopFrom": 100)", R"("z": 0)", {200ms}) ==
        "2@0 1@50 2@150 1@200 2@300 ");
}

TEST_CASE_METHOD(Workbench, "a text knows when its groups or the camera move it") {
  load(R"({"duration": 1000,
    "camera": {"keyframes": [{"t": 400, "y": 50}, {"t": 600, "y": 90, "zoom": 1}, {"t": 800, "zoom": 2}]},
    "tracks": [{"kind": "group", "keyframes": [{"t": 100, "x": 0}, {"t": 300, "x": 20}], "tracks": [
      {"kind": "text", "text": "a"}, {"kind": "text", "text": "pinned", "parallax": 0}]}]})");
  const auto carried = [&](Time time, std::size_t item = 1) {
    return std::get<TextItem>(list(time).items.at(item)).carried;
  };
  for (const Time time : {0ms, 100ms, 300ms, 400ms, 900ms}) CHECK(carried(time) == Carried());
  CHECK(carried(200ms) == Carried{.across = true});
  CHECK(carried(500ms) == Carried{.down = true});
  CHECK(carried(700ms).reshaped);
  CHECK(carried(700ms, 2) == Carried());
}
