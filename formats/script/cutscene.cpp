#include "formats/script/cutscene.hpp"

#include "formats/base/limits.hpp"
#include "formats/scene_codecs.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core {

const codec::Shape& codec::cutscene_shape() {
  static const auto stand_in = record<StandIn>({
      {"at", &StandIn::at, optional(spot()),
       "A point or a mark; else it is hidden until it spawns."},
      {"facing", &StandIn::facing, facing(), "At the start."},
      {"animation", &StandIn::animation, label_text(), "At the start."},
      {"visible", &StandIn::visible, boolean(), "At the start."},
      {"clips", &StandIn::clips, named(id()),
       "A clip for each animation; walk_up comes before walk."},
      {"anchor", &StandIn::anchor, optional(anchor()),
       "The point of its picture that is at its position; else the centre."},
      {"scale", &StandIn::scale, number(min_zoom, max_zoom), "Of its picture."},
  });
  static const auto instance = record<Cutscene>({
      version(),
      {"id", &Cutscene::id, id(), "The file's name, which is what finds the cutscene."},
      {"tileSize", &Cutscene::tile_size, number(0.001, max_image_side), "In pixels."},
      {"speeds", &Cutscene::speeds, named(pixels_a_second()),
       "Pixels a second, by name. Unless they are set, walk is 80 and run is 180."},
      {"marks", &Cutscene::marks, named(spot_point()), "Named points; the game's own come first."},
      {"actors", &Cutscene::actors, named(stand_in), "They stand in for the game's."},
      {"backdrop", &Cutscene::backdrop, path(), "An image that stands in for the game's world."},
      {"stepTypes", &Cutscene::step_types, list(label_text()),
       "The game's own step types, so that the tools accept them."},
      {"skippable", &Cutscene::skippable, boolean(), "Whether it can be skipped as a whole."},
      {"skipHint", &Cutscene::skip_hint, boolean(), "Whether the hint may appear."},
      {"steps", &Cutscene::steps, list(reference<ScriptStep>("step", step_shape)),
       "What happens, in turn.", Presence::stated},
  });
  return instance;
}

namespace {

// Of the game's step types, those that take the place of ours.
std::vector<std::string> overriding(std::span<const std::string> registered, const Json* file) {
  std::vector<std::string> names(registered.begin(), registered.end());
  if (const Json::Array* listed = file ? (*file)["stepTypes"].array() : nullptr) {
    for (const Json& name : *listed) names.push_back(name.string() ? *name.string() : "");
  }
  std::erase_if(names, std::not_fn(may_be_own_type));
  return names;
}

std::optional<Cutscene> read_parsed(Result<Json> json, const std::string& path,
                                    Diagnostics& diagnostics,
                                    std::span<const std::string> own_types) {
  const auto check = [&](const Cutscene& cutscene, Reader& reader) {
    codec::check_file_name(cutscene.id, "cutscene", reader);
    check_steps(cutscene, own_types, reader);
  };
  const std::vector<std::string> own_tags = overriding(own_types, json ? &*json : nullptr);
  return codec::read_document<Cutscene>(std::move(json), path, codec::cutscene_shape(), diagnostics,
                                        check, own_tags);
}

}  // namespace

std::optional<Cutscene> read_cutscene(const FileSource& files, const std::string& path,
                                      Diagnostics& diagnostics,
                                      std::span<const std::string> own_types) {
  return read_parsed(read_json(files, path), path, diagnostics, own_types);
}

std::optional<Cutscene> read_cutscene(Json json, const std::string& path, Diagnostics& diagnostics,
                                      std::span<const std::string> own_types) {
  return read_parsed(std::move(json), path, diagnostics, own_types);
}

std::optional<ScriptStep> read_step(Json json, const Cutscene& cutscene, const std::string& path,
                                    Diagnostics& diagnostics,
                                    std::span<const std::string> own_types) {
  return codec::read_document<ScriptStep>(
      std::move(json), path, codec::step_shape(), diagnostics,
      [&](const ScriptStep& step, Reader& reader) {
        check_lone_step(step, cutscene, own_types, reader);
      },
      overriding(own_types, cutscene.origin.json.get()));
}

std::optional<double> speed_of(const Cutscene& cutscene, const NumberOrName& speed) {
  if (const auto* number = std::get_if<double>(&speed)) return *number;
  for (const auto& [name, value] : cutscene.speeds) {
    if (name == std::get<std::string>(speed)) return value;
  }
  for (const auto& [name, value] : default_speeds) {
    if (name == std::get<std::string>(speed)) return value;
  }
  return std::nullopt;
}

}  // namespace flipbook::core
