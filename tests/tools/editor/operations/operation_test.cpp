#include "tests/support/test.hpp"
#include "tests/tools/editor/operations/desk.hpp"
#include "tools/editor/operations/catalog.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/operations/markers.hpp"
#include "tools/editor/operations/retime.hpp"
#include "tools/editor/operations/tokens.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using namespace core::editing;
using Words = std::vector<std::string>;

// The scene's text after a change.
std::string after(std::string_view json, const std::function<void(Scene&, const Timing&)>& change) {
  Scene scene = scene_of(json);
  change(scene, Desk().timing(scene));
  return text_of(scene);
}

TEST_CASE("a drag is one step and a drag back to its start is none") {
  Document document(Scene(), desk_file);
  const auto lengthen = [](int by) {
    return
        [by](Scene& scene) { scene.width = by == 0 ? scene.width : scene.width.value_or(0) + by; };
  };
  for (const int by : {10, 20, 30}) REQUIRE_OK(document.edit("Widen", lengthen(by), 1));
  CHECK(document.scene().width == 30);
  for (const int by : {5, 0}) REQUIRE_OK(document.edit("Again", lengthen(by), 2));
  CHECK(*document.undo_label() == "Widen");
  CHECK(document.redo_label() == nullptr);
  document.undo();
  CHECK(document.scene() == Scene());
}

TEST_CASE("an edit that would break the scene is refused") {
  Document document(Scene(), desk_file);
  const Status status = document.edit("Wait", [](Scene& scene) { scene.on_end = {"WAIT:5"}; });
  REQUIRE_FALSE(status);
  CHECK(status.error().place == "onEnd[0]");
  CHECK_FALSE(document.modified());
}

TEST_CASE("a dragged time stays a marker") {
  constexpr auto json = R"({"duration":9000,"markers":{"a":1000},"tracks":[
      {"clip":"walk","in":"a","out":"end","keyframes":[{"t":"a+100","x":1},{"t":2000,"x":2}]}]})";
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { move_tracks(s, {0}, ms(-300), t); }),
             has_text(R"("in":"a-300","out":"end","keyframes":[{"t":"a-200","x":1},{"t":1700,)"));
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { move_tracks(s, {0}, ms(-5000), t); }),
             has_text(R"("in":"a-1000")"));
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { set_end(s.tracks[0], ms(8500), t); }),
             has_text(R"("out":"end-500")"));
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { move_item(s.tracks[0], 0, ms(1000), t); }),
             has_text(R"({"t":"a","x":1})"));
}

TEST_CASE("what hangs on a track moves once with it and outlives it") {
  constexpr auto json = R"({"markers":{"hit":{"track":"w","source":1000}},"tracks":[
      {"id":"w","clip":"walk","speed":2,"keyframes":[{"t":"hit+5","x":1}]},
      {"kind":"text","captions":"w"},{"kind":"cue","cues":[{"t":"hit","token":"A"}]}]})";
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { move_tracks(s, {0}, ms(300), t); }),
             has_text(R"([{"t":"hit+5","x":1}],"in":300)"));
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { move_marker(s, 0, ms(600), t); }),
             has_text(R"("source":1200)"));
  CHECK(after(json, [](Scene& s, const Timing& t) { remove_tracks(s, {0}, t); }) ==
        R"({"markers":{"hit":500},"tracks":[{"kind":"cue","cues":[{"t":"hit","token":"A"}]}]})");
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { remove_marker(s, 0, t); }),
             has_text(R"("t":505)"));
  CHECK_THAT(after(json, [](Scene& s, const Timing&) { rename_track(s, 0, "v"); }),
             has_text(R"("track":"v")") && has_text(R"("captions":"v")"));
}

TEST_CASE("the top row paints on top after any reordering") {
  const Desk desk;
  Scene scene = scene_of(R"({"tracks":[{"clip":"walk","z":7},{"kind":"audio","src":"a.wav"},
      {"kind":"fx","preset":"blur"},{"kind":"text","text":"a"},{"kind":"fx","preset":"vhs"},{"clip":"walk"}]})");
  std::vector<std::size_t> expected{4, 2, 0, 5, 3, 1};
  std::mt19937 random(1);
  for (int move = 0; move < 50; ++move) {
    REQUIRE(row_order(scene) == expected);
    const Timeline timeline = desk.resolve(scene);
    for (std::size_t row = 0; row < 5; ++row)
      REQUIRE(timeline.layers[4 - row].track == expected[row]);
    const std::size_t track = expected[random() % 5], row = random() % 5;
    move_to_row(scene, track, row);
    std::erase(expected, track);
    expected.insert(expected.begin() + row, track);
  }
}

