#include "player/timeline/scene_assets.hpp"

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/clip.hpp"

namespace flipbook::core {

const Timeline* SceneAssets::scene(std::string_view id) const {
  const auto found = scenes.find(locale.file(scene_file(id)));
  return found == scenes.end() ? nullptr : found->second.get();
}

void SceneAssets::report(Error error, const Place& place) {
  if (error.code == ErrorCode::not_found) {
    if (!error.file.empty()) {
      std::string advice = suggest_file(context_.files, error.file);
      const std::size_t extension = advice.rfind(".json");
      // A scene is named by its id.
      if (place.path.ends_with(".scene") && extension < advice.size()) advice.erase(extension, 5);
      error.message = fmt::format("{}: {}{}", error.file, error.message, advice);
    }
    error = place.fault(std::move(error.message), error.code);
  }
  diagnostics_.errors.push_back(std::move(error));
}

void SceneAssets::add_clip(std::string_view id, Sequence clip) {
  sequence_by_path_[clip_folder(id)] = static_cast<std::uint32_t>(sequences.size());
  sequences.push_back(std::move(clip));
}

std::optional<std::uint32_t> SceneAssets::sequence(const SpriteTrack& track, const Place& place) {
  return track.clip.empty() ? image(track.image, place / "image")
                            : clip(track.clip, place / "clip");
}

std::optional<std::uint32_t> SceneAssets::clip(std::string_view id, const Place& place) {
  return open(clip_folder(id), /*is_clip=*/true, place);
}

std::optional<std::uint32_t> SceneAssets::image(const std::string& path, const Place& place) {
  return open(path, /*is_clip=*/false, place);
}

std::optional<std::uint32_t> SceneAssets::portrait(const std::string& path, const Place& place) {
  const std::size_t first_error = diagnostics_.errors.size();
  const auto sequence = image(path, place);
  for (Error& error : std::span(diagnostics_.errors).subspan(first_error)) error.minor = true;
  return sequence;
}

// A failure is not remembered, so that a sprite which needs the same file still reports it.
Result<std::uint32_t> SceneAssets::icon(const std::string& path) {
  const auto known = sequence_by_path_.find(path);
  if (known != sequence_by_path_.end() && known->second) return *known->second;
  Diagnostics found;
  auto still = context_.open_sequence(locale.file(path), /*is_clip=*/false, found);
  if (!still) return found.errors.empty() ? not_arrived(path) : found.errors[0];
  const auto index = static_cast<std::uint32_t>(sequences.size());
  sequence_by_path_[path] = index;
  sequences.push_back(std::move(*still));
  return index;
}

std::optional<std::uint32_t> SceneAssets::open(const std::string& path, bool is_clip,
                                               const Place& place) {
  const auto [entry, is_new] = sequence_by_path_.try_emplace(path);
  if (!is_new) return entry->second;

  Diagnostics found;
  const std::string file = is_clip ? locale.clip(path) : locale.file(path);
  if (auto opened = context_.open_sequence(file, is_clip, found)) {
    entry->second = static_cast<std::uint32_t>(sequences.size());
    sequences.push_back(std::move(*opened));
  }
  if (!is_clip && !is_image_name(path) && !found.errors.empty() &&
      found.errors[0].code == ErrorCode::invalid) {
    found.errors = {place.fault(file + " is not a PNG, JPEG, BMP or TGA image; bake a video with "
                                       "sceneimport, and play it as a clip")};
  }
  for (Error& error : found.errors) report(std::move(error), place);
  for (Error& warning : found.warnings) diagnostics_.warnings.push_back(std::move(warning));
  return entry->second;
}

std::optional<Time> SceneAssets::sound(const std::string& path, const Place& place) {
  const auto [entry, is_new] = sounds_.try_emplace(path);
  if (!is_new) return entry->second;
  if (const auto length = context_.sound_length(locale.file(path))) {
    entry->second = *length;
  } else {
    report(length.error(), place);
    diagnostics_.errors.back().minor = true;
  }
  return entry->second;
}

std::shared_ptr<const Preset> SceneAssets::preset(const std::string& name, const Place& place) {
  const auto [entry, is_new] = presets_.try_emplace(name);
  if (!is_new) return entry->second;
  const auto load = [&] { return load_preset(context_.files, name, locale); };
  if (const auto loaded = *context_.files.once(locale.key() + name, load)) {
    entry->second = *loaded;
  } else {
    report(loaded.error(), place);
  }
  return entry->second;
}

}  // namespace flipbook::core
