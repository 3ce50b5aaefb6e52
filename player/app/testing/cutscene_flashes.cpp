#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "player/app/testing/flash_watch.hpp"
#include "player/app/testing/flashes.hpp"

namespace flipbook::core {
namespace {

constexpr Time longest_playthrough = std::chrono::minutes(30);  // a loop may never repeat itself
constexpr std::size_t most_answers = 4;                         // to one step, or one an option

// Watches a cutscene as a patient player would, who takes option `way` (from 0) of each choice,
// and the next one whenever a choice comes round again.
class Playthrough {
 public:
  Playthrough(const RunOptions& options, std::size_t way) : run_(options, {}), way_(way) {}

  // Pictures before the one numbered `first` are not drawn.
  Result<std::vector<Flashing>> watch(Canvas& canvas, std::int64_t first) {
    if (!run_.start() || !director_.performing()) return std::vector<Flashing>();
    own_ = director_.performing()->id;
    FlashWatch flashes(canvas, run_.stage(), !director_.performing()->runner.script().backdrop,
                       first);
    for (Time busy_at{}; run_.elapsed() < longest_playthrough; ++picture_) {
      run_.advance_to(flash_sampling.start_of(picture_));
      if (runner() && run_.has_more()) busy_at = run_.elapsed();
      if (run_.elapsed() - busy_at >= flash_overrun) {
        if (!answer()) break;
        busy_at = run_.elapsed();
      }
      if (picture_ < first) continue;
      note_steps();
      if (Status taken = flashes.look(run_); !taken) return taken.error();
    }
    return flashes.found();
  }

  // The places of the steps that ran, in the order in which they first did.
  std::vector<std::string> steps_during(const Flashing& flashing) const {
    std::vector<std::string> places;
    for (const auto& [picture, step] : running_) {
      if (picture >= flashing.first && picture <= flashing.last &&
          std::ranges::find(places, step->place) == places.end())
        places.push_back(step->place);
    }
    return places;
  }

  std::size_t widest_choice = 1;
  std::optional<std::int64_t> first_choice;  // the picture at which it was answered

 private:
  const ScriptRunner* runner() const {
    const Performance* performance = director_.performing();
    return performance && performance->id == own_ ? &performance->runner : nullptr;
  }

  void note_steps() {
    if (!runner()) return;
    for (const RunningStep& each : runner()->state().running) {
      const StepType type = each.step().type;
      if (type != StepType::wait && type != StepType::timeline)
        running_.emplace_back(picture_, each.instruction);
    }
  }

  // False when no input would show anything new.
  bool answer() {
    if (!runner()) return false;
    const RunningStep* open = runner()->dialogue() ? runner()->dialogue() : runner()->input_wait();
    const Instruction* waiting = open ? open->instruction.get() : runner()->scene();
    const std::size_t options = open ? open->offered.size() : 0;
    const std::size_t before = answers_[waiting]++;
    if (!waiting || before >= std::max(most_answers, options)) return false;
    widest_choice = std::max(widest_choice, options);
    if (options > 0 && !first_choice) first_choice = picture_;
    run_.engine().direct([&](Director& director) {
      if (options == 0) return open ? director.advance() : director.skip();
      static_cast<void>(
          director.choose(static_cast<int>((way_ + before) % options) + 1));  // in range
    });
    return true;
  }

  Run run_;
  const Director& director_ = run_.engine().director();
  const std::size_t way_;
  PlaybackId own_ = 0;
  std::int64_t picture_ = 0;
  std::map<const Instruction*, std::size_t> answers_;
  std::vector<std::pair<std::int64_t, std::shared_ptr<const Instruction>>> running_;  // by picture
};

}  // namespace

std::vector<Error> find_cutscene_flashes(const CheckOptions& check, const Request& request,
                                         Canvas& canvas) {
  const RunOptions options = flash_run_options(check, request);
  std::vector<Error> findings;
  std::set<std::pair<FlashKind, std::string>> reported;  // with the place
  std::int64_t first = 0;
  for (std::size_t way = 0, ways = 1; way < ways; ++way) {
    check.progress("flashes in " + request.target.id(), std::int64_t(way), std::int64_t(ways));
    Playthrough playthrough(options, way);
    const auto found = playthrough.watch(canvas, first);
    if (!found) return {found.error()};
    for (const Flashing& flashing : *found) {
      const std::vector<std::string> steps = playthrough.steps_during(flashing);
      const std::string place = steps.empty() ? "steps" : steps[0];
      if (!reported.emplace(flashing.kind, place).second) continue;
      const std::string when = way > 0 ? fmt::format("after option {}, ", way + 1) : "";
      findings.push_back({ErrorCode::invalid, request.target.path, place,
                          when + flashing_sentence(flashing, steps)});
    }
    ways = std::max(ways, playthrough.widest_choice);
    // Until the first choice, every way shows the same.
    first = std::max<std::int64_t>(
        0, playthrough.first_choice.value_or(0) - flash_sampling.index_at(flash_overrun));
  }
  return findings;
}

}  // namespace flipbook::core