TEST_CASE("sounds are trimmed and cut in place and crossfade over their overlap") {
  constexpr auto json =
      R"({"tracks":[{"kind":"audio","src":"b.wav","at":2200},{"kind":"audio","src":"a.wav"}]})";
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { set_start(s.tracks[0], ms(2700), t); }),
             has_text(R"("at":2700,"trimStart":500})"));
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { set_start(s.tracks[0], ms(0), t); }),
             has_text(R"("at":2200})"));
  CHECK_THAT(
      after(json, [](Scene& s, const Timing& t) { split_track(s, 0, ms(3000), t); }),
      has_text(
          R"("at":2200,"trimEnd":800},{"kind":"audio","src":"b.wav","at":3000,"trimStart":800})"));
  CHECK_THAT(after(json, [](Scene& s, const Timing& t) { crossfade(s, overlaps(s, 0, t).at(0)); }),
             has_text(R"("at":2200,"fadeIn":800},{"kind":"audio","src":"a.wav","fadeOut":800})"));
}

TEST_CASE("a key joins the keyframe at the playhead or makes one in order") {
  const auto text =
      after(R"({"tracks":[{"clip":"walk","keyframes":[{"t":0,"x":1},{"t":900,"y":2}]}]})",
            [](Scene& s, const Timing& t) {
              set_key(s.tracks[0], "rot", ms(900), 45.0, t);
              set_key(s.tracks[0], "x", FrameRate{30, 1}.start_of(2), 5.0, t);
              set_key(s.tracks[0], "x", FrameRate{30, 1}.start_of(2), 6.0, t);
              remove_key(s.tracks[0], "x", ms(0), t);
            });
  CHECK_THAT(text, has_text(R"([{"t":66.66,"x":6},{"t":900,"y":2,"rot":45}])"));
}

TEST_CASE("times snap to a near edge and otherwise to a frame") {
  const std::vector<Time> edges{ms(1010), ms(5000)};
  CHECK(nearest_edge(ms(1030), edges, ms(25)) == ms(1010));
  CHECK_FALSE(nearest_edge(ms(1060), edges, ms(25)));
  CHECK(nearest_frame(ms(1060), {10, 1}) == ms(1100));
  CHECK(nearest_frame(ms(-400), {10, 1}) == ms(0));
}

TEST_CASE("the picker offers what a scene may fire") {
  const Project project{.tokens = {{"WAIT", {}},
                                   {"WaitFor", {}},
                                   {"SAY", {.in_scenes = false}},
                                   {"WARP", {{{"room", {"hall"}}}}}}};
  const auto names = [&](TokenUse use) {
    Words found;
    for (const VerbForm& verb : offered_verbs(project, use)) found.push_back(verb.name);
    return found;
  };
  Words expected = builtin_verbs();
  expected.emplace_back("WARP");
  CHECK_THAT(names(TokenUse::cue), Catch::Matchers::UnorderedEquals(expected));
  CHECK(names(TokenUse::cue).front() == "SOUND");
  CHECK(names(TokenUse::on_end).front() == "WARP");

  for (const char* token : {"MUSIC:a.ogg|fade=300", "SCENEAUDIO:a.ogg||900|bus=voice",
                            "SETFLAG:a|b\\|c", "STOPMUSIC", "OTHER:1|2|k=v"}) {
    CHECK(draft_of(token, project).text() == token);
  }
  CHECK_FALSE(draft_of("WARP", project).complete());
  CHECK(draft_of("WARP:hall", project).complete());
}

TEST_CASE("the catalog lists what a project holds") {
  Desk desk;
  for (const char* file : {"clips/walk/0.png", "clips/walk/audio.flac", "art/b10.PNG", "art/b9.png",
                           ".trash/old/audio.flac", "fx/ripple.frag", "type/a.ttf"}) {
    desk.files.put(file, "x");
  }
  desk.files.put("strings/de.json", R"({"hello": "Hallo"})");
  desk.files.put("scenes/one.json", R"({"onEnd": ["SETFLAG:seen|2", "SOUND:a.wav"]})");
  desk.files.put("cutscenes/two.json", R"({"steps": [{"type": "if", "flag": "met"}]})");
  const Catalog catalog = scan_project(desk.files);
  CHECK(catalog.clips == Words{"walk"});
  CHECK(catalog.images == Words{"art/b9.png", "art/b10.PNG"});
  CHECK(catalog.sounds == Words{"clips/walk/audio.flac"});
  CHECK(catalog.fonts == Words{"type/a.ttf"});
  CHECK(catalog.languages == Words{"de", "en", "pseudo"});
  CHECK(catalog.lids == Words{"hello"});
  CHECK(catalog.flags == Words{"met", "seen"});
  CHECK(std::ranges::count(catalog.presets, "ripple") == 1);
}

}  // namespace
}  // namespace flipbook::test
