#include "player/cutscene/trigger_board.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

bool lists(const std::vector<std::string>& keys, const std::string& key) {
  return std::ranges::find(keys, key) != keys.end();
}

struct BoardFacts final : Facts {
  BoardFacts(const TriggerBoard& of, const Flags& with) : board(of), flags(with) {}

  const FlagValue* flag(std::string_view name) const override { return find_flag(flags, name); }
  std::uint32_t times_played(std::string_view id) const override { return board.times_played(id); }

  const TriggerBoard& board;
  const Flags& flags;
};

}  // namespace

void TriggerBoard::set_triggers(std::vector<Trigger> triggers, std::string_view list) {
  entries_.clear();
  wake();
  loaded_ = true;
  for (Trigger& trigger : triggers) {
    std::string key = fmt::format("{}/{}/{}/{}{}", trigger.cutscene, static_cast<int>(trigger.on),
                                  trigger.room, trigger.flag, trigger.name);
    for (const double side : trigger.zone) key += fmt::format("{},", side);
    if (!trigger.when.empty()) key += fmt::format("?{}", trigger.when.source);
    entries_.push_back(
        {std::move(trigger), std::move(key), fmt::format("{}[{}].when", list, entries_.size())});
  }
}

void TriggerBoard::wake() {
  resting_.clear();
  for (Entry& entry : entries_) entry.allowed.reset();
}

bool TriggerBoard::allows(Entry& entry, const Flags& flags) {
  if (entry.allowed) return *entry.allowed;
  const Result<bool> held = core::holds(entry.trigger.when, BoardFacts(*this, flags));
  if (!held && !std::exchange(entry.has_faulted, true)) {
    faults.push_back(
        {ErrorCode::invalid, triggers_file, entry.place, held.error().message, /*minor=*/true});
  }
  return entry.allowed.emplace(held && *held);
}

bool TriggerBoard::is_in_room(const Trigger& trigger) const {
  return trigger.room.empty() || trigger.room == state.room;
}

bool TriggerBoard::holds(const Trigger& trigger, const Flags& flags) const {
  if (!is_in_room(trigger)) return false;
  if (trigger.on == Trigger::On::flag_set) return is_set(flags, trigger.flag);
  if (trigger.on != Trigger::On::zone_enter) return true;
  const std::vector<double>& zone = trigger.zone;
  const std::optional<Vec3>& at = state.position;
  return at && at->x >= zone[0] && at->x < zone[0] + zone[2] && at->y >= zone[1] &&
         at->y < zone[1] + zone[3];
}

std::optional<Time> TriggerBoard::wait_of(const Trigger& trigger) const {
  const auto played = state.journal.find(trigger.cutscene);
  if (played == state.journal.end()) return Time::zero();
  if (!trigger.repeat) return std::nullopt;
  return std::max(played->second.ended + trigger.cooldown - state.clock, Time());
}

void TriggerBoard::review(const Flags& flags) {
  for (Entry& entry : entries_) entry.allowed.reset();
  look(flags);
}

void TriggerBoard::look(const Flags& flags) {
  for (Entry& entry : entries_) {
    const Trigger& trigger = entry.trigger;
    const std::string& key = entry.key;
    // A `when` is read only where it decides something, so that it has no fault before its time.
    const bool may_play =
        trigger.on == Trigger::On::event ? lists(state.due, key) : wait_of(trigger).has_value();
    if (!holds(trigger, flags) || (may_play && !allows(entry, flags))) {
      std::erase(state.due, key);
      std::erase(state.spent, key);
      std::erase(resting_, key);
    } else if (trigger.on != Trigger::On::event && wait_of(trigger) == Time::zero() &&
               (trigger.cooldown > Time::zero() || !lists(state.spent, key)) &&
               !lists(state.due, key) && !lists(resting_, key)) {
      state.due.push_back(key);
    }
  }
}

void TriggerBoard::pass(Time time, const Flags& flags) {
  state.clock += time;
  look(flags);
}

// A position in the room before says nothing about the zones of this one.
void TriggerBoard::enter_room(std::string_view room, const Flags& flags) {
  if (state.room != room) state.position.reset();
  state.room = room;
  look(flags);
}

void TriggerBoard::move_to(Vec3 position, const Flags& flags) {
  state.position = position;
  look(flags);
}

void TriggerBoard::raise(std::string_view event, const Flags& flags) {
  for (Entry& entry : entries_) {
    const Trigger& trigger = entry.trigger;
    if (trigger.on == Trigger::On::event && trigger.name == event && is_in_room(trigger) &&
        wait_of(trigger) == Time::zero() && !lists(state.due, entry.key) && allows(entry, flags)) {
      state.due.push_back(entry.key);
    }
  }
}

std::optional<std::string> TriggerBoard::take_next() {
  while (!entries_.empty() && !state.due.empty()) {
    const auto entry = std::ranges::find(entries_, state.due.front(), &Entry::key);
    state.due.erase(state.due.begin());
    // Its cutscene may have played while it waited.
    if (entry == entries_.end() || wait_of(entry->trigger) != Time::zero()) continue;
    if (!lists(state.spent, entry->key)) state.spent.push_back(entry->key);
    return entry->trigger.cutscene;
  }
  return std::nullopt;
}

std::optional<Time> TriggerBoard::time_to_next_cooldown() const {
  std::optional<Time> least;
  for (const Entry& entry : entries_) {
    const Time wait = wait_of(entry.trigger).value_or(Time());
    if (wait > Time::zero()) keep_least(least, wait);
  }
  return least;
}

void TriggerBoard::note_start(const std::string& cutscene) {
  note_call(cutscene);
  under_way = cutscene;
}

void TriggerBoard::note_call(const std::string& callee) {
  TriggerState::Played& played = state.journal[callee];
  played = {played.times + 1, state.clock};
}

std::uint32_t TriggerBoard::times_played(std::string_view cutscene) const {
  const auto played = state.journal.find(cutscene);
  const std::uint32_t times = played == state.journal.end() ? 0 : played->second.times;
  return times > 0 && cutscene == under_way ? times - 1 : times;
}

void TriggerBoard::note_end(const std::string& cutscene) {
  under_way.clear();
  if (const auto played = state.journal.find(cutscene); played != state.journal.end())
    played->second.ended = state.clock;
}

void TriggerBoard::note_failure(const std::string& cutscene, const Flags& flags) {
  const auto played = state.journal.find(cutscene);
  if (played != state.journal.end() && played->second.times-- <= 1) state.journal.erase(played);
  const auto is_its = [&](const std::string& key) { return key.starts_with(cutscene + '/'); };
  std::erase_if(state.due, is_its);
  std::erase_if(state.spent, is_its);
  for (const Entry& entry : entries_) {
    if (is_its(entry.key) && holds(entry.trigger, flags) && !lists(resting_, entry.key))
      resting_.push_back(entry.key);
  }
}

void TriggerBoard::forget(const std::optional<std::string>& cutscene, const Flags& flags) {
  if (cutscene) {
    state.journal.erase(*cutscene);
    state.once.erase(*cutscene);
  } else {
    state.journal.clear();
    state.once.clear();
  }
  const auto is_its = [&](const std::string& key) {
    return !cutscene || key.starts_with(*cutscene + '/');
  };
  std::erase_if(state.spent, is_its);
  std::erase_if(resting_, is_its);
  review(flags);
}

}  // namespace flipbook::core
