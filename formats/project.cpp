#include "formats/project.hpp"

#include "formats/base/limits.hpp"
#include "formats/record.hpp"

namespace flipbook::core {
namespace {

using codec::Presence;

Codec<VerbDeclaration> verb_codec() {
  const auto argument = codec::record<VerbArgument>({
      {"name", &VerbArgument::name, codec::text(), "What messages and tools call it.",
       Presence::required},
      {"values", &VerbArgument::values, codec::list(codec::text()), "The only values allowed."},
      {"type", &VerbArgument::type,
       codec::choice<ArgumentType>("type",
                                   {"text", "number", "flag", "scene", "cutscene", "audio"}),
       "What kind of value it is, when there is no list of values."},
  });
  return codec::record<VerbDeclaration>({
      {"args", &VerbDeclaration::args, codec::list(argument), "Its arguments, in order."},
      {"cosmetic", &VerbDeclaration::cosmetic, codec::boolean(), "Whether a skip drops it."},
      {"inScenes", &VerbDeclaration::in_scenes, codec::boolean(), "Whether scenes may use it."},
  });
}

const Codec<Project>& project_codec() {
  static const auto instance = codec::record<Project>({
      {codec::version_info(Presence::optional), format_version},
      {"width", &Project::width, codec::image_side(), "The stage's width in pixels."},
      {"height", &Project::height, codec::image_side(), "The stage's height in pixels."},
      {"language", &Project::language, codec::id(), "The language of the text in scenes."},
      {"fonts", &Project::fonts, codec::list(codec::path()), "Fallback font files, in order."},
      {"pixelArt", &Project::pixel_art, codec::boolean(),
       "Nearest filtering by default, a stage fitted by whole multiples, and snapped positions."},
      {"tokens", &Project::tokens, codec::named(verb_codec()), "The game's own verbs."},
      {"keep", &Project::keep, codec::list(codec::id()), "Clips that only the game's code names."},
  });
  return instance;
}

}  // namespace

std::optional<Project> read_project(const FileSource& files, Diagnostics& diagnostics) {
  auto json = read_json(files, project_file);
  if (!json && json.error().code == ErrorCode::not_found) return Project();
  return codec::read_document(std::move(json), project_file, project_codec(), diagnostics,
                              [](const Project&, Reader&) {});
}

Json write_project(const Project& project) {
  return project_codec().write(project);
}

Json project_schema() {
  return codec::document_schema("Flipbook project", project_codec().schema);
}

}  // namespace flipbook::core
