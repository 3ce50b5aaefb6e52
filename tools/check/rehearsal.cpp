#include "tools/check/rehearsal.hpp"

namespace flipbook::core {
namespace {

// Someone who sits through a cutscene by a plan, and takes notes.
class Spectator {
 public:
  Spectator(Engine& engine, const RehearsalPlan& plan) : engine_(engine), plan_(plan) {}

  Rehearsal watch(const Target& cutscene) {
    engine_.direct([&](Director& director) {
      begin_from(plan_.outset, director);
      if (plan_.transcript) plan_.transcript->follow(director);
      director.halt_at_repeat = director.plays_one = true;
      director.play({cutscene});
    });
    std::ignore = engine_.update({}, {});
    for (std::size_t turn = 0; take_notes(); ++turn) {
      const ScriptRunner& runner = director_.performing()->runner;
      if (turn == max_rehearsal_turns || runner.state().skipped_steps > max_skipped_steps ||
          (plan_.gives_up && plan_.gives_up(turn)))
        notes_.stop = Rehearsal::Stop::endless;
      if (notes_.stop != Rehearsal::Stop::ended) break;
      engine_.direct([&](Director& director) { take_turn(director, runner); });
    }
    if (director_.cutscene()) notes_.stage = director_.cutscene()->runner.state().stage;
    for (auto& [name, actor] : notes_.stage.actors) actor.animation_start = actor.emote_start = {};
    notes_.left = outset_left_by(director_);
    notes_.skip_came_round = plan_.transcript && plan_.transcript->skip_came_round;
    engine_.direct([](Director& director) { director.onlooker = nullptr; });
    if (const SoundSpec* music = director_.soundtrack.music()) notes_.music = music->src;
    return std::move(notes_);
  }

 private:
  // False once the cutscene has ended.
  bool take_notes() {
    while (const auto event = engine_.poll()) {
      if (event->command && !event->command->cosmetic)
        notes_.tokens.push_back(event->command->text);
      if (event->kind == EventKind::chosen) notes_.answers.push_back(event->option);
      if (event->kind == EventKind::error) notes_.errors.push_back(event->error);
      if (event->kind == EventKind::end) notes_.reason = event->reason;
    }
    return director_.performing() != nullptr;
  }

  void take_turn(Director& director, const ScriptRunner& runner) {
    const bool skips = notes_.answers.size() >= plan_.skip_after.value_or(SIZE_MAX);
    // A skip during a scene would be that scene's alone.
    if (skips && !director_.playing() && !std::exchange(has_skipped_, true)) return director.skip();

    const bool is_asked = runner.dialogue() || runner.input_wait();
    const auto wait = director_.time_to_turning_point();
    if (wait && !(plan_.hasty && is_asked)) return director.update(*wait, *wait);
    has_skipped_ = false;
    if (is_asked) return answer(director, runner.dialogue());
    if (director_.playing() && director_.playing()->holding()) return director.skip();
    if (director_.playing() && director_.playing()->endless()) return director.advance();
    notes_.stop = Rehearsal::Stop::endless;
  }

  void answer(Director& director, const RunningStep* open) {
    if (!open || open->step().type == StepType::say) return director.advance();
    const ScriptStep& step = open->step();
    if (step.type == StepType::dialog) {
      const auto* label = step.skip_branch ? std::get_if<std::string>(&*step.skip_branch) : nullptr;
      return static_cast<void>(director.finish_dialog(label ? *label : ""));
    }
    std::vector<int> offered;
    offered.reserve(open->offered.size());
    for (const std::uint32_t option : open->offered)
      offered.push_back(static_cast<int>(option) + 1);
    const std::size_t turn = notes_.answers.size();
    const std::string& file =
        director_.performing()->runner.script().scope_of(*open->instruction).file;
    const int wanted = turn < plan_.answers.size() ? plan_.answers[turn]
                       : plan_.improvise ? plan_.improvise(file, open->instruction->place, offered)
                                         : 0;
    const auto found = std::ranges::find(offered, wanted);
    if (found != offered.end())
      return static_cast<void>(director.choose(static_cast<int>(found - offered.begin()) + 1));
    notes_.stop = Rehearsal::Stop::asks;
    notes_.offered = std::move(offered);
    notes_.place = open->instruction->place;
  }

  Engine& engine_;
  const Director& director_ = engine_.director();
  const RehearsalPlan& plan_;
  Rehearsal notes_;
  bool has_skipped_ = false;  // since the last answer
};

}  // namespace

Rehearser::Rehearser(std::shared_ptr<const FileSource> files, std::string language)
    : engine_({std::move(files),
               {.language = std::move(language),
                .frames = FramePolicy::none,
                .offline = true,
                .stand_ins = true,
                .rehearses = true},
               Executor::no_threads}) {}

Rehearsal Rehearser::rehearse(const Target& cutscene, const RehearsalPlan& plan) {
  engine_.start_afresh();
  return Spectator(engine_, plan).watch(cutscene);
}

}  // namespace flipbook::core
