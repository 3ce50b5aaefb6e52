#include "tools/check/check.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <fmt/ranges.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/pack/manifest.hpp"
#include "formats/pseudo.hpp"
#include "formats/scene_test.hpp"
#include "formats/script/triggers.hpp"
#include "formats/write/documents.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/engine/targets.hpp"
#include "tools/check/rules.hpp"
#include "tools/translation/sub_folders.hpp"

namespace flipbook::core {
namespace {

// Each inspect_ function returns whether its target will load.

bool inspect_scene_file(Inspection& inspection, const std::string& file);

bool inspect_scene(Inspection& inspection, const Scene& scene, const std::string& file) {
  const ResolveContext context = inspection.resolve_context();
  Diagnostics found;
  const Timeline timeline = resolve_scene(scene, file, context, found);
  // These come first, so that each of their faults is put as their own rules put it.
  bool loads = found.errors.empty();
  for (const auto& nested : timeline.nested) {
    if (inspection.deep && !inspect_scene_file(inspection, nested->file)) loads = false;
  }
  const SceneView view(scene, timeline, context);
  check_scene_paths(inspection, view);
  for (const PlacedToken& token : tokens_of(view)) check_token(inspection, token, true);
  // The rule for strings says this for every language.
  std::erase_if(found.warnings, [](const Error& each) {
    return each.place.ends_with(".lid") &&
           (each.place.starts_with("tracks") || each.place.starts_with("captions"));
  });
  inspection.add(found);

  const std::size_t errors_before = inspection.error_count();
  check_assets(inspection, timeline);
  check_style_fonts(inspection, view);
  loads = loads && inspection.error_count() == errors_before;
  // A duration that is worked out from a missing asset would make every time look wrong.
  if (found.errors.empty() || scene.duration) {
    check_timing(inspection, view);
    check_visibility(inspection, view);
  }
  note_links(inspection, view);
  check_memory(inspection, view);
  check_scene_text(inspection, view);
  check_translations(inspection, texts_of(*scene.origin.json, file));
  if (inspection.deep) {
    check_paths(inspection, timeline);
    check_mix(inspection, view);
  }
  return loads;
}

bool inspect_scene_file(Inspection& inspection, const std::string& file) {
  const auto [known, is_new] = inspection.scene_loads.try_emplace(file);
  if (!is_new) return known->second;
  Diagnostics found;
  const auto scene = read_scene(inspection.files, file, found);
  if (!scene) check_presets_of_invalid_scene(inspection.resolve_context(), file, found);
  inspection.add(found);
  known->second = scene && inspect_scene(inspection, *scene, file);
  return known->second;
}

bool inspect_clip(Inspection& inspection, const std::string& folder, bool plays_alone) {
  const std::size_t errors_before = inspection.error_count();
  Diagnostics found;
  const auto clip = open_clip(inspection.files, folder, found);
  inspection.add(found);
  if (!clip) return false;
  check_frames(inspection, *clip);
  check_captions(inspection, *clip);
  // In a scene, captions may have a font that the clip alone lacks.
  if (plays_alone) check_caption_glyphs(inspection, *clip);
  const std::string file = join_path(folder, "clip.json");
  if (clip->audio && inspection.check_exists(*clip->audio, "sound", {file, "audio"}))
    check_sound(inspection, *clip->audio);
  return plays_alone && inspection.error_count() == errors_before;
}

bool inspect_target(Inspection& inspection, const Target& named_target) {
  const Target target = localised(named_target, inspection.locale);
  if (target != named_target && target_exists(inspection.files, named_target))
    inspection.used.insert(target.path);
  if (!target_exists(inspection.files, target)) {
    inspection.error(target_not_found(inspection.files, target));
    return false;
  }
  check_spelling(inspection, target.path);
  if (target.kind == Target::Kind::clip) {
    // Clips come last, and one that nothing has used by then is for the game to play as it is.
    const bool named = !inspection.options.targets.empty();
    return inspect_clip(inspection, target.path,
                        named || !has_checked_frames(inspection, target.path));
  }
  return target.kind == Target::Kind::cutscene ? check_cutscene(inspection, target.path)
                                               : inspect_scene_file(inspection, target.path);
}

void inspect_test(Inspection& inspection, const std::string& file) {
  Diagnostics found;
  const auto test = read_scene_test(inspection.files, file, found);
  inspection.add(found);
  if (!test) return;
  const Locale locale(inspection.files, test->lang, inspection.project.language);
  const auto target = find_target(inspection.files, test->target, locale);
  if (target && target_exists(inspection.files, localised(*target, locale))) return;
  const Error why = target ? target_not_found(inspection.files, *target) : target.error();
  inspection.error({ErrorCode::not_found, file, "target", why.message});
}

void inspect_fallback_fonts(Inspection& inspection) {
  const std::string file = project_file;
  std::vector<std::string> usable;
  for (int i = 0; const std::string& font : inspection.project.fonts) {
    if (check_font(inspection, font, {file, fmt::format("fonts[{}]", i++)})) usable.push_back(font);
  }
  inspection.project.fonts = std::move(usable);
}

// Of the files that have been inspected, against the flags of the whole project.
void inspect_conditions(Inspection& inspection) {
  if (inspection.scene_loads.empty() && inspection.scripts.empty() &&
      !inspection.options.targets.empty())
    return;
  const auto survey = survey_story(inspection.options);
  const FileTest is_checked = [&](const std::string& file) {
    return inspection.scene_loads.contains(file) || inspection.scripts.contains(file) ||
           (file == triggers_file && inspection.options.targets.empty());
  };
  for (const auto& [file, expressions] : survey->expressions) {
    if (is_checked(file)) check_expressions(inspection, expressions, file, *survey);
  }
  check_flags(inspection, *survey, is_checked);
}

// What belongs to no one target.
void inspect_whole_project(Inspection& inspection) {
  const FileSource& files = inspection.files;
  const std::string settings = project_file;
  for (const char* name :
       {project_file, "scenes", "cutscenes", "clips", "strings", "fx", "locales"}) {
    const std::string path = name;
    inspection.check_case(path, {path, ""});
  }
  for (int i = 0; const std::string& id : inspection.project.keep) {
    const Place place{settings, fmt::format("keep[{}]", i++)};
    const Target clip{Target::Kind::clip, clip_folder(id)};
    const auto is_in = [&](const std::string& locale) {
      return holds_clip(files, path_in_locale(locale, clip.path));
    };
    if (inspection.check_case(clip.path, place) && !target_exists(files, clip) &&
        std::ranges::none_of(list_locales(files), is_in))
      inspection.error(place.fault(target_not_found(files, clip).message, ErrorCode::not_found));
  }
  for (const std::string& name : inspection.locale.stems(files, "fx", ".frag")) {
    const auto preset = load_preset(files, name, inspection.locale);
    preset ? check_preset(inspection, **preset) : inspection.error(preset.error());
  }
  for (const std::string& name : list_stems(files, "tests", ".json"))
    inspect_test(inspection, "tests/" + name + ".json");
  check_cast(inspection);
  check_hint_glyphs(inspection);
  check_project_strings(inspection);
}

void add_from_sub_folders(Inspection& inspection, std::vector<Target>& targets) {
  std::set<std::string> locales(inspection.locale.folders().begin(),
                                inspection.locale.folders().end()),
      seen;
  locales.emplace();
  std::vector<std::string> homes;
  for (const std::string& locale : locales)
    homes.insert(homes.end(),
                 {path_in_locale(locale, "scenes"), path_in_locale(locale, "cutscenes")});
  for (const std::string& home : homes) {
    const auto below = search_sub_folders(inspection.files, home, inspection.options.is_link);
    for (Error fault : below->unreadable) {
      fault.message += "; so the file is not checked";
      inspection.warning(std::move(fault));
    }
    for (const std::string& path : below->scripts) {
      const std::string own(without_locale(path));
      const auto target = find_target(inspection.files, path, inspection.locale);
      if (target && seen.insert(own).second) targets.push_back({target->kind, own});
    }
  }
}

std::vector<Target> every_target(Inspection& inspection) {
  const FileSource& files = inspection.files;
  const Locale& locale = inspection.locale;
  std::vector<Target> targets;
  for (const std::string& id : locale.stems(files, "scenes", ".json"))
    targets.push_back({Target::Kind::scene, scene_file(id)});
  for (const std::string& id : locale.stems(files, "cutscenes", ".json"))
    targets.push_back({Target::Kind::cutscene, cutscene_file(id)});
  add_from_sub_folders(inspection, targets);
  const auto pack = read_manifest(files);
  for (const std::string& id : locale.stems(files, "clips", "")) {
    const Target clip{Target::Kind::clip, locale.clip(clip_folder(id))};
    // A pack may hold only the sound, or one picture, of a clip.
    const bool is_part =
        pack && !files.size(clip.path + "/clip.json") &&
        std::ranges::count(pack->clips, clip.path, &Named<Quality>::value_type::first) == 0;
    if (!is_part && target_exists(files, clip)) targets.push_back({clip.kind, clip_folder(id)});
  }
  return targets;
}

// Gives what will load.
std::vector<Request> take_turn(Inspection& inspection) {
  const CheckOptions& options = inspection.options;
  const auto targets = options.targets.empty() ? every_target(inspection) : options.targets;
  if (targets.empty() && !file_exists(*options.files, project_file)) {
    inspection.error({ErrorCode::not_found, project_file, "",
                      "there is no project here, and no scene or clip; name one with --project"});
  } else if (options.targets.empty()) {
    check_names_under(inspection, "");
  }
  inspect_fallback_fonts(inspection);
  std::vector<Request> playable;
  for (const Target& target : targets) {
    if (inspect_target(inspection, target)) playable.push_back({target});
  }
  std::map<std::string, std::set<double>> speeds;  // at which each playable target is rewound
  for (const Request& request : playable) speeds[request.target.path];
  for (const Request& rewind : inspection.rewinds) {
    const auto known = speeds.find(rewind.target.path);
    if (known != speeds.end() && known->second.insert(*rewind.rewind_speed).second)
      playable.push_back(rewind);
  }
  check_chains(inspection);
  if (options.targets.empty()) check_triggers(inspection);
  inspect_conditions(inspection);
  if (options.targets.empty()) inspect_whole_project(inspection);
  check_dubbing(inspection, targets);
  return playable;
}

std::vector<std::string> later_turns(const Inspection& first) {
  std::vector<std::string> names = list_locales(first.files), turns;
  std::ranges::copy(list_stems(first.files, "strings", ".json"), std::back_inserter(names));
  std::erase_if(names, is_pseudo);
  for (const std::string& name : names) {
    const auto is_it = [&](const std::string& other) { return is_same_language(name, other); };
    if (first.has_own_turn(name) && std::ranges::none_of(turns, is_it)) turns.push_back(name);
  }
  return turns;
}

std::string advice_for_language(const Inspection& inspection, const std::string& language) {
  std::set<std::string> known{inspection.project.language};
  for (const auto& names :
       {list_stems(inspection.files, "strings", ".json"), list_locales(inspection.files)})
    known.insert(names.begin(), names.end());
  // Between tags of two letters, one wrong letter is no likeness.
  std::vector<std::string> alike(known.begin(), known.end());
  std::erase_if(alike, [&](const std::string& name) {
    return language.size() == 2 && !std::ranges::is_permutation(language, to_lower(name));
  });
  const std::string meant = did_you_mean(language, alike);
  return meant.empty() ? fmt::format("; the project has {}", fmt::join(known, ", ")) : meant;
}

// A language without its file lacks every string, which the player's one error says well enough.
void explain_missing_language(const Inspection& inspection, Diagnostics& found) {
  const std::string language = language_tag(inspection.options.language);
  const std::string file = strings_file(language), lack = " is missing from " + file;
  const auto missing = std::ranges::find_if(found.errors, [&](const Error& error) {
    return error.file == file && error.code == ErrorCode::not_found;
  });
  if (missing == found.errors.end()) return;
  missing->message += advice_for_language(inspection, language);
  std::erase_if(found.warnings, [&](const Error& warning) {
    return warning.message.find(lack) != std::string::npos;
  });
}

}  // namespace

CheckReport check_project(const CheckOptions& options) {
  CheckOptions turn = options;
  // A file of one language's folder is checked in that language.
  if (turn.language.empty() && turn.targets.size() == 1)
    turn.language = locale_in(turn.targets[0].path);
  auto inspection = std::make_unique<Inspection>(turn, true);
  inspection->add({options.damage});
  CheckReport report{.playable = take_turn(*inspection)};
  for (const std::string& language : later_turns(*inspection)) {
    turn.language = language;
    inspection = std::make_unique<Inspection>(turn, true, inspection.get());
    std::vector<Request> playable = take_turn(*inspection);
    if (changes_pictures(*inspection))
      report.playable_in.emplace_back(language, std::move(playable));
  }
  if (options.targets.empty()) check_stand_ins(*inspection, options.language);
  report.findings = inspection->take_findings();
  if (!options.language.empty()) explain_missing_language(*inspection, report.findings);
  return report;
}

Diagnostics check_edited_scene(const Scene& scene, const std::string& file,
                               const FileSource& files) {
  Inspection inspection({.files = {std::shared_ptr<void>(), &files}}, false);  // not owned
  inspect_fallback_fonts(inspection);
  // Only the reader knows what makes a scene valid, and resolving trusts it.
  Diagnostics found;
  const auto valid = read_scene(write_scene(scene), file, found);
  inspection.add(found);
  if (valid) {
    inspect_scene(inspection, *valid, file);
    check_expressions(inspection, expressions_of(*valid->origin.json), file, {});
  }
  check_chains(inspection);
  return inspection.take_findings();
}

}  // namespace flipbook::core
