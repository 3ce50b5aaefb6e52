// Scenes within scenes. Each expected value is worked out from the scenes beside it.
#include "tests/player/timeline/workbench.hpp"

using namespace flipbook::test;

namespace {

struct Nesting : Workbench {
  void put(const std::string& id, const std::string& scene) {
    files.put("scenes/" + id + ".json", scene);
  }

  static std::string playing(const std::string& id, int times = 1) {
    std::string tracks;
    for (int i = 0; i < times; ++i)
      tracks += fmt::format(R"({}{{"kind": "scene", "scene": "{}"}})", i > 0 ? "," : "", id);
    return R"({"tracks": [)" + tracks + "]}";
  }

  void nest(const std::string& fields, const std::string& own = R"("duration": 1100)") {
    load("{" + own + R"(, "tracks": [{"kind": "scene", "scene": "inner", )" + fields + "}]}");
  }

  // The frame of the nested clip at 0, 100, 200 ms and so on; a dot where it is not shown.
  std::string inner_frames(const std::string& fields) {
    nest(fields);
    std::string text;
    for (Time time = 0ms; time <= 1100ms; time += 100ms) {
      const DrawList drawn = list(time);
      text +=
          drawn.items.empty() ? "." : std::to_string(std::get<SpriteItem>(drawn.items[1]).frame);
    }
    return text;
  }

  std::string cues(const std::string& fields) {
    nest(fields);
    std::string text;
    for (const TimedCommand& cue : timeline.cues)
      text += fmt::format("{}@{} ", cue.command->text, format_ms(cue.time));
    return text;
  }

  std::string errors() const {
    std::string text;
    for (const Error& error : found.errors) text += describe(error) + '\n';
    return text;
  }
};

}  // namespace

TEST_CASE_METHOD(Nesting, "a nested scene runs by in, speed, offset and loop, as a clip does") {
  put("inner", R"({"duration": 400, "tracks": [{"clip": "c"}]})");
  CHECK(inner_frames(R"("in": 200, "out": 900)") == "..01234444..");
  CHECK(inner_frames(R"("speed": 0.5, "offset": 100)") == "112233444444");
  CHECK(inner_frames(R"("loop": true, "offset": 200)") == "230123012301");
  CHECK(inner_frames(R"("loop": "pingpong")") == "012343210123");
  CHECK(inner_frames(R"("speed": -1, "offset": 300)") == "321000000000");
}

TEST_CASE_METHOD(Nesting, "past its end a nested scene holds, and it plays through its own loop") {
  put("inner", R"({"duration": 200, "tracks": [{"clip": "c", "loop": true}]})");
  CHECK(inner_frames(R"("z": 0)") == "012340123401");
  put("inner",
      R"({"duration": 300, "endMode": "hold", "loopFrom": 100, "tracks": [{"clip": "c"}]})");
  CHECK(inner_frames(R"("z": 0)") == "012321212121");
  put("inner", R"({"duration": 400, "loopFrom": 0, "loopTo": 200, "tracks": [{"clip": "c"}]})");
  CHECK(inner_frames(R"("z": 0)") == "012344444444");
}

TEST_CASE_METHOD(Nesting, "a nested scene's cues fire in each forward pass, and its onEnd never") {
  put("inner", R"({"duration": 400, "onEnd": ["END"], "tracks": [{"kind": "cue", "cues": [
    {"t": 0, "token": "A"}, {"t": 300, "token": "B"}]}]})");
  CHECK(cues(R"("in": 100)") == "A@100 B@400 ");
  CHECK(timeline.on_end.empty());
  CHECK(cues(R"("in": 100, "speed": 2, "offset": 100)") == "B@200 ");
  CHECK(cues(R"("out": 299)") == "A@0 ");
  CHECK(cues(R"("loop": true, "out": 800)") == "A@0 B@300 A@400 B@700 ");
  CHECK(cues(R"("loop": "pingpong")") == "A@0 B@300 A@800 B@1100 ");
  CHECK(cues(R"("speed": -1, "offset": 400)").empty());
}

TEST_CASE_METHOD(Nesting, "a scene waits for one pass of what it nests") {
  put("inner", R"({"duration": 400})");
  nest(R"("in": 50, "offset": 100, "speed": 0.5)", R"("duck": true)");
  CHECK(timeline.duration == 650ms);
}

