#include "formats/project.hpp"

#include "formats/record.hpp"

namespace flipbook::core {

Codec<Quality> codec::quality() {
  return choice<Quality>("quality", {quality_names.begin(), quality_names.end()});
}

const codec::Shape& codec::project_shape() {
  static const auto argument = record<VerbArgument>({
      {"name", &VerbArgument::name, text(), "What messages and tools call it.", Presence::required},
      {"values", &VerbArgument::values, list(text()), "The only values allowed."},
      {"type", &VerbArgument::type,
       choice<ArgumentType>("type", {"text", "number", "flag", "scene", "cutscene", "audio"}),
       "What kind of value it is, when there is no list of values."},
  });
  static const auto verb = record<VerbDeclaration>({
      {"args", &VerbDeclaration::args, list(argument), "Its arguments, in order."},
      {"cosmetic", &VerbDeclaration::cosmetic, boolean(), "Whether a skip drops it."},
      {"inScenes", &VerbDeclaration::in_scenes, boolean(), "Whether scenes may use it."},
  });
  static const auto clip_packing = shorthand<ClipPacking>({
      {"quality", &ClipPacking::quality, quality(), "In place of the pack's.", Presence::required},
  });
  static const auto packing = record<Packing>({
      {"include", &Packing::include, list(label_text()), "Globs of files to ship besides."},
      {"clips", &Packing::clips, named(clip_packing), "Settings for single clips, by id."},
  });
  static const auto character = record<Character>({
      {"name", &Character::name, label_text(), "What the box shows; else its key in the cast."},
      {"lid", &Character::lid, label_text(), "Translates the name."},
      {"color", &Character::color, optional(color()), "Of its name."},
      {"portraits", &Character::portraits, named(path()), "An image for each mood."},
  });
  static const auto instance = record<Project>({
      version(),
      {"width", &Project::width, image_side(), "The stage's width in pixels."},
      {"height", &Project::height, image_side(), "The stage's height in pixels."},
      {"language", &Project::language, id(), "The language of the text in scenes."},
      {"fonts", &Project::fonts, list(path()), "Fallback font files, in order."},
      {"pixelArt", &Project::pixel_art, boolean(),
       "Nearest filtering by default, a stage fitted by whole multiples, and snapped positions."},
      {"tokens", &Project::tokens, named(verb), "The game's own verbs."},
      {"cast", &Project::cast, named(character), "Who speaks in cutscenes, by speaker."},
      {"keep", &Project::keep, list(id()), "Clips that only the game's code names."},
      {"pack", &Project::pack, packing, "What sceneimport pack ships, and how."},
  });
  return instance;
}

const Character* Project::character(std::string_view speaker) const {
  const auto found = std::ranges::find(cast, speaker, &Named<Character>::value_type::first);
  return found == cast.end() ? nullptr : &found->second;
}

std::optional<Project> read_project(const FileSource& files, Diagnostics& diagnostics) {
  auto json = read_json(files, project_file);
  if (!json && json.error().code == ErrorCode::not_found) return Project();
  return codec::read_document<Project>(std::move(json), project_file, codec::project_shape(),
                                       diagnostics);
}

}  // namespace flipbook::core
