// A target played under scripted input, which is what every offscreen command does.
#pragma once

#include <functional>
#include <set>

#include "player/engine/engine.hpp"
#include "tools/common/units/units.hpp"
#include "tools/render/chain_watch.hpp"

namespace flipbook::core {

// --input "2s:skip,3s:advance"
struct ScriptedInput {
  enum class Kind { skip, press, release, advance, choose, seek, stop };

  TypedTime at;  // elapsed
  Kind kind = Kind::skip;
  TypedTime seek_to;
  int choice = 0;  // from 1
};

// Errors carry only a message.
Result<std::vector<ScriptedInput>> parse_inputs(std::string_view text);

struct RunOptions {
  std::shared_ptr<const FileSource> files;
  std::string target;
  std::string language;
  std::optional<std::uint64_t> memory_budget;
  std::optional<double> rewind_speed;
  Flags flags;
  std::optional<std::vector<ScriptedInput>> inputs;  // without any, the skip hint stays hidden
  std::optional<TypedTime> until;
  std::optional<FrameRate> rate;  // else the target's own
  Draft draft;
  std::optional<Flags> assumed;      // in place of reading a scene's conditions; see Screen
  std::optional<Time> auto_advance;  // its delay
};

struct RunMode {
  FramePolicy frames = FramePolicy::preload;
  bool sound = false;    // mix it offline
  bool live = false;     // load and stream as in a game, without waiting
  bool runs_on = false;  // through a chain of scenes that comes round again, as --until does
};

class Run {
 public:
  // `on_event` sees each event as it comes.
  Run(const RunOptions& options, RunMode mode, std::function<void(const Event&)> on_event = {});

  // Loads the target and plays time 0. False when it failed to load.
  bool start();

  // Applies each input at its own time, after what is due then.
  void advance_to(Time elapsed);
  void give(ScriptedInput input);  // one more, now

  // Goes on by at most `most`. False, without moving, once there is nothing more to wait for: at
  // `until` if that is set; else at the end, in a hold or a wait that no input will end, or where a
  // scene's loop or a chain of scenes comes round again.
  bool advance(Time most = Time::max());
  bool has_more() const { return time_to_decision() > Time::zero(); }

  Time elapsed() const { return elapsed_; }
  FrameRate rate() const { return rate_; }
  Size stage() const { return stage_; }  // of the cutscene, else of the last scene shown
  Engine& engine() { return engine_; }
  void pull_audio(std::span<float> mix) { std::ignore = engine_.pull_audio(mix); }  // with `sound`

  // Once advance() has said false: warns if it still waits for an input, or some came too late, or
  // it has given up on a loop that counts.
  void explain_stop();

  // The errors and warnings among the events so far, each once.
  const Diagnostics& diagnostics();

 private:
  Time time_to_decision() const;
  void apply_due_inputs();
  void choose(Director& director, int number);
  void take_events();
  std::optional<Time> next_input() const;

  const RunOptions& options_;
  ChainWatch chain_;  // which the engine points to
  Engine engine_;
  std::function<void(const Event&)> on_event_;
  std::vector<ScriptedInput> inputs_;  // those to come, the next one last
  FrameRate rate_{30, 1};
  Size stage_;
  Time elapsed_{};
  Diagnostics diagnostics_;
  std::set<std::string> seen_;
};

// Where advance() would stop. It decodes nothing.
Time length_of_run(const RunOptions& options, std::vector<Error>* why_it_stops = nullptr);

// Gives one line of JSON for each event, then one for the final state. They are the same for any
// `step`. Warnings are not among them, only in the result.
Diagnostics trace(const RunOptions& options, std::optional<TypedTime> step,
                  const std::function<void(const std::string& line)>& print);

}  // namespace flipbook::core
