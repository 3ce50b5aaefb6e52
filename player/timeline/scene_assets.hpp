// What resolving a scene must know about other files: lengths, sizes and params. Each file is
// opened once, and its faults are reported once. Paths are the project's own, and it opens what
// stands in for them.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "formats/locale.hpp"
#include "formats/preset/preset.hpp"
#include "player/timeline/sequence.hpp"

namespace flipbook::core {

struct Timeline;

struct ResolveContext {
  const FileSource& files;
  const Project& project;
  std::string language;  // empty for the project's
  OpenSequence open_sequence;
  std::function<Result<Time>(const std::string& path)> sound_length;
};

// Where in which file something was asked for.
struct Place {
  const std::string& file;
  std::string path;  // "tracks[2]"

  Place operator/(std::string_view field) const {
    return {file, path + (path.empty() ? "" : ".") + std::string(field)};
  }
  Error fault(std::string message, ErrorCode code = ErrorCode::invalid) const {
    return {code, file, path, std::move(message)};
  }
};

class SceneAssets {
 public:
  SceneAssets(ResolveContext context, Diagnostics& diagnostics)
      : locale(context.files, context.language, context.project.language),
        context_(std::move(context)),
        diagnostics_(diagnostics) {}

  // Each gives nothing, with an error, when the asset cannot be used. That of a portrait or a sound
  // is minor.
  std::optional<std::uint32_t> sequence(const SpriteTrack& track, const Place& place);
  std::optional<std::uint32_t> clip(std::string_view id, const Place& place);
  std::optional<std::uint32_t> image(const std::string& path, const Place& place);
  std::optional<std::uint32_t> portrait(const std::string& path, const Place& place);
  std::optional<Time> sound(const std::string& path, const Place& place);
  std::shared_ptr<const Preset> preset(const std::string& name, const Place& place);

  Result<std::uint32_t> icon(const std::string& path);  // it reports nothing

  // Null for one that could not be read, which has been reported.
  const Timeline* scene(std::string_view id) const;

  // A missing file is the fault of the line that names it; a damaged one is its own.
  void report(Error error, const Place& place);

  // Makes the clip id `id` mean this clip, wherever its folder is.
  void add_clip(std::string_view id, Sequence clip);

  Locale locale;
  std::vector<Sequence> sequences;
  std::set<std::string> markup_fonts;
  std::map<std::string, std::shared_ptr<const Timeline>> scenes;  // that are nested, by file

 private:
  std::optional<std::uint32_t> open(const std::string& path, bool is_clip, const Place& place);

  ResolveContext context_;
  Diagnostics& diagnostics_;
  std::map<std::string, std::optional<std::uint32_t>> sequence_by_path_;
  std::map<std::string, std::optional<Time>> sounds_;
  std::map<std::string, std::shared_ptr<const Preset>> presets_;
};

}  // namespace flipbook::core
