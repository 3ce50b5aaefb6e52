#include "formats/scene.hpp"

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "formats/record.hpp"
#include "formats/scene_codecs.hpp"

namespace flipbook::core {
namespace {

using codec::Presence;

Codec<Marker> marker_codec() {
  const auto point = codec::time_point();
  const auto source = codec::record<SourceMarker>({
      {"track", &SourceMarker::track, codec::text(), "The id of a sprite track.",
       Presence::required},
      {"source", &SourceMarker::source, codec::milliseconds(), "A time in its source video.",
       Presence::required},
  });
  return {[=](const Json& json, Marker& marker, Reader& reader) {
            if (json.object()) return source.read(json, marker.emplace<SourceMarker>(), reader);
            point.read(json, marker.emplace<TimePoint>(), reader);
          },
          [=](const Marker& marker) {
            const auto* plain = std::get_if<TimePoint>(&marker);
            return plain ? point.write(*plain) : source.write(std::get<SourceMarker>(marker));
          },
          codec::any_of({point.schema, source.schema})};
}

const Codec<Scene>& scene_codec() {
  using codec::boolean, codec::optional;
  static const auto instance = codec::record<Scene>({
      {codec::version_info(Presence::optional), format_version},
      {"id", &Scene::id, codec::id(), "The file's name, which is what finds the scene."},
      {"duration", &Scene::duration, optional(codec::milliseconds()),
       "Else the latest out, keyframe, cue, or end of one pass of a clip or sound."},
      {"width", &Scene::width, optional(codec::image_side()), "Of the stage; else the project's."},
      {"height", &Scene::height, optional(codec::image_side()),
       "Of the stage; else the project's."},
      {"bg", &Scene::bg, codec::color(), "May be transparent, to play over a game."},
      {"endMode", &Scene::end_mode, codec::choice<EndMode>("end mode", {"end", "hold"}),
       "hold stays at the end until a skip."},
      {"loopFrom", &Scene::loop_from, optional(codec::time_point()),
       "While it holds, windows and keyframes repeat from this time."},
      {"keepMusic", &Scene::keep_music, boolean(), "Its music and audio tracks outlive it."},
      {"skippable", &Scene::skippable, boolean(), "When false, skips count only once it holds."},
      {"skipHint", &Scene::skip_hint, boolean(), "Whether the hint may appear."},
      {"duck", &Scene::duck, boolean(), "Whether it asks the game to lower its ambient sound."},
      {"onEnd", &Scene::on_end, codec::list(codec::scene_token()), "Tokens to fire as it ends."},
      {"markers", &Scene::markers, codec::named(marker_codec()), "Named times."},
      {"tracks", &Scene::tracks, codec::list(codec::track()), "Sprites, text, FX, audio and cues."},
  });
  return instance;
}

void check_scene(const Scene& scene, Reader& reader) {
  check_references(scene, reader);
  const std::string_view name = file_stem(reader.file());
  if (!scene.id.empty() && scene.id != name && reader.file().ends_with(".json")) {
    const Reader::Step step(reader, "id");
    reader.warning(
        fmt::format(R"(the scene is found by its file's name, "{}", not by "{}")", name, scene.id));
  }
  if (scene.loop_from && scene.end_mode != EndMode::hold) {
    const Reader::Step step(reader, "loopFrom");
    reader.warning(R"(loopFrom has no effect without "endMode": "hold")");
  }
}

}  // namespace

std::optional<Scene> read_scene(const FileSource& files, const std::string& path,
                                Diagnostics& diagnostics) {
  return codec::read_document(read_json(files, path), path, scene_codec(), diagnostics,
                              check_scene);
}

std::optional<Scene> read_scene(Json json, const std::string& path, Diagnostics& diagnostics) {
  return codec::read_document(std::move(json), path, scene_codec(), diagnostics, check_scene);
}

Json write_scene(const Scene& scene) {
  return scene_codec().write(scene);
}

Json scene_schema() {
  return codec::document_schema("Flipbook scene", scene_codec().schema);
}

}  // namespace flipbook::core
