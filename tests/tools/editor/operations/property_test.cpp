// Random sequences of every operation, on a scene that uses every way of writing a time.
#include "formats/write/documents.hpp"
#include "player/timeline/evaluate.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"
#include "tests/tools/editor/operations/desk.hpp"
#include "tools/editor/operations/keys.hpp"
#include "tools/editor/operations/markers.hpp"
#include "tools/editor/operations/retime.hpp"
#include "tools/editor/operations/scene_file.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using namespace core::editing;

constexpr const char* rich_scene = R"({
  "x-note": {"by": "art"}, "onEnd": ["SETFLAG:seen"],
  "markers": {"title": 1000, "boom": {"track": "shot", "source": 2500}, "after": "boom+250"},
  "tracks": [
    {"x-colour": "red", "clip": "walk", "id": "shot", "offset": 200, "keyframes": [
      {"t": "boom", "x": 900, "rot": 40, "ease": "OUTBOUNCE"}, {"t": 0, "x": 100, "alpha": 0.2, "ease": [0.3, 0, 0.2, 1]},
      {"t": 1500, "y": 10, "anchor": "top"}, {"t": 1500, "y": 700, "ease": "inOutBack"},
      {"t": 3500, "x": 0, "y": 0, "scale": 2, "alpha": 1, "anchor": [0.2, 0.9]}]},
    {"kind": "text", "captions": "shot", "z": 3},
    {"kind": "text", "text": "Night", "in": "title", "out": "end-100", "style": {"size": 96}},
    {"kind": "fx", "preset": "blur", "in": "boom", "out": "after", "keyframes": [{"t": "boom", "radius": 4}]},
    {"kind": "audio", "src": "a.wav", "fadeOut": 400},
    {"kind": "audio", "src": "b.wav", "at": "title-0.5", "trimEnd": 2000},
    {"kind": "cue", "cues": [{"t": "boom", "token": "SOUND:a.wav"}, {"t": 300, "token": "GO", "x-why": 1}]}]})";

// A track of each kind that moves or holds others, with each kind of keyframe.
constexpr const char* motion_scene = R"({
  "x-note": {"by": "art"}, "onEnd": ["SETFLAG:seen"], "loopFrom": 500, "loopTo": "boom",
  "markers": {"title": 1000, "boom": {"track": "inner", "source": 1500}},
  "camera": {"zoom": 2, "keyframes": [{"t": "title", "x": 10}, {"t": 3000, "x": 90}]},
  "tracks": [
    {"kind": "rect", "gradient": ["#f00", "#00f"], "parallax": 0.5, "transitionIn": "wipe",
     "transitionOut": {"type": "iris", "duration": 300, "x-why": 1},
     "fx": [{"preset": "blur", "keyframes": [{"t": "boom", "radius": 4}, {"t": 0, "radius": 0}]}],
     "keyframes": [{"t": 200, "size": [9, 9], "tint": "#f80", "ease": "outBack"},
       {"t": 900, "radius": 3, "crop": [0, 0, 0.5, 0]}, {"t": 1200, "color": "#0f0"},
       {"t": 2000, "size": [90, 20], "scaleX": 2}, {"t": "boom+900", "tint": "#fff", "radius": 9},
       {"t": 3300, "crop": [0.2, 0, 0, 0], "color": "#00f"}]},
    {"kind": "group", "id": "set", "in": 100, "transitionOut": "fade",
     "keyframes": [{"t": 0, "rot": 0}, {"t": 3000, "rot": 30}],
     "mask": {"kind": "rect", "out": 3000}, "tracks": [
      {"id": "inner", "clip": "walk", "in": 300}, {"kind": "text", "captions": "inner"},
      {"kind": "rect", "id": "early", "out": 800}, {"kind": "audio", "src": "a.wav", "at": 600},
      {"kind": "group", "in": 2000, "tracks": [{"kind": "scene", "scene": "card", "in": 2100},
        {"kind": "cue", "cues": [{"t": 700, "token": "A"}, {"t": "boom", "token": "B"}]}]}]},
    {"kind": "scene", "scene": "card", "in": 150, "loop": "pingpong", "speed": 2,
     "values": {"name": "Ada", "role": {"lid": "role", "text": "Pilot"}}},
    {"kind": "text", "markup": true, "lines": [{"in": 500, "text": "[b]One[/b]"},
       {"in": "boom", "out": 2500, "text": "Two"}, {"in": 3000, "text": "Three"}],
     "keyframes": [{"t": 0, "reveal": 0}, {"t": 2000, "reveal": 1}]},
    {"kind": "fx", "preset": "vignette", "keyframes": [{"t": 0, "color": "#f00"},
       {"t": 1000, "opacity": 0.5}, {"t": 3000, "params": {"color": "#00f"}}]},
    {"kind": "text", "captions": "inner"},
    {"kind": "audio", "src": "b.wav", "duckUnderVoice": 0.3,
     "keyframes": [{"t": 100, "vol": 0}, {"t": "title", "vol": 1}]}]})";

