// Which triggers are due, and the journal of what has played.
#pragma once

#include "formats/script/triggers.hpp"
#include "player/cutscene/once.hpp"
#include "player/cutscene/stage.hpp"

namespace flipbook::core {

// It names triggers by what they say, not by their place, so a saved game outlives an edit.
struct TriggerState {
  struct Played {
    std::uint32_t times = 0;
    Time ended{};  // on `clock`
  };

  std::map<std::string, Played, std::less<>> journal;  // by cutscene
  OnceMemory once;
  Time clock{};
  std::string room;
  std::optional<Vec3> position;
  std::vector<std::string> due;    // in the order that they came due
  std::vector<std::string> spent;  // they have played, and their condition has held ever since
};

class TriggerBoard {
 public:
  // `list` is their place in the file, for errors.
  void set_triggers(std::vector<Trigger> triggers, std::string_view list = "");
  bool loaded() const { return loaded_; }

  void review(const Flags& flags);  // after any change to the flags or the journal
  void pass(Time time, const Flags& flags);
  void enter_room(std::string_view room, const Flags& flags);
  void move_to(Vec3 position, const Flags& flags);
  void raise(std::string_view event, const Flags& flags);

  std::optional<std::string> take_next();  // the id of the cutscene whose turn it is
  std::optional<Time> time_to_next_cooldown() const;

  void note_start(const std::string& cutscene);
  void note_end(const std::string& cutscene);
  void note_call(const std::string& callee);  // that has been played, within another
  std::uint32_t times_played(std::string_view cutscene) const;  // without a run that is under way
  // Takes back its start. Its triggers then rest until they come due afresh, or `wake` is called.
  void note_failure(const std::string& cutscene, const Flags& flags);
  void wake();  // the project may have been mended, or `state` replaced

  void forget(const std::optional<std::string>& cutscene, const Flags& flags);  // none for all

  TriggerState state;
  std::string under_way;      // the cutscene that has started and not ended
  std::vector<Error> faults;  // of each trigger's `when`, the first; the owner empties it

 private:
  struct Entry {
    Trigger trigger;
    std::string key, place;
    std::optional<bool> allowed;  // by its `when`, since the last review
    bool has_faulted = false;
  };

  void look(const Flags& flags);
  bool allows(Entry& entry, const Flags& flags);
  bool holds(const Trigger& trigger, const Flags& flags) const;  // its own condition
  bool is_in_room(const Trigger& trigger) const;
  std::optional<Time> wait_of(const Trigger& trigger) const;  // none when it may never play again

  std::vector<Entry> entries_;
  std::vector<std::string> resting_;  // not in `state`, so that a saved game tries them again
  bool loaded_ = false;
};

}  // namespace flipbook::core
