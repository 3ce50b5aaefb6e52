// Cutscenes and triggers that name what is not there.

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/script/triggers.hpp"
#include "player/director/performance.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

// A game may supply more, but then neither the preview nor a test could play the cutscene.
class Cast {
 public:
  Cast(Inspection& inspection, const Cutscene& cutscene) : inspection_(inspection) {
    for (const auto& entry : cutscene.actors) actors_.insert(entry.first);
    for (const auto& entry : cutscene.marks) marks_.insert(entry.first);
    for_each_step(cutscene, [&](const ScriptStep& step, const std::string&) {
      if (step.type == StepType::spawn) actors_.insert(step.actor);
    });
    std::vector<std::string> names(actors_.begin(), actors_.end());
    actor_index_ = NameIndex(names);
    names.insert(names.end(), marks_.begin(), marks_.end());
    spot_index_ = NameIndex(names);
  }

  void check_actor(const std::string& name, const Place& place) {
    if (!name.empty() && !actors_.contains(name)) report(name, place, /*may_be_mark=*/false);
  }

  void check_spot(const Spot& spot, const Place& place) {
    if (!spot.name.empty() && !marks_.contains(spot.name) && !actors_.contains(spot.name))
      report(spot.name, place, /*may_be_mark=*/true);
  }

 private:
  void report(const std::string& name, const Place& place, bool may_be_mark) {
    std::string advice = (may_be_mark ? spot_index_ : actor_index_).did_you_mean(name);
    if (advice.empty()) {
      advice = fmt::format(R"(; if the game supplies it, give it a stand-in under "{}")",
                           may_be_mark ? "marks" : "actors");
    }
    inspection_.error(place.fault(
        fmt::format(R"(unknown {} "{}"{})", may_be_mark ? "mark or actor" : "actor", name, advice),
        ErrorCode::not_found));
  }

  Inspection& inspection_;
  std::set<std::string> actors_, marks_;
  NameIndex actor_index_, spot_index_;
};

void check_names(Inspection& inspection, const Cutscene& cutscene, const std::string& file) {
  Cast cast(inspection, cutscene);
  for (const auto& [name, stand_in] : cutscene.actors) {
    if (stand_in.at) cast.check_spot(*stand_in.at, {file, fmt::format("actors.{}.at", name)});
  }
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& path) {
    const Place place{file, path};
    const bool puts = step.type == StepType::place || step.type == StepType::spawn;
    cast.check_actor(step.actor, place / "actor");
    cast.check_actor(step.follow, place / "follow");
    if (step.to) cast.check_spot(*step.to, place / (puts ? "at" : "to"));
    for (std::size_t i = 0; i < step.path.size(); ++i)
      cast.check_spot(step.path[i], place / fmt::format("path[{}]", i));
  });
}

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
    if (step.type == StepType::rewind_scene) inspection.rewinds.push_back(scene_request(step));
  });
}

void check_script_assets(Inspection& inspection, const Cutscene& cutscene,
                         const std::string& file) {
  check_script_paths(inspection, cutscene, file);
  ScriptResolver resolver(inspection.resolve_context(), file);
  const auto script = resolver.resolve(cutscene, "", /*stand_ins=*/true);
  // The rule for strings says this for every language.
  std::erase_if(resolver.diagnostics.warnings, [](const Error& each) {
    return each.place.ends_with(".lid") || each.place.ends_with(".speakerLid");
  });
  inspection.add(resolver.diagnostics);
  check_assets(inspection, script->timeline);
}

}  // namespace

bool check_cutscene(Inspection& inspection, const std::string& file) {
  Diagnostics found;
  const auto cutscene = read_cutscene(inspection.files, file, found);
  inspection.add(found);
  if (!cutscene) return false;

  const std::size_t errors_before = inspection.error_count();
  check_names(inspection, *cutscene, file);
  check_script_assets(inspection, *cutscene, file);
  check_flow(inspection, *cutscene, file);
  // After any of those errors, every path would only fail at it again.
  if (inspection.error_count() == errors_before) check_paths(inspection, *cutscene, file);
  note_links(inspection, *cutscene, file);
  check_dialogue_glyphs(inspection, *cutscene, file);
  check_translations(inspection, texts_of(*cutscene->origin.json, file));
  return inspection.error_count() == errors_before;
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
    check_script_id(inspection, trigger.cutscene, "cutscene",
                    {file, fmt::format("{}[{}].cutscene", list, i++)});
  }
}

}  // namespace flipbook::core
