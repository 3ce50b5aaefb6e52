#include "tests/tools/editor/operations/desk.hpp"

#include "formats/write/documents.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/timeline/resolve.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

using namespace core;

Scene scene_of(std::string_view json) {
  const auto parsed = parse_json(json, desk_file);
  REQUIRE_OK(parsed);
  Diagnostics found;
  const auto scene = read_scene(*parsed, desk_file, found);
  if (!scene) FAIL(describe(found.errors.front()));
  return *scene;
}

std::string text_of(const Scene& scene) {
  return format_json_line(write_scene(scene));
}

Desk::Desk() {
  files.put("clips/walk/clip.json",
            format_json(Json::Object{
                {"width", 8}, {"height", 8}, {"fps", 10}, {"frames", Json::Array(40, "0.png")}}));
  files.put("scenes/card.json", R"({"duration": 700, "tracks": [
      {"kind": "rect", "keyframes": [{"t": 0, "x": 0}, {"t": 700, "x": 70}]},
      {"kind": "cue", "cues": [{"t": 350, "token": "CARD"}]}]})");
}

Timeline Desk::resolve(const Scene& scene) const {
  Diagnostics found;
  const Project project;
  return resolve_scene(
      scene, desk_file,
      {files, project, "", sequences_in(files), [](const std::string&) { return ms(3000); }},
      found);
}

editing::Timing Desk::timing(const Scene& scene) const {
  return editing::timing_of(resolve(scene), {{"a.wav", ms(3000)}, {"b.wav", ms(3000)}});
}

}  // namespace flipbook::test
