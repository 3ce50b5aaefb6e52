// Actors and marks that nobody supplies. A game may supply more, but then neither the preview nor a
// test could play the cutscene.
#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/locale.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

struct StageNames {
  std::set<std::string> actors, marks, spawned;

  void add(const Cutscene& cutscene) {
    for (const auto& entry : cutscene.actors) actors.insert(entry.first);
    for (const auto& entry : cutscene.marks) marks.insert(entry.first);
    for_each_step(cutscene, [&](const ScriptStep& step, const std::string&) {
      if (step.type == StepType::spawn) spawned.insert(step.actor);
    });
  }

  bool declares(const std::string& name, bool may_be_mark) const {
    return actors.contains(name) || (may_be_mark && marks.contains(name));
  }
  bool has(const std::string& name, bool may_be_mark) const {
    return declares(name, may_be_mark) || spawned.contains(name);
  }
};

// Whether one is there by the time that it is needed is for the paths to tell.
class StageRoll {
 public:
  StageRoll(Inspection& inspection, const Cutscene& cutscene, const std::string& file)
      : inspection_(inspection), file_(without_locale(file)) {
    own_.add(cutscene);
    counted_.insert(file_);
    for (const std::string& callee : survey_->all_callees(file_)) add(own_, callee);
  }

  void check(const std::string& name, const Place& place, bool may_be_mark) {
    if (name.empty() || own_.declares(name, may_be_mark)) return;
    const bool is_own = own_.has(name, may_be_mark);
    // A file that cannot be read may be the one that has it.
    if (lent().has(name, may_be_mark) || (!is_own && !is_whole_)) {
      borrows = true;
    } else if (!is_own) {
      report(name, place, may_be_mark);
    }
  }

  bool borrows = false;

 private:
  void add(StageNames& names, const std::string& file) {
    if (!counted_.insert(file).second) return;
    const auto cutscene = cutscene_in(inspection_, file);
    if (cutscene) names.add(*cutscene);
    is_whole_ = is_whole_ && cutscene;
  }

  // Those of its callers, and of their other callees. One that also plays alone gets none.
  const StageNames& lent() {
    if (lent_) return *lent_;
    lent_.emplace();
    if (survey_->started.contains(file_)) return *lent_;
    for (const std::string& caller : survey_->all_callers(file_)) {
      add(*lent_, caller);
      for (const std::string& callee : survey_->all_callees(caller)) add(*lent_, callee);
    }
    return *lent_;
  }

  void report(const std::string& name, const Place& place, bool may_be_mark) {
    std::optional<NameIndex>& index = may_be_mark ? spot_index_ : actor_index_;
    if (!index) {
      std::vector<std::string> known;
      for (const StageNames* names : std::array<const StageNames*, 2>{&own_, &lent()}) {
        known.insert(known.end(), names->actors.begin(), names->actors.end());
        known.insert(known.end(), names->spawned.begin(), names->spawned.end());
        if (may_be_mark) known.insert(known.end(), names->marks.begin(), names->marks.end());
      }
      index.emplace(known);
    }
    std::string advice = index->did_you_mean(name);
    if (advice.empty()) {
      advice = fmt::format(R"(; if the game supplies it, give it a stand-in under "{}")",
                           may_be_mark ? "marks" : "actors");
    }
    inspection_.error(place.fault(
        fmt::format(R"(unknown {} "{}"{})", may_be_mark ? "mark or actor" : "actor", name, advice),
        ErrorCode::not_found));
  }

  Inspection& inspection_;
  std::shared_ptr<const StorySurvey> survey_ = survey_story(inspection_.options);
  std::string file_;
  std::set<std::string> counted_;  // files
  StageNames own_;                 // with its callees'
  std::optional<StageNames> lent_;
  bool is_whole_ = true;
  std::optional<NameIndex> actor_index_, spot_index_;
};

}  // namespace

bool check_stage_names(Inspection& inspection, const Cutscene& cutscene, const std::string& file) {
  StageRoll roll(inspection, cutscene, file);
  const auto check_spot = [&](const Spot& spot, const Place& place) {
    roll.check(spot.name, place, /*may_be_mark=*/true);
  };
  for (const auto& [name, stand_in] : cutscene.actors) {
    if (stand_in.at) check_spot(*stand_in.at, {file, fmt::format("actors.{}.at", name)});
  }
  for_each_step(cutscene, [&](const ScriptStep& step, const std::string& path) {
    const Place place{file, path};
    const bool puts = step.type == StepType::place || step.type == StepType::spawn;
    if (step.type != StepType::spawn)
      roll.check(step.actor, place / "actor", /*may_be_mark=*/false);
    roll.check(step.follow, place / "follow", /*may_be_mark=*/false);
    if (step.to) check_spot(*step.to, place / (puts ? "at" : "to"));
    for (std::size_t i = 0; i < step.path.size(); ++i)
      check_spot(step.path[i], place / fmt::format("path[{}]", i));
  });
  return roll.borrows;
}

}  // namespace flipbook::core
