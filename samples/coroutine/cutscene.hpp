// Cutscenes as C++20 coroutines. One awaits a step, and gets a choice's answer as a value.
#pragma once

#include <coroutine>
#include <exception>

#include <flipbook/flipbook.hpp>

struct Step {
  std::string json;  // as in a cutscene's file
};

class Cutscene {
 public:
  struct promise_type {
    struct Answer : std::suspend_always {
      const int& option;
      int await_resume() const { return option; }
    };

    Cutscene get_return_object() { return Cutscene(Handle::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void unhandled_exception() { std::terminate(); }
    void return_void() { next = {R"({"type": "end"})"}; }
    Answer await_transform(Step step) {
      next = std::move(step);
      option = 0;
      return {{}, option};
    }

    Step next;
    int option = 0;  // that was chosen, from 1
  };

  Cutscene(const Cutscene&) = delete;
  Cutscene& operator=(const Cutscene&) = delete;
  ~Cutscene() { coroutine_.destroy(); }

  // `setting` is a cutscene's JSON without steps: its marks, speeds and stand-ins.
  void begin(flipbook::Player& player, const std::string& id, const std::string& setting) {
    playback_ = player.begin_cutscene(id, setting).playback;
  }

  // Give it every event. During a skip, each step is over as soon as it is given, so the coroutine
  // runs to its end within one round of polling.
  flipbook::Status act_on(const flipbook::Event& event, flipbook::Player& player) {
    if (event.playback != playback_) return {};
    if (event.kind == flipbook::EventKind::chosen) coroutine_.promise().option = event.option;
    if (event.kind != flipbook::EventKind::ready) return {};
    coroutine_.resume();
    flipbook::Status status = player.run_step(coroutine_.promise().next.json);
    if (!status) player.stop();
    return status;
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Cutscene(Handle coroutine) : coroutine_(coroutine) {}

  Handle coroutine_;
  flipbook::Playback playback_ = 0;
};