class RandomEditor {
 public:
  explicit RandomEditor(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }
  Time any_time() { return FrameRate{30, 1}.start_of(static_cast<std::int64_t>(below(140))); }

  void change(Scene& scene, const Timing& timing) {
    const Time time = any_time();
    if (scene.tracks.empty() || below(12) == 0) return add(scene, time);
    if (below(6) == 0) return change_marker(scene, time, timing);
    const std::size_t index = below(scene.tracks.size());
    if (below(3) == 0) return change_item(scene.tracks[index], time, timing);
    const std::vector<std::function<void()>> operations{
        [&] { move_tracks(scene, {index, below(scene.tracks.size())}, time - ms(2000), timing); },
        [&] { set_start(scene.tracks[index], time, timing); },
        [&] { set_end(scene.tracks[index], time, timing); },
        [&] { split_track(scene, index, time, timing); },
        [&] { duplicate_track(scene, index); },
        [&] { remove_tracks(scene, {index}, timing); },
        [&] { rename_track(scene, index, unused_track_id(scene, "né")); },
        [&] { move_to_row(scene, index, below(scene.tracks.size())); },
        [&] {
          for (const Overlap& overlap : overlaps(scene, index, timing)) crossfade(scene, overlap);
        },
        [&] { scene.on_end.insert(scene.on_end.begin(), "PLAYSCENE:next"); }};
    operations[below(operations.size())]();
  }

 private:
  void add(Scene& scene, Time time) {
    SpriteTrack sprite;
    sprite.id = sprite.clip = "walk";
    sprite.in.offset = time;
    const std::vector<Track> tracks{sprite, FxTrack{{"blur"}}, AudioTrack{.src = "a.wav"},
                                    CueTrack()};
    add_track(scene, tracks[below(tracks.size())]);
  }

  void change_marker(Scene& scene, Time time, const Timing& timing) {
    const std::size_t choice = scene.markers.empty() ? 0 : below(4);
    if (choice == 0) add_marker(scene, time);
    const std::size_t index = below(scene.markers.size());
    if (choice == 1) move_marker(scene, index, time, timing);
    if (choice == 2) rename_marker(scene, index, "m" + std::to_string(below(4)));
    if (choice == 3) remove_marker(scene, index, timing);
  }

  void change_item(Track& track, Time time, const Timing& timing) {
    const std::vector<Time> times = item_times(track, timing);
    const char* channel = std::holds_alternative<FxTrack>(track) ? "radius" : "x";
    const std::size_t choice = times.empty() ? 0 : below(7);
    const std::size_t item = times.empty() ? 0 : below(times.size());
    if (choice == 0 && paints(track)) set_key(track, channel, time, to_ms(any_time()), timing);
    if (choice == 1) move_item(track, item, time, timing);
    if (choice == 2) remove_item(track, item);
    if (choice == 3) duplicate_item(track, item, time, timing);
    if (choice == 4) remove_key(track, channel, times[item], timing);
    if (choice == 5) hold_channels(track, time, timing);
    if (choice != 6) return;
    for (const std::string& name : channels_of(track, item))
      remove_key(track, name, times[item], timing);
  }

  std::mt19937 random_;
};

TEST_CASE("any sequence of edits undone gives back the original and redone gives the result") {
  const Desk desk;
  const unsigned seed = GENERATE(range(0U, 40U));
  CAPTURE(seed);
  RandomEditor editor(seed);
  const char* const written = seed % 4 == 0 ? motion_scene : rich_scene;
  Document document(scene_of(written), desk_file);
  std::vector<std::string> states{text_of(document.scene())};
  REQUIRE(states[0] == format_json_line(*parse_json(written, "")));

  for (Gesture step = 1; step <= 50; ++step) {
    if (editor.below(8) == 0 && states.size() > 1) {
      document.undo();
      states.pop_back();
      REQUIRE(text_of(document.scene()) == states.back());
    }
    const auto before = document.snapshot();
    const Timing timing = desk.timing(*before);
    for (std::size_t frames = 1 + editor.below(3); frames > 0; --frames)
      REQUIRE_OK(document.edit("edit", [&](Scene& scene) { editor.change(scene, timing); }, step));
    if (document.snapshot() != before) states.push_back(text_of(document.scene()));
  }
  REQUIRE(states.size() > 20);
  for (std::size_t i = states.size() - 1; i-- > 0;) {
    document.undo();
    REQUIRE(text_of(document.scene()) == states[i]);
  }
  CHECK(document.undo_label() == nullptr);
  CHECK_FALSE(document.modified());
  for (std::size_t i = 1; i < states.size(); ++i) document.redo();
  CHECK(text_of(document.scene()) == states.back());
}

