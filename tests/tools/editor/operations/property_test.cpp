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
    const std::vector<Track> tracks{sprite, FxTrack{.preset = "blur"}, AudioTrack{.src = "a.wav"},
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
    const std::size_t choice = times.empty() ? 0 : below(5);
    const std::size_t item = times.empty() ? 0 : below(times.size());
    if (choice == 0 && paints(track)) set_key(track, channel, time, to_ms(any_time()), timing);
    if (choice == 1) move_item(track, item, time, timing);
    if (choice == 2) remove_item(track, item);
    if (choice == 3) duplicate_item(track, item, time, timing);
    if (choice == 4) remove_key(track, channel, times[item], timing);
  }

  std::mt19937 random_;
};

TEST_CASE("any sequence of edits undone gives back the original and redone gives the result") {
  const Desk desk;
  const unsigned seed = GENERATE(range(0U, 40U));
  CAPTURE(seed);
  RandomEditor editor(seed);
  Document document(scene_of(rich_scene), desk_file);
  std::vector<std::string> states{text_of(document.scene())};
  REQUIRE(states[0] == format_json_line(*parse_json(rich_scene, "")));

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
  Scene scene = scene_of(rich_scene);  // with no Document, which would tidy what it is given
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
    const auto& [position, anchor, scale, rotation, alpha] = sprite->placement;
    shown.push_back({position.x, position.y, anchor.x, anchor.y, scale, rotation, alpha});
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

}  // namespace
}  // namespace flipbook::test
