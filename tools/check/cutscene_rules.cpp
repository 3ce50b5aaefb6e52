// Cutscenes, with those that they call, and triggers that name what is not there.
#include <algorithm>

#include <fmt/core.h>

#include "formats/locale.hpp"
#include "formats/script/triggers.hpp"
#include "player/director/performance.hpp"
#include "player/engine/targets.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

void check_script_paths(Inspection& inspection, const Cutscene& cutscene, const std::string& file) {
  inspection.check_case(cutscene.backdrop, {file, "backdrop"});
  for (const auto& [name, stand_in] : cutscene.actors) {
    for (const auto& [animation, clip] : stand_in.clips) {
      inspection.check_case(clip_folder(clip),
                            {file, fmt::format("actors.{}.clips.{}", name, animation)});
    }
  }
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& path) {
    const Place place{file, path};
    inspection.check_case(step.portrait, place / "portrait");
    if (!step.voice.empty() && inspection.check_case(step.voice, place / "voice"))
      check_sound(inspection, step.voice);
    if (step.type == StepType::token) check_token(inspection, {step.token, place / "token"}, false);
    if (plays_scene(step.type)) check_script_id(inspection, step.name, "scene", place / "scene");
    if (step.type == StepType::call)
      check_script_id(inspection, step.name, "cutscene", place / "cutscene");
    if (step.type == StepType::say || step.type == StepType::choice)
      check_speaker(inspection, step, place);
    if (step.type == StepType::rewind_scene) inspection.rewinds.push_back(scene_request(step));
  });
}

// Whether the resolver's refusal of a call is told better elsewhere: by the callee's own errors, or
// at another call of the same ring.
bool is_told_elsewhere(Inspection& inspection, const Error& refusal) {
  if (!refusal.place.ends_with(".cutscene") || refusal.code == ErrorCode::limit) return false;
  if (refusal.message.find("call itself") == std::string::npos) return true;
  const auto survey = survey_story(inspection.options);
  const std::set<std::string> callers = survey->all_callers(refusal.file);
  for (const std::string& member : survey->all_callees(refusal.file)) {
    if (callers.contains(member)) return !inspection.met_on_paths.emplace(member, "ring").second;
  }
  return false;
}

// False when a call is refused.
bool check_script_assets(Inspection& inspection, const Cutscene& cutscene,
                         const std::string& file) {
  check_script_paths(inspection, cutscene, file);
  ScriptResolver resolver(inspection.resolve_context(), file);
  const auto script = resolver.resolve(cutscene, "", /*stand_ins=*/true);
  // The rule for strings says this for every language, and that for the cast makes it an error.
  std::erase_if(resolver.diagnostics.warnings, [](const Error& each) {
    return each.place.ends_with(".lid") || each.place.ends_with(".speakerLid") ||
           each.place.ends_with(".mood");
  });
  std::erase_if(resolver.diagnostics.errors, [&](const Error& each) {
    const bool is_callees =
        each.file != file && without_locale(each.file).starts_with("cutscenes/");
    return each.place.ends_with(".cutscene") ? is_told_elsewhere(inspection, each) : is_callees;
  });
  inspection.add(resolver.diagnostics);
  check_assets(inspection, script->timeline);
  return script->is_whole;
}

// All but its paths, once.
ScriptStanding& inspect_script(Inspection& inspection, const std::string& file) {
  const auto [entry, is_new] = inspection.scripts.try_emplace(file);
  ScriptStanding& standing = entry->second;
  if (!is_new || !file_exists(inspection.files, file)) return standing;  // which its call says
  Diagnostics found;
  const auto cutscene = read_cutscene(inspection.files, file, found);
  inspection.add(found);
  if (!cutscene) return standing;

  const std::size_t errors_before = inspection.error_count();
  standing.skippable = cutscene->skippable;
  standing.borrows_names = check_stage_names(inspection, *cutscene, file);
  const bool is_whole = check_script_assets(inspection, *cutscene, file);
  check_flow(inspection, *cutscene, file);
  standing.loads = is_whole && inspection.error_count() == errors_before;
  note_links(inspection, *cutscene, file);
  check_dialogue_glyphs(inspection, *cutscene, file);
  check_translations(inspection, texts_of(*cutscene->origin.json, file));
  standing.is_sound = standing.loads && inspection.error_count() == errors_before;
  return standing;
}

bool takes_flags_from_callers(const StorySurvey& survey, const std::string& file) {
  return survey.takes_flags_from_callers(file, survey.all_callees(file));
}

// A callee's paths come before its callers', so that a fault of its own is told as its own.
bool inspect_with_callees(Inspection& inspection, const StorySurvey& survey,
                          const std::string& file) {
  if (const auto known = inspection.scripts.find(file);
      known != inspection.scripts.end() && known->second.is_walked)
    return known->second.is_sound;
  std::multimap<std::size_t, std::string> by_reach;
  for (const std::string& callee : survey.all_callees(file))
    by_reach.emplace(survey.all_callees(callee).size(), callee);
  by_reach.emplace(SIZE_MAX, file);
  for (const auto& [reach, named] : by_reach) {
    const std::string own = inspection.locale.file(named);
    ScriptStanding& standing = inspect_script(inspection, own);
    if (std::exchange(standing.is_walked, true)) continue;
    bool tries_skips = standing.skippable;
    for (const std::string& callee : survey.all_callees(own)) {
      const ScriptStanding& its = inspect_script(inspection, inspection.locale.file(callee));
      standing.loads = standing.loads && its.loads;
      tries_skips = tries_skips && !its.skips_badly;
    }
    // After any error so far, every path would only fail at it again.
    const bool plays = standing.loads && !standing.borrows_names;
    const PathVerdict verdict =
        plays ? check_paths(inspection, own, {tries_skips, !takes_flags_from_callers(survey, own)})
              : PathVerdict{.passes = false};
    standing.is_sound = standing.is_sound && verdict.passes;
    standing.skips_badly = verdict.skips_badly;
  }
  return inspection.scripts[inspection.locale.file(file)].is_sound;
}

}  // namespace

std::shared_ptr<const Cutscene> cutscene_in(const Inspection& inspection, const std::string& file) {
  const auto read = inspection.files.once(file, [&] {
    Diagnostics ignored;
    return read_cutscene(inspection.files, inspection.locale.file(file), ignored);
  });
  return *read ? std::shared_ptr<const Cutscene>(read, &**read) : nullptr;
}

bool check_cutscene(Inspection& inspection, const std::string& file) {
  const auto survey = survey_story(inspection.options);
  const bool is_sound = inspect_with_callees(inspection, *survey, file);
  // What depends on its callers can be tried only through them.
  if (inspection.scripts[file].borrows_names || takes_flags_from_callers(*survey, file)) {
    for (const std::string& caller : survey->all_callers(file))
      inspect_with_callees(inspection, *survey, caller);
  }
  return is_sound;
}

void check_triggers(Inspection& inspection) {
  const std::string file = triggers_file;
  inspection.check_case(file, {file, ""});
  Diagnostics found;
  const auto triggers = read_triggers(inspection.files, found);
  inspection.add(found);
  if (!triggers || triggers->empty()) return;
  const auto json = read_json(inspection.files, file);
  const char* list = json && json->object() ? "triggers" : "";
  for (std::size_t i = 0; const Trigger& trigger : *triggers) {
    const Place place{file, fmt::format("{}[{}]", list, i++)};
    check_script_id(inspection, trigger.cutscene, "cutscene", place / "cutscene");
    check_paths(inspection, trigger, place);
  }
}

}  // namespace flipbook::core
