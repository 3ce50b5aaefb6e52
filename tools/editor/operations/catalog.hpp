// All that a scene can name in its project, for the editor to offer in lists.
#pragma once

#include "formats/scene.hpp"

namespace flipbook::core::editing {

// For exports; nothing there is listed.
inline constexpr std::string_view renders_folder = "renders";

// Each list is in natural order.
struct Catalog {
  using Names = std::vector<std::string>;

  Project project;
  Names scenes, cutscenes, clips, presets;  // ids
  Names images, sounds, fonts;              // project paths; a clip's frames are not among them
  Names languages;                          // the project's own, each with files, and pseudo
  Names lids;
  Names flags;  // that any scene, cutscene or trigger sets or reads
};

Catalog scan_project(const FileSource& files);

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions);
bool is_sound_name(std::string_view name);  // by extension

// Adds the flags that a scene, cutscene or trigger file names.
void collect_flags(const Json& json, const Project& project, Catalog::Names& flags);

}  // namespace flipbook::core::editing
