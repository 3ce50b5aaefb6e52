// flipbook.h: the game's own step types, and steps that it gives from code.
#include "player/api/c_boundary.hpp"

namespace flipbook::core {
namespace {

class CallbackStepType final : public OwnStepType {
 public:
  CallbackStepType(const flipbook_step_type& type, bool& in_callback)
      : type_(type), in_callback_(in_callback) {}

  bool start(const OwnStep& step) override {
    const bool over = type_.start && type_.start(type_.user, Call(*this, step));
    return over || (!type_.update && !step.running.step().duration);
  }
  bool update(const OwnStep& step) override {
    return type_.update && type_.update(type_.user, Call(*this, step));
  }
  void finish(const OwnStep& step) override {
    if (type_.finish) type_.finish(type_.user, Call(*this, step));
  }
  std::string save(const OwnStep& step) override {
    return type_.save ? text_of(type_.save(type_.user, Call(*this, step))) : "";
  }
  void restore(const OwnStep& step) override {
    if (!type_.restore) return static_cast<void>(start(step));
    type_.restore(type_.user, Call(*this, step), step.running.saved.c_str());
  }

 private:
  // The step as the game sees it. For as long as it lives, the player refuses to be changed.
  class Call {
   public:
    Call(CallbackStepType& type, const OwnStep& step) : in_callback_(type.in_callback_) {
      const Instruction& instruction = *step.running.instruction;
      type.names_.clear();
      type.values_.clear();
      for (const auto& [name, value] : instruction.fields) {
        type.names_.push_back(name.c_str());
        type.values_.push_back(value.c_str());
      }
      view_ = {sizeof view_,
               step.running.id,
               instruction.json.c_str(),
               type.names_.size(),
               type.names_.data(),
               type.values_.data(),
               step.running.elapsed.count(),
               instruction.step->duration.value_or(Time(-1)).count(),
               step.skipping,
               step.stopped};
      in_callback_ = true;
    }
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() { in_callback_ = false; }

    operator const flipbook_step*() const { return &view_; }

   private:
    bool& in_callback_;
    flipbook_step view_{};
  };

  flipbook_step_type type_;
  bool& in_callback_;
  std::vector<const char*> names_, values_;
};

}  // namespace
}  // namespace flipbook::core

using namespace flipbook::core;

flipbook_status flipbook_register_step(flipbook_player* player, const flipbook_step_type* type) {
  return guard(player, [&](Engine& engine) -> Status {
    const auto given = copy_in(type);
    const std::string name = given ? text_of(given->name) : "";
    if (name.empty()) return usage_error("a step type needs its size and a name");
    return engine.register_step(name,
                                std::make_shared<CallbackStepType>(*given, player->in_callback));
  });
}

flipbook_status flipbook_begin_cutscene(flipbook_player* player, const char* id, const char* json,
                                        flipbook_playback* out) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!id) return usage_error("the id cannot be null");
    const Target target{Target::Kind::cutscene_text, id, json ? json : "{}"};
    return give_id(engine.play({.target = target, .open_ended = true}), out);
  });
}

flipbook_status flipbook_run_step(flipbook_player* player, const char* json) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!json) return usage_error("the step cannot be null");
    return engine.run_step(json);
  });
}
