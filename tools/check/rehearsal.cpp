#include "tools/check/rehearsal.hpp"

namespace flipbook::core {
namespace {

// Someone who sits through a cutscene by a plan, and takes notes.
class Viewer {
 public:
  Viewer(SceneLoader& loader, const RehearsalPlan& plan) : director_(loader), plan_(plan) {
    director_.flags = plan.flags;
    director_.halt_at_repeat = true;
    director_.plays_one = true;
  }

  Rehearsal watch(const Target& cutscene) {
    director_.play({cutscene});
    director_.update({}, {});
    for (int turn = 0; take_notes(); ++turn) {
      const ScriptRunner& runner = director_.performing()->runner;
      if (turn == max_rehearsal_turns || runner.state().skipped_steps > max_skipped_steps)
        notes_.stop = Rehearsal::Stop::endless;
      if (notes_.stop != Rehearsal::Stop::ended) break;
      take_turn(runner);
    }
    if (director_.cutscene()) notes_.stage = director_.cutscene()->runner.state().stage;
    for (auto& [name, actor] : notes_.stage.actors) actor.animation_start = actor.emote_start = {};
    notes_.flags = director_.flags;
    if (const SoundSpec* music = director_.soundtrack.music()) notes_.music = music->src;
    return std::move(notes_);
  }

 private:
  // False once the cutscene has ended.
  bool take_notes() {
    for (const Event& event : std::exchange(director_.events, {})) {
      if (event.command && !event.command->cosmetic) notes_.tokens.push_back(event.command->text);
      if (event.kind == EventKind::chosen) notes_.answers.push_back(event.option);
      if (event.kind == EventKind::error) notes_.errors.push_back(event.error);
      if (event.kind == EventKind::end) notes_.reason = event.reason;
    }
    director_.soundtrack.commands.clear();
    return director_.performing() != nullptr;
  }

  void take_turn(const ScriptRunner& runner) {
    const bool skips = notes_.answers.size() >= plan_.skip_after.value_or(SIZE_MAX);
    // A skip during a scene would be that scene's alone.
    if (skips && !director_.playing() && !std::exchange(has_skipped_, true))
      return director_.skip();

    const bool is_asked = runner.dialogue() || runner.input_wait();
    const auto wait = director_.time_to_turning_point();
    if (wait && !(plan_.hasty && is_asked)) return director_.update(*wait, *wait);
    has_skipped_ = false;
    if (is_asked) return answer(runner.dialogue());
    if (director_.playing() && director_.playing()->holding()) return director_.skip();
    notes_.stop = Rehearsal::Stop::endless;
  }

  void answer(const RunningStep* open) {
    if (!open || open->step().type == StepType::say) return director_.advance();
    const ScriptStep& step = open->step();
    if (step.type == StepType::dialog) {
      const auto* label = step.skip_branch ? std::get_if<std::string>(&*step.skip_branch) : nullptr;
      return static_cast<void>(director_.finish_dialog(label ? *label : ""));
    }
    std::vector<int> offered;
    offered.reserve(open->offered.size());
    for (const std::uint32_t option : open->offered)
      offered.push_back(static_cast<int>(option) + 1);
    const std::size_t turn = notes_.answers.size();
    const int wanted = turn < plan_.answers.size() ? plan_.answers[turn]
                       : plan_.improvise ? plan_.improvise(open->instruction->place, offered)
                                         : 0;
    const auto found = std::ranges::find(offered, wanted);
    if (found != offered.end())
      return static_cast<void>(director_.choose(static_cast<int>(found - offered.begin()) + 1));
    notes_.stop = Rehearsal::Stop::asks;
    notes_.offered = std::move(offered);
    notes_.place = open->instruction->place;
  }

  Director director_;
  const RehearsalPlan& plan_;
  Rehearsal notes_;
  bool has_skipped_ = false;  // since the last answer
};

}  // namespace

Rehearser::Rehearser(std::shared_ptr<const FileSource> files, std::string language)
    : loader_(std::move(files), 1,
              {.language = std::move(language),
               .frames = FramePolicy::none,
               .offline = true,
               .stand_ins = true}) {}

std::shared_ptr<SceneLoad> Rehearser::load(const Request& request, bool open_now) {
  auto& load = loads_[{request.target.path, request.rewind_speed}];
  return load ? load : load = loader_.load(request, open_now);
}

Rehearsal Rehearser::rehearse(const Target& cutscene, const RehearsalPlan& plan) {
  return Viewer(*this, plan).watch(cutscene);
}

}  // namespace flipbook::core
