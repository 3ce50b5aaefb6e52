// Which triggers are due, and the journal of what has played.
#pragma once

#include "formats/script/triggers.hpp"
#include "player/cutscene/stage.hpp"

namespace flipbook::core {

// It names triggers by what they say, not by their place, so a saved game outlives an edit.
struct TriggerState {
  struct Played {
    std::uint32_t times = 0;
    Time ended{};  // on `clock`
  };

  std::map<std::string, Played, std::less<>> journal;  // by cutscene
  Time clock{};
  std::string room;
  std::optional<Vec3> position;
  std::vector<std::string> due;    // in the order that they came due
  std::vector<std::string> spent;  // they have played, and their condition has held ever since
};

class TriggerBoard {
 public:
  void set_triggers(std::vector<Trigger> triggers);
  bool loaded() const { return loaded_; }

  void review(const Flags& flags);  // after any change to the flags
  void pass(Time time, const Flags& flags);
  void enter_room(std::string_view room, const Flags& flags);
  void move_to(Vec3 position, const Flags& flags);
  void raise(std::string_view event);

  std::optional<std::string> take_next();  // the id of the cutscene whose turn it is
  std::optional<Time> time_to_next_cooldown() const;

  void note_start(const std::string& cutscene);
  void note_end(const std::string& cutscene);
  // Takes back its start. Its triggers then rest until they come due afresh, or `wake` is called.
  void note_failure(const std::string& cutscene, const Flags& flags);
  void wake() { resting_.clear(); }  // the project may have been mended

  void forget(const std::optional<std::string>& cutscene, const Flags& flags);  // none for all

  TriggerState state;

 private:
  struct Entry {
    Trigger trigger;
    std::string key;
  };

  bool holds(const Trigger& trigger, const Flags& flags) const;
  bool is_in_room(const Trigger& trigger) const;
  std::optional<Time> wait_of(const Trigger& trigger) const;  // none when it may never play again

  std::vector<Entry> entries_;
  std::vector<std::string> resting_;  // not in `state`, so that a saved game tries them again
  bool loaded_ = false;
};

}  // namespace flipbook::core
