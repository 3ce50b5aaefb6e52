#include "formats/scene.hpp"

#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core {

const codec::Shape& codec::scene_shape() {
  static const auto source = record<SourceMarker>({
      {"track", &SourceMarker::track, text(), "The id of a sprite track.", Presence::required},
      {"source", &SourceMarker::source, milliseconds(), "A time in its source video.",
       Presence::required},
  });
  static const auto instance = record<Scene>({
      version(),
      {"id", &Scene::id, id(), "The file's name, which is what finds the scene."},
      {"duration", &Scene::duration, optional(milliseconds()),
       "Else the latest out, keyframe, cue, or end of one pass of a clip or sound."},
      {"width", &Scene::width, optional(image_side()), "Of the stage; else the project's."},
      {"height", &Scene::height, optional(image_side()), "Of the stage; else the project's."},
      {"bg", &Scene::bg, optional(color()),
       "May be transparent, to play over a game. Else black, or none where it is nested."},
      {"endMode", &Scene::end_mode, choice<EndMode>("end mode", {"end", "hold"}),
       "hold stays at the end until a skip."},
      {"loopFrom", &Scene::loop_from, optional(time_point()),
       "Where a loop starts: up to loopTo, or else up to the end while it holds."},
      {"loopTo", &Scene::loop_to, optional(time_point()),
       "The stretch up to here repeats until the player advances."},
      {"keepMusic", &Scene::keep_music, boolean(), "Its music and audio tracks outlive it."},
      {"skippable", &Scene::skippable, boolean(), "When false, skips count only once it holds."},
      {"skipHint", &Scene::skip_hint, boolean(), "Whether the hint may appear."},
      {"duck", &Scene::duck, boolean(), "Whether it asks the game to lower its ambient sound."},
      {"onEnd", &Scene::on_end, list(token_text(true)), "Tokens to fire as it ends."},
      {"markers", &Scene::markers, named(either(time_point(), source)), "Named times."},
      {"camera", &Scene::camera, optional(camera()), "What the stage looks at."},
      {"tracks", &Scene::tracks, list(track()), "What it shows, plays and fires."},
  });
  return instance;
}

namespace {

void check_scene(const Scene& scene, Reader& reader) {
  check_nesting(scene, reader);
  check_references(scene, reader);
  codec::check_file_name(scene.id, "scene", reader);
  if (scene.loop_to && !scene.loop_from) {
    const Reader::Step step(reader, "loopTo");
    reader.error(R"(loopTo needs "loopFrom", the time to go back to)");
  } else if (scene.loop_from && !scene.loop_to && scene.end_mode != EndMode::hold) {
    const Reader::Step step(reader, "loopFrom");
    reader.warning(R"(loopFrom has no effect without "endMode": "hold", or "loopTo")");
  }
}

}  // namespace

std::optional<Scene> read_scene(const FileSource& files, const std::string& path,
                                Diagnostics& diagnostics) {
  return codec::read_document<Scene>(read_json(files, path), path, codec::scene_shape(),
                                     diagnostics, check_scene);
}

std::optional<Scene> read_scene(Json json, const std::string& path, Diagnostics& diagnostics) {
  return codec::read_document<Scene>(std::move(json), path, codec::scene_shape(), diagnostics,
                                     check_scene);
}

}  // namespace flipbook::core
