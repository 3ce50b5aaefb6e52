// The families of rules, one a file. check.cpp says which apply to each kind of target.
#pragma once

#include "formats/script/triggers.hpp"
#include "player/text/box.hpp"
#include "tools/check/inspection.hpp"
#include "tools/check/scene_view.hpp"
#include "tools/check/story_survey.hpp"
#include "tools/translation/texts.hpp"

namespace flipbook::core {

// asset_rules.cpp. Each file is examined once, however often it is named.
void check_scene_paths(Inspection& inspection, const SceneView& view);
void check_frames(Inspection& inspection, const Sequence& clip);
bool has_checked_frames(const Inspection& inspection, const std::string& clip_path);
void check_sound(Inspection& inspection, const std::string& named);
bool check_font(Inspection& inspection, const std::string& named, const Place& place);
void check_preset(Inspection& inspection, const Preset& preset);
void check_assets(Inspection& inspection, const Timeline& timeline);
void check_style_fonts(Inspection& inspection, const SceneView& view);

// name_rules.cpp
// Warns of what Windows cannot hold on the way to `path`, and returns that as its folders spell it.
std::optional<std::string> check_spelling(Inspection& inspection, const std::string& path);
void check_names_under(Inspection& inspection, const std::string& folder);

// token_rules.cpp
struct PlacedToken {
  const std::string& text;
  Place place;
  const TimePoint* time = nullptr;  // null in onEnd
  bool is_conditional = false;      // it has a `when`, or is in a track that has
};
std::vector<PlacedToken> tokens_of(const SceneView& view);
void check_token(Inspection& inspection, const PlacedToken& token, bool in_scene);
// `noun` is "scene" or "cutscene".
void check_script_id(Inspection& inspection, const std::string& id, std::string_view noun,
                     const Place& place);

// cutscene_rules.cpp
bool check_cutscene(Inspection& inspection, const std::string& file);  // whether it will play
// Each file is read once. Null when it cannot be, which only check_cutscene reports.
std::shared_ptr<const Cutscene> cutscene_in(const Inspection& inspection, const std::string& file);
void check_triggers(Inspection& inspection);

// stage_name_rules.cpp
// True when it names actors or marks that only its callers supply.
bool check_stage_names(Inspection& inspection, const Cutscene& cutscene, const std::string& file);

// flow_rules.cpp
void check_flow(Inspection& inspection, const Cutscene& cutscene, const std::string& file);

// path_rules.cpp
struct PathVerdict {
  bool passes = true;
  bool skips_badly = false;
};
struct PathScope {
  bool tries_skips = true;
  bool trusts_flags = true;  // else its callers choose them, and may never choose these
};
PathVerdict check_paths(Inspection& inspection, const std::string& file, PathScope scope);
void check_paths(Inspection& inspection, const Timeline& timeline);
void check_paths(Inspection& inspection, const Trigger& trigger, const Place& place);

// condition_rules.cpp. After the paths, whose faults it does not repeat.
void check_expressions(Inspection& inspection, const std::vector<WrittenExpression>& expressions,
                       const std::string& file, const StorySurvey& survey);

// flag_rules.cpp
using FileTest = std::function<bool(const std::string& file)>;
void check_flags(Inspection& inspection, const StorySurvey& survey, const FileTest& is_checked);

// cast_rules.cpp
void check_cast(Inspection& inspection);
void check_speaker(Inspection& inspection, const ScriptStep& line, const Place& place);

// timing_rules.cpp
void check_timing(Inspection& inspection, const SceneView& view);
// Warns of a length under a frame, which was probably meant as seconds. `lead` starts the message.
bool warn_if_seconds(Inspection& inspection, Time length, const Place& place,
                     std::string_view lead = "");

// placement_rules.cpp
void check_visibility(Inspection& inspection, const SceneView& view);
// How a text on this track fails to fit the stage, or "". `ink` is within a block of `size`.
using TextFit = std::function<std::string(const Box& ink, Vec2 size)>;
TextFit fit_of(const SceneView& view, const PlacedTrack& placed, Window during = all_time);

// chain_rules.cpp
void note_links(Inspection& inspection, const SceneView& view);
void note_links(Inspection& inspection, const Cutscene& cutscene, const std::string& file);
void check_chains(Inspection& inspection);
// A scene track, in any scene of the project. The first call reads them all.
struct Nesting {
  std::string file;
  std::string place;
  Named<SceneValue> values;
};
const std::vector<Nesting>& nestings_of(const Inspection& inspection, const std::string& file);

// locale_rules.cpp
// After every language's turn. `only` is the language that was asked for, or empty.
void check_stand_ins(Inspection& inspection, const std::string& only);
void check_dubbing(Inspection& inspection, std::span<const Target> targets);
bool changes_pictures(const Inspection& inspection);  // its language has more than sounds

// memory_rules.cpp
void check_memory(Inspection& inspection, const SceneView& view);

// mix_rules.cpp
void check_mix(Inspection& inspection, const SceneView& view);

// text_rules.cpp
void check_scene_text(Inspection& inspection, const SceneView& view);
void check_captions(Inspection& inspection, const Sequence& clip);
void check_caption_glyphs(Inspection& inspection, const Sequence& clip);
void check_dialogue_glyphs(Inspection& inspection, const Cutscene& cutscene,
                           const std::string& file);
void check_name_glyphs(Inspection& inspection, const std::string& name, const std::string& lid,
                       const Place& character);
void check_hint_glyphs(Inspection& inspection);

// string_rules.cpp
void check_translations(Inspection& inspection, const std::vector<AuthoredText>& texts);
// Those of the cast and of captions, and all that are stale, unused or share a lid.
void check_project_strings(Inspection& inspection);

}  // namespace flipbook::core