TEST_CASE("saving and then loading an edited scene changes nothing") {
  const Desk desk;
  const unsigned seed = GENERATE(range(100U, 130U));
  CAPTURE(seed);
  RandomEditor editor(seed);
  // With no Document, which would tidy what it is given.
  Scene scene = scene_of(seed % 3 == 0 ? motion_scene : rich_scene);
  for (int step = 0; step < 50; ++step) editor.change(scene, desk.timing(scene));

  const TempDir root;
  REQUIRE_OK(SceneFile(root.path(), desk_file).save(scene));
  Diagnostics found;
  const auto loaded = SceneFile(root.path(), desk_file).load(found);
  REQUIRE(loaded);
  CHECK(*loaded == scene);
  CHECK(format_json(write_scene(*loaded)) == read_text(root / desk_file));
  CHECK_THAT(text_of(*loaded), has_text(R"({"x-note":{"by":"art"},"onEnd")"));
}

std::vector<std::array<double, 7>> sprites_at(const Timeline& timeline, Time time) {
  DrawList list;
  evaluate(timeline, {time}, true, list);
  std::vector<std::array<double, 7>> shown;
  for (const DrawItem& item : list.items) {
    const auto* sprite = std::get_if<SpriteItem>(&item);
    if (!sprite) continue;
    const Placement& at = sprite->placement;
    shown.push_back(
        {at.position.x, at.position.y, at.anchor.x, at.anchor.y, at.scale, at.rotation, at.alpha});
  }
  return shown;
}

TEST_CASE("a cut anywhere leaves the motion unchanged and every moment shows one half") {
  const Desk desk;
  const Scene whole = scene_of(rich_scene);
  const Timeline before = desk.resolve(whole);
  for (int frame = 1; frame < 114; ++frame) {
    const Time at = tidy(FrameRate{30, 1}.start_of(frame));
    CAPTURE(to_ms(at));
    Scene cut = whole;
    split_track(cut, 0, at, desk.timing(whole));
    REQUIRE(cut.tracks.size() == whole.tracks.size() + 1);
    const Timeline after = desk.resolve(scene_of(text_of(cut)));
    REQUIRE(after.duration == before.duration);
    std::vector<Time> moments{at - Time(1), at, at + Time(1)};
    for (Time time{}; time <= before.duration; time += ms(50)) moments.push_back(time);
    for (const Time time : moments) {
      if (sprites_at(after, time) != sprites_at(before, time))
        FAIL("it differs at " << to_ms(time));
    }
    DrawList list;
    evaluate(after, {at}, true, list);
    CHECK(std::get<SpriteItem>(list.items[0]).frame == 0);
  }
}

// Less what tells two resolvings of one scene apart.
std::pair<std::vector<DrawItem>, std::vector<Uniform>> drawn_at(const Timeline& timeline,
                                                                Time time) {
  DrawList list;
  evaluate(timeline, {time}, true, list);
  for (DrawItem& item : list.items) {
    if (auto* sprite = std::get_if<SpriteItem>(&item)) sprite->viewer = 0;
    if (auto* group = std::get_if<GroupItem>(&item)) group->look.first_effect = 0;
    if (auto* rect = std::get_if<RectItem>(&item)) rect->gradient = nullptr;
    if (auto* effect = std::get_if<Effect>(&item)) *effect = {.opacity = effect->opacity};
    if (auto* text = std::get_if<TextItem>(&item)) {
      text->style = nullptr;
      text->viewer = 0;
    }
  }
  return {list.items, list.params};
}

std::multiset<std::pair<std::int64_t, std::string>> cues_of(const Timeline& timeline, Time lead) {
  std::multiset<std::pair<std::int64_t, std::string>> cues;
  for (const TimedCommand& cue : timeline.cues)
    cues.emplace((cue.time - lead).count(), cue.command->text);
  return cues;
}

