// Plays a cutscene along each path through its flags and choices, once watching and once skipping.
// Scenes and triggers have paths too, through their conditions.
#include <algorithm>

#include <fmt/core.h>

#include "formats/locale.hpp"
#include "tools/check/dry_run.hpp"
#include "tools/check/path_explorer.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

std::string describe_actor(const ActorState& actor) {
  return fmt::format("at [{:g}, {:g}] in {}", actor.at.x, actor.at.y, actor.animation);
}

// The first thing that differs, as watching leaves it and as skipping does.
std::optional<std::string> difference_of(const Rehearsal& watched, const Rehearsal& skipped) {
  const auto versus = [](const std::string& what, const std::string& one,
                         const std::string& other) {
    return fmt::format("watching {} {}, and a skip {}", what, one, other);
  };
  if (watched.tokens != skipped.tokens) {
    const auto [one, other] = std::ranges::mismatch(watched.tokens, skipped.tokens);
    return versus("fires", one == watched.tokens.end() ? "nothing more" : *one + " next",
                  other == skipped.tokens.end() ? "nothing more" : *other);
  }
  for (const auto& [name, actor] : watched.stage.actors) {
    const auto other = skipped.stage.actors.find(name);
    if (other == skipped.stage.actors.end() ||
        describe_actor(actor) == describe_actor(other->second))
      continue;
    return versus(fmt::format(R"(leaves "{}")", name), describe_actor(actor),
                  describe_actor(other->second));
  }
  if (watched.music != skipped.music) return "they leave different music playing";
  if (watched.left.values != skipped.left.values) return "they leave different flags";
  if (watched.stage != skipped.stage) return "they leave the stage differently";
  return std::nullopt;
}

class PathWalk {
 public:
  PathWalk(Inspection& inspection, const std::string& file, PathScope scope, Rehearse rehearse)
      : inspection_(inspection),
        file_(file),
        scope_(scope),
        explorer_(std::move(rehearse), *survey_) {}

  // It stops at its first finding, which most other paths would repeat, unless the story goes on.
  PathVerdict run() {
    while (const auto path = explorer_.next()) {
      if (!judge(*path)) break;
    }
    return verdict_;
  }

 private:
  bool judge(const WatchedPath& path) {
    const PathStart& start = path.start;
    if (path.is_mistyped && !start.outset.values.empty()) return true;
    // Whether a counter that misses its end, or a divisor of 0, is the script's own fault.
    is_likely_ = scope_.trusts_flags && !start.is_far_fetched;
    for (const Error& fault : path.faults) {
      if (is_likely_) report(fault, start, path.rehearsal.answers);
    }
    if (const Error* failure = failure_in(path.rehearsal))
      return !fails(*failure, start, path.rehearsal);
    return path.rehearsal.stop != Rehearsal::Stop::ended || !scope_.tries_skips || judge_skip(path);
  }

  bool judge_skip(const WatchedPath& path) {
    const PathStart& start = path.start;
    const Rehearsal skipped = explorer_.replay(start, start.answers, /*skips=*/true);
    if (const Error* failure = failure_in(skipped)) return !fails(*failure, start, skipped);
    if (skipped.stop == Rehearsal::Stop::endless && is_likely_) {
      return warn(fmt::format("a skip gives up after {} steps, short of the end{}; {}",
                              max_skipped_steps, explorer_.describe(start, start.answers),
                              skipped.skip_came_round
                                  ? "does a skipBranch lead back to its own choice?"
                                  : fmt::format("the script runs more than {} steps, with those "
                                                "that it calls or repeats",
                                                max_skipped_steps)));
    }
    if (skipped.stop != Rehearsal::Stop::ended) return true;
    const Rehearsal watched = skipped.answers == path.rehearsal.answers
                                  ? path.rehearsal
                                  : explorer_.replay(start, skipped.answers, /*skips=*/false);
    const auto difference = difference_of(watched, skipped);
    return !difference ||
           warn(fmt::format("skipping and watching can disagree{}: {}; put a sync before the step "
                            "that depends on what runs in parallel",
                            explorer_.describe(start, skipped.answers), *difference));
  }

  // Faults in the scenes that it plays are for their own rules.
  const Error* failure_in(const Rehearsal& played) const {
    const auto own = std::ranges::find_if(played.errors, [&](const Error& error) {
      return !error.minor &&
             (error.file == file_ || without_locale(error.file).starts_with("cutscenes/"));
    });
    return own == played.errors.end() ? nullptr : &*own;
  }

  bool fails(const Error& failure, const PathStart& start, const Rehearsal& played) {
    if (!is_likely_ && failure.code != ErrorCode::not_found) return false;
    report(failure, start, played.answers);
    return true;
  }

  void report(Error finding, const PathStart& start, const std::vector<int>& answers) {
    verdict_.passes = false;
    if (!inspection_.met_on_paths.emplace(finding.file, finding.place).second) return;
    finding.message += explorer_.describe(start, answers);
    if (finding.file != file_) finding.message += fmt::format(", when {} plays it", file_);
    inspection_.error(std::move(finding));
  }

  bool warn(std::string message) {
    verdict_.skips_badly = true;
    inspection_.warning({ErrorCode::invalid, file_, "steps", std::move(message)});
    return false;
  }

  Inspection& inspection_;
  const std::string& file_;
  PathScope scope_;
  std::shared_ptr<const StorySurvey> survey_ = survey_story(inspection_.options);
  PathExplorer explorer_;
  PathVerdict verdict_;
  bool is_likely_ = true;  // the path in hand
};

void walk_dry_run(Inspection& inspection, const std::string& file, Rehearse dry_run) {
  if (dry_run) PathWalk(inspection, file, {.tries_skips = false}, std::move(dry_run)).run();
}

}  // namespace

PathVerdict check_paths(Inspection& inspection, const std::string& file, PathScope scope) {
  const auto rehearse = [&](const RehearsalPlan& plan) {
    return inspection.rehearser.rehearse({Target::Kind::cutscene, file}, plan);
  };
  return PathWalk(inspection, file, scope, rehearse).run();
}

void check_paths(Inspection& inspection, const Timeline& timeline) {
  std::set<std::string> nested;
  for (const auto& scene : timeline.nested) nested.emplace(without_locale(scene->file));
  // The paths of those that play it will try it, with what they set.
  if (survey_story(inspection.options)->takes_flags_from_callers(timeline.file, std::move(nested)))
    return;
  walk_dry_run(inspection, timeline.file, dry_run_of(timeline));
}

void check_paths(Inspection& inspection, const Trigger& trigger, const Place& place) {
  walk_dry_run(inspection, place.file, dry_run_of(trigger, place.path));
}

}  // namespace flipbook::core
