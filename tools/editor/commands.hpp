// What buttons, menus and keys do to the scene. Each is one step, and leaves its result selected.
#pragma once

#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

// Each new track starts at the playhead.
void add_clip_track(Workbench& bench, const std::string& id);  // and one for its sound
void add_image_track(Workbench& bench, const std::string& path);
void add_audio_track(Workbench& bench, const std::string& path);
void add_fx_track(Workbench& bench, const std::string& preset);
void add_text_track(Workbench& bench);
void add_cue_track(Workbench& bench);

// A picture or a sound becomes a track, and is copied into the project if it lies outside. Anything
// else is footage to import.
void add_file(Workbench& bench, const fs::path& file);

// The items of an open list: the project's clips, then its images.
struct PictureChoice {
  std::string clip, image;  // one of them
};
std::optional<PictureChoice> list_pictures(const editing::Catalog& catalog,
                                           std::string_view selected);

bool can_add_item(const Workbench& bench);  // to what is selected
// A keyframe that holds the track as it is at that time or, after the token picker, a cue.
void add_item(Workbench& bench, std::size_t track, Time at);
void add_marker_at_playhead(Workbench& bench);

void cut_at_playhead(Workbench& bench, const editing::TrackSet& tracks);
void duplicate_selection(Workbench& bench);
void delete_selection(Workbench& bench);
void select_all(Workbench& bench);

// To the next keyframe, cue or edge of the selected tracks, or of all with none selected.
void jump_to_edit_point(Workbench& bench, bool forward);
void toggle_playing(Workbench& bench);

// Before the panels: Escape closes a list, and Ctrl+S ends typing, so that what was typed is saved.
void release_keyboard(Workbench& bench);
void handle_shortcuts(Workbench& bench);  // after them

}  // namespace flipbook::core::editor
