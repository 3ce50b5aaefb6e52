#include "tools/editor/assets.hpp"

#include <algorithm>

#include "formats/base/paths.hpp"
#include "player/timeline/resolve.hpp"

namespace flipbook::core::editor {

const TimelineLayer* Resolved::layer(std::size_t track) const {
  const auto found = std::ranges::find(timeline.layers, track, &TimelineLayer::track);
  return found == timeline.layers.end() ? nullptr : &*found;
}

const Motion* motion_of(const TimelineLayer& layer) {
  if (const auto* sprite = std::get_if<SpriteLayer>(&layer.content)) return &sprite->motion;
  const auto* text = std::get_if<TextLayer>(&layer.content);
  return text ? &text->motion : nullptr;
}

std::shared_ptr<const Resolved> Assets::resolve(std::shared_ptr<const Scene> scene,
                                                const std::string& file, const Project& project,
                                                const std::string& language) {
  const auto out = std::make_shared<Resolved>();
  out->scene = std::move(scene);
  editing::TimeByName lengths;
  const auto sound_length = [&](const std::string& path) -> Result<Time> {
    watch(path);
    if (!sounds_.contains(path)) sounds_.emplace(path, load_sound(files_, path));
    const auto& sound = sounds_.at(path);
    if (!sound) return sound.error();
    out->sounds[path] = *sound;
    return lengths[path] = (*sound)->length();
  };
  Diagnostics ignored;
  out->timeline =
      resolve_scene(*out->scene, file, {*files_, project, language, sound_length}, ignored);
  for (const Track& track : out->scene->tracks) {
    const auto* audio = std::get_if<AudioTrack>(&track);
    if (audio && audio->muted) std::ignore = sound_length(audio->src);
  }
  out->timing = editing::timing_of(out->timeline, std::move(lengths));

  std::vector<std::string> font_paths = project.fonts;
  font_paths.insert(font_paths.end(), out->timeline.fonts.begin(), out->timeline.fonts.end());
  if (std::exchange(font_paths_, font_paths) != font_paths || !fonts_) {
    const auto fonts = load_fonts(*files_, out->timeline.fonts, project.fonts);
    fonts_ = fonts ? *fonts : std::make_shared<const FontSet>();
  }
  out->fonts = fonts_;
  watch_files_of(*out);
  return out;
}

void Assets::watch_files_of(const Resolved& resolved) {
  watch(project_file);
  watch("strings/" + resolved.timeline.language + ".json");
  for (const std::string& font : font_paths_) watch(font);
  for (const Track& track : resolved.scene->tracks) {
    if (const auto* fx = std::get_if<FxTrack>(&track)) watch("fx/" + fx->preset + ".frag");
    const auto* sprite = std::get_if<SpriteTrack>(&track);
    if (!sprite) continue;
    if (sprite->fx) watch("fx/" + sprite->fx->preset + ".frag");
    watch(sprite->clip.empty() ? sprite->image : clip_folder(sprite->clip));
    if (!sprite->clip.empty()) watch(join_path(clip_folder(sprite->clip), "clip.json"));
  }
}

std::filesystem::file_time_type Assets::stamp_of(const std::string& path) const {
  std::error_code absent;  // which gives the earliest time
  return std::filesystem::last_write_time(root_ / path, absent);
}

void Assets::watch(const std::string& path) {
  if (!stamps_.contains(path)) stamps_.emplace(path, stamp_of(path));
}

bool Assets::changed_on_disk() const {
  return std::ranges::any_of(
      stamps_, [&](const auto& known) { return stamp_of(known.first) != known.second; });
}

void Assets::forget() {
  sounds_.clear();
  fonts_.reset();
  stamps_.clear();
}

}  // namespace flipbook::core::editor