TEST_CASE("a cut through a rectangle, a group, a scene, lines or an effect changes nothing") {
  const Desk desk;
  const Scene whole = scene_of(motion_scene);
  const Timeline before = desk.resolve(whole);
  const Timing timing = desk.timing(whole);
  const std::size_t track = GENERATE(range(0, 5));
  for (const double at : {400, 850, 1800, 2300, 3100}) {
    CAPTURE(track, at);
    Scene cut = whole;
    split_track(cut, track, ms(at), timing);
    REQUIRE(cut.tracks.size() == whole.tracks.size() + 1);
    const Timeline after = desk.resolve(scene_of(text_of(cut)));
    REQUIRE(after.duration == before.duration);
    CHECK(after.markers == before.markers);
    CHECK(cues_of(after, {}) == cues_of(before, {}));
    for (Time time{}; time <= before.duration; time += ms(50)) {
      if (drawn_at(after, time) != drawn_at(before, time)) FAIL("it differs at " << to_ms(time));
    }
  }
  CHECK_FALSE(can_split(whole.tracks[0], ms(399), timing));
  CHECK_FALSE(can_split(whole.tracks[0], before.duration - ms(299), timing));
}

TEST_CASE("a group that is moved shows the same, so much earlier or later") {
  const Desk desk;
  const Scene whole = scene_of(R"({"duration": 9000,
    "markers": {"boom": {"track": "inner", "source": 1500}}, "tracks": [
    {"kind": "group", "in": 1000, "out": 3000, "mask": {"kind": "rect", "in": 1200}, "tracks": [
      {"id": "inner", "clip": "walk", "in": 900, "keyframes": [{"t": "boom", "x": 0}, {"t": 2900, "x": 50}]},
      {"clip": "walk"}, {"kind": "scene", "scene": "card", "loop": true},
      {"kind": "rect", "fx": {"preset": "blur", "keyframes": [{"t": 1000, "radius": 0}, {"t": 2000, "radius": 8}]}},
      {"kind": "text", "lines": [{"in": 1500, "text": "a"}, {"in": "boom", "text": "b"}]},
      {"kind": "cue", "cues": [{"t": 1100, "token": "A"}]}]}]})");
  const Time by = ms(GENERATE(-800, 700));
  Scene moved = whole;
  move_tracks(moved, {0}, by, desk.timing(whole));
  const Timeline before = desk.resolve(whole), after = desk.resolve(moved);
  CHECK(cues_of(after, by) == cues_of(before, {}));
  for (Time time = ms(900); time <= ms(3100); time += ms(50)) {
    if (drawn_at(after, time + by) != drawn_at(before, time)) FAIL("it differs at " << to_ms(time));
  }
}

TEST_CASE("what names a sprite within a group outlasts a copy of the group, and its deletion") {
  const Desk desk;
  Scene scene = scene_of(motion_scene);
  const Timing timing = desk.timing(scene);
  const auto& copy = std::get<GroupTrack>(scene.tracks[duplicate_track(scene, 1)]);
  CHECK(track_id(copy.tracks[0]) == "inner_2");
  CHECK(std::get<TextTrack>(copy.tracks[1]).captions == "inner_2");
  CHECK(clip_track_ids(scene) == std::vector<std::string>{"inner", "inner_2"});

  remove_tracks(scene, {1}, timing);
  CHECK(scene.markers[1].second == Marker(TimePoint{"", ms(1800)}));
  CHECK_THAT(text_of(scene_of(text_of(scene))), !has_text(R"("captions":"inner")"));
}

TEST_CASE("a new keyframe holds every kind of channel, within what a file may state") {
  Scene scene = scene_of(R"({"tracks": [{"kind": "rect", "keyframes": [
      {"t": 0, "tint": "#000", "size": [0, 10], "crop": [0, 0, 0, 0]},
      {"t": 0, "radius": 8, "ease": "outBack"},
      {"t": 1000, "tint": "#c86400", "size": [100, 30], "crop": [0, 0.5, 0, 0], "radius": 0}]},
    {"kind": "audio", "src": "a.wav", "keyframes": [{"t": 0, "vol": 0}, {"t": 1000, "vol": 1}]}]})");
  for (Track& track : scene.tracks) hold_channels(track, ms(500), {});
  CHECK(std::get<RectTrack>(scene.tracks[0]).keyframes[2] ==
        Keyframe{.t = {"", ms(500)},
                 .tint = Color{100, 50, 0, 255},
                 .crop = Crop{0, 0.25, 0, 0},
                 .size = Vec2{50, 20},
                 .radius = 0});
  CHECK(std::get<AudioTrack>(scene.tracks[1]).keyframes[1] == VolumeKeyframe{{"", ms(500)}, 0.5});
}

}  // namespace
}  // namespace flipbook::test