TEST_CASE_METHOD(Nesting,
                 "a nested scene is placed by its own stage, with a bg only if it has one") {
  const std::string rest = R"("width": 50, "height": 20, "camera": {"x": 30},
                              "tracks": [{"image": "a.png"}]})";
  put("inner", "{" + rest);
  nest(R"("fit": "contain", "y": 60)");
  DrawList drawn = list({});
  REQUIRE(drawn.items.size() == 3);
  CHECK(std::get<GroupItem>(drawn.items[0]).size == Vec2{200, 80});
  const auto& sprite = std::get<SpriteItem>(drawn.items[1]);
  CHECK(sprite.placement.to_stage(sprite.size)({0, 0}) == Vec2{40, 20});

  put("inner", R"({"bg": "#000", )" + rest);
  nest(R"("z": 0)");
  drawn = list({});
  CHECK(std::get<RectItem>(drawn.items.at(1)).color == black);
}

TEST_CASE_METHOD(Nesting, "a nested text wraps by its own stage") {
  put("inner", R"({"width": 50, "tracks": [{"kind": "text", "text": "a"}]})");
  nest(R"("z": 0)");
  CHECK(std::get<TextItem>(list({}).items.at(1)).style->max_width == 45);
}

TEST_CASE_METHOD(Nesting, "a file is resolved once, and each playing has its own viewers") {
  put("leaf", R"({"tracks": [{"clip": "c"}, {"image": "gone.png"}]})");
  put("inner", playing("leaf", 2));
  load(playing("inner", 3));
  CHECK(timeline.nested.size() == 2);
  CHECK(timeline.sequences.size() == 1);
  CHECK(found.errors.size() == 1);
  CHECK_THAT(errors(), has_text("scenes/leaf.json: tracks[1].image: gone.png"));
  std::string viewers;
  for (const DrawItem& item : list({}).items) {
    if (const auto* sprite = std::get_if<SpriteItem>(&item))
      viewers += std::to_string(sprite->viewer);
  }
  CHECK(viewers == "012345");
}

TEST_CASE_METHOD(Nesting, "a missing scene and a cycle are errors at the track that names them") {
  put("inner", "{}");
  load(playing("iner"));
  CHECK_THAT(errors(), has_text("s.json: tracks[0].scene: scenes/iner.json"));
  CHECK_THAT(errors(), has_text(R"(did you mean "inner"?)"));

  put("a", playing("b"));
  put("b", R"({"tracks": [{"kind": "group", "mask": {"kind": "scene", "scene": "a"}}]})");
  load(playing("a"));
  CHECK(errors() == "scenes/b.json: tracks[0].mask.scene: scenes nest in a cycle: a > b > a\n");
}

TEST_CASE_METHOD(Nesting, "groups and scenes nest 16 deep in all, and no deeper") {
  put("n0", R"({"tracks": [{"kind": "group", "tracks": [{"image": "a.png"}]}]})");
  for (int i = 1; i < 16; ++i) put(fmt::format("n{}", i), playing(fmt::format("n{}", i - 1)));
  load(playing("n14"));
  CHECK(errors().empty());
  CHECK(list({}).items.size() == 2 * 16 + 1);
  load(playing("n15"));
  CHECK_THAT(errors(), has_text("past the limit of 16 deep"));
  // Also when the deep way reaches a file that a short one has measured.
  load(R"({"tracks": [{"kind": "scene", "scene": "n3"}, {"kind": "scene", "scene": "n15"}]})");
  CHECK_THAT(errors(), has_text("past the limit of 16 deep"));
}

TEST_CASE_METHOD(Nesting, "past 100,000 tracks in all, nothing nested is opened") {
  put("n0", R"({"tracks": [{"image": "a.png"}]})");
  put("n1", playing("n0", 312));  // 624 tracks
  load(playing("n1", 160));       // 160 times 625
  CHECK(errors().empty());
  CHECK(timeline.viewers.size() == 160 * 312);

  for (int i = 2; i < 12; ++i) put(fmt::format("n{}", i), playing(fmt::format("n{}", i - 1), 50));
  for (const std::string& scene : {playing("n1", 161), playing("n11")}) {
    load(scene);
    CHECK_THAT(errors(), has_text("past the limit of 100,000 tracks"));
    CHECK(timeline.sequences.empty());
  }
}

TEST_CASE_METHOD(Nesting, "speeds that multiply to any size give a picture") {
  put("n0", R"({"tracks": [{"clip": "c", "loop": true}]})");
  for (int i = 1; i < 16; ++i) {
    put(fmt::format("n{}", i),
        fmt::format(
            R"({{"duration": 9000, "tracks": [{{"kind": "scene", "scene": "n{}", "speed": {}}}]}})",
            i - 1, i % 3 == 0 ? -1000 : 1000));
  }
  load(playing("n15"));
  CHECK(list(20h).items.size() == 2 * 16 + 1);
}
