// Scenes and clips: read, saved, resolved and evaluated.
#include "formats/write/documents.hpp"

#include <cmath>

#include "player/clips/clip_reader.hpp"
#include "player/timeline/evaluate.hpp"
#include "player/timeline/resolve.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/memory_files.hpp"

namespace flipbook::test {
namespace {

using namespace core;
using namespace std::chrono_literals;

Result<Time> any_sound_length(const std::string& /*path*/) {
  return Time(1500ms);
}

void evaluate_throughout(const Timeline& timeline) {
  DrawList list;
  const Time end = timeline.duration;
  for (const Time time : {Time(), end / 3, end, end + Time(1), end + Time(100h)}) {
    evaluate(timeline, {time}, true, list);
    for (const DrawItem& item : list.items) {
      const auto* sprite = std::get_if<SpriteItem>(&item);
      if (!sprite) continue;
      expect(sprite->frame < timeline.sequences.at(sprite->sequence).picture_of.size(),
             "a sprite shows a frame of its clip");
      const Placement& at = sprite->placement;
      expect(std::isfinite(at.position.x + at.position.y + at.scale + at.rotation + at.alpha),
             "a sprite is somewhere");
    }
  }
}

}  // namespace

void fuzz_scene(std::string_view input) {
  const std::string file = "scenes/a.json";
  MemoryFiles files;
  files.put(file, input);
  files.put("clips/c/clip.json", R"({"width": 8, "height": 4, "fps": "30000/1001",
      "frames": ["0.png", {"sprite": "1.png", "ms": 250}, "2.png"],
      "captions": {"en": [{"in": 0, "out": 200, "text": "a"}]},
      "source": {"file": "c.mp4", "hash": "0", "from": 100}})");
  Diagnostics found;
  const auto scene = read_scene(files, file, found);
  expect(scene.has_value() == found.errors.empty(), "a scene is refused only with a reason");
  if (!scene) return;

  files.put(file, format_json(write_scene(*scene)));
  expect(read_scene(files, file, found) == scene, "a saved scene reads back the same");
  const Project project;
  const Timeline timeline = resolve_scene(
      *scene, file, {files, project, "", sequences_in(files), any_sound_length}, found);
  if (found.errors.empty()) evaluate_throughout(timeline);
}

void fuzz_clip(std::string_view input) {
  MemoryFiles files;
  files.put("clips/c/clip.json", input);
  Diagnostics found;
  const auto clip = read_clip(files, "clips/c", found);
  expect(clip.has_value() == found.errors.empty(), "a clip is refused only with a reason");
  if (!clip) return;

  const Project project;
  const auto timeline =
      resolve_clip("clips/c", {files, project, "", sequences_in(files), any_sound_length}, found);
  if (!timeline) return;
  evaluate_throughout(*timeline);
  const Sequence& frames = timeline->sequences[0];
  for (const Loop loop : {Loop::repeat, Loop::pingpong}) {
    expect(locate(frames, loop, -frames.length() / 3).frame < frames.picture_of.size(),
           "a loop stays within its clip");
  }
  files.put("clips/c/clip.json", format_json(write_clip(*clip)));
  expect(read_clip(files, "clips/c", found) == clip, "a saved clip reads back the same");
}

}  // namespace flipbook::test
