// A theatre for cutscenes, with two actors and a mark.
#pragma once

#include "tests/player/director/theatre.hpp"

namespace flipbook::test {

inline constexpr const char* usual_cast = R"("marks": {"gate": [700, 200]},
  "actors": {"a": {"at": [100, 200], "clips": {"idle": "c"}}, "b": {"at": [0, 0]}})";

inline std::string script_text(const std::string& steps, const std::string& fields = "") {
  return fmt::format(R"({{{}, {} "steps": [{}]}})", usual_cast, fields, steps);
}

struct Playhouse : Theatre {
  using Theatre::Theatre;

  void write(const std::string& steps, const std::string& fields = "") const {
    files->put("cutscenes/x.json", script_text(steps, fields));
  }
  // Plays time 0. `fields` end in a comma.
  void perform(const std::string& steps, const std::string& fields = "") {
    write(steps, fields);
    play("x");
    run(0ms);
  }

  void close_line() {
    if (!runner().awaits_advance()) advance();
    advance();
  }
  core::Status choose(int number) {
    return engine.direct([&](Director& director) { return director.choose(number); });
  }
  void select(int by) {
    engine.direct([&](Director& director) { director.move_selection(by); });
  }
  void fast_forward(int factor) {
    engine.direct([&](Director& director) { director.set_fast_forward(factor); });
  }

  const ScriptRunner& runner() const { return director().cutscene()->runner; }
  const StageState& stage() const { return runner().state().stage; }
  const ActorState& actor(const char* name = "a") const { return stage().actors.at(name); }
  Time clock() const { return runner().state().clock; }
  std::string first_error() {
    heard();
    const auto found = std::ranges::find(events, EventKind::error, &Event::kind);
    return found == events.end() ? "" : describe(found->error);
  }
};

}  // namespace flipbook::test
