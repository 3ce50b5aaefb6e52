// flipbook.h: a cutscene's world and stage, answers, triggers and snapshots.
#include <cmath>

#include "player/api/c_boundary.hpp"

namespace flipbook::core {
namespace {

Result<Vec3> world_point(flipbook_point at) {
  const auto fits = [](double value) { return std::abs(value) <= max_coordinate; };
  if (fits(at.x) && fits(at.y) && fits(at.z)) return Vec3{at.x, at.y, at.z};
  return usage_error("a position must be a number within 10,000,000 pixels of the origin");
}

flipbook_point plain_point(Vec3 at) {
  return {at.x, at.y, at.z};
}

bool is_name(const char* text) {
  return text != nullptr && *text != '\0';
}

}  // namespace

const flipbook_dialogue* StageView::set_dialogue(const RunningStep& open) {
  speech_ = open.speech;
  const Speech& speech = *speech_;
  const SpokenLine& line = open.instruction->line;
  options_.clear();
  for (const std::uint32_t option : open.offered)
    options_.push_back(speech.plain_options[option].c_str());
  dialogue_ = {sizeof dialogue_,
               line.speaker.c_str(),
               speech.plain_text.c_str(),
               speech.revealed(open.read).plain,
               line.role.portrait.c_str(),
               options_.size(),
               options_.data(),
               options_.empty() ? 0 : static_cast<std::int32_t>(open.cursor) + 1,
               line.role.cast.c_str(),
               line.role.mood.c_str(),
               packed_color(line.role)};
  return &dialogue_;
}

void StageView::set_stage(PlaybackId playback, const std::string& id, const StageState& stage,
                          Time now) {
  id_ = id;
  copies_.resize(stage.actors.size());
  actors_.resize(stage.actors.size());
  actor_pointers_.clear();
  for (const auto& entry : stage.actors) {
    const std::size_t i = actor_pointers_.size();
    const auto& [name, actor] = copies_[i] = entry;
    actors_[i] = {
        sizeof(flipbook_actor),  name.c_str(),
        plain_point(actor.at),   static_cast<flipbook_facing>(actor.facing),
        actor.animation.c_str(), 1 - actor.opacity,
        !actor.visible,          (now - actor.animation_start).count(),
        actor.emote.c_str(),     actor.emote.empty() ? 0 : (now - actor.emote_start).count(),
        actor.prefab.c_str()};
    actor_pointers_.push_back(&actors_[i]);
  }
  view_ = {.size = sizeof view_,
           .playback = playback,
           .id = id_.c_str(),
           .time = now.count(),
           .actor_count = actors_.size(),
           .actors = actor_pointers_.data(),
           .camera = plain_point(stage.camera.at),
           .zoom = stage.camera.zoom,
           .shake_x = stage.shake.x,
           .shake_y = stage.shake.y,
           .letterbox = stage.letterbox,
           .dialog = ""};
  set_rgba(view_.fade, stage.fade.color, stage.fade.amount);
  set_rgba(view_.flash, stage.flash.color, stage.flash.amount);
}

const flipbook_stage* StageView::set(const Event& unlock) {
  set_stage(unlock.playback, unlock.stage->id, unlock.stage->stage, unlock.time);
  view_.ended = true;
  return &view_;
}

const flipbook_stage* StageView::set(const Performance& performance, bool ended) {
  const ScriptRunner& runner = performance.runner;
  set_stage(performance.id, runner.script().timeline.id, runner.state().stage,
            runner.state().clock);
  view_.ended = ended;
  view_.awaits_advance = performance.awaits_advance();
  if (!performance.load) view_.fade[3] = 0;  // something has replaced its picture
  const RunningStep* open = runner.dialogue();
  line_ = open ? open->instruction : nullptr;
  if (open && open->step().type == StepType::dialog) {
    view_.dialog = open->step().name.c_str();
  } else if (open) {
    view_.dialogue = set_dialogue(*open);
  }
  return &view_;
}

}  // namespace flipbook::core

using namespace flipbook::core;

flipbook_status flipbook_set_actor(flipbook_player* player, const flipbook_actor* actor) {
  return guard(player, [&](Engine& engine) -> Status {
    const auto given = copy_in(actor);
    if (!given || !is_name(given->name)) return usage_error("an actor needs its size and a name");
    const auto at = world_point(given->at);
    if (!at) return at.error();
    if (given->facing < FLIPBOOK_FACING_DOWN || given->facing > FLIPBOOK_FACING_RIGHT)
      return usage_error("there is no such facing");
    if (!(given->transparency >= 0 && given->transparency <= 1))
      return usage_error("an actor's transparency must be from 0 to 1");
    ActorState* state = engine.actor_to_set(given->name);
    if (!state) return {};
    state->at = *at;
    state->facing = static_cast<Facing>(given->facing);
    state->animation = is_name(given->animation) ? given->animation : "idle";
    state->opacity = 1 - given->transparency;
    state->visible = !given->hidden;
    return {};
  });
}

flipbook_status flipbook_set_mark(flipbook_player* player, const char* name, flipbook_point at) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!is_name(name)) return usage_error("a mark needs a name");
    const auto point = world_point(at);
    if (!point) return point.error();
    engine.set_mark(name, *point);
    return {};
  });
}

flipbook_status flipbook_set_camera(flipbook_player* player, flipbook_point at, double zoom) {
  return guard(player, [&](Engine& engine) -> Status {
    const auto point = world_point(at);
    if (!point) return point.error();
    if (!(zoom >= min_zoom && zoom <= max_zoom))
      return usage_error("a zoom must be from 0.01 to 100");
    engine.set_camera({*point, zoom});
    return {};
  });
}

flipbook_status flipbook_clear_world(flipbook_player* player) {
  return guard(player, [](Engine& engine) { engine.world() = {}; });
}

const flipbook_stage* flipbook_get_stage(const flipbook_player* player) {
  return guard_query(player, [&]() -> const flipbook_stage* {
    const Director& director = player->engine.director();
    const Performance* performance =
        director.locked() ? director.performing() : director.cutscene();
    return performance ? player->stage.set(*performance, !director.performing()) : nullptr;
  });
}

flipbook_status flipbook_choose(flipbook_player* player, int32_t number) {
  return direct(player, [&](Director& director) { return director.choose(number); });
}

int32_t flipbook_option_at(const flipbook_player* player, double x, double y) {
  return player ? player->engine.option_at({x, y}) : 0;
}

flipbook_status flipbook_finish_dialog(flipbook_player* player, const char* label) {
  return direct(player, [&](Director& director) { return director.finish_dialog(text_of(label)); });
}

flipbook_status flipbook_load_triggers(flipbook_player* player) {
  return guard(player, [](Engine& engine) { return engine.load_triggers(); });
}

flipbook_status flipbook_report_room(flipbook_player* player, const char* room) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!room) return usage_error("a room's name cannot be null");
    return engine.tell_triggers([&](auto& board, auto& flags) { board.enter_room(room, flags); });
  });
}

flipbook_status flipbook_report_position(flipbook_player* player, flipbook_point at) {
  return guard(player, [&](Engine& engine) -> Status {
    const auto point = world_point(at);
    if (!point) return point.error();
    return engine.tell_triggers([&](auto& board, auto& flags) { board.move_to(*point, flags); });
  });
}

flipbook_status flipbook_report_event(flipbook_player* player, const char* name) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!is_name(name)) return usage_error("an event needs a name");
    return engine.tell_triggers([&](auto& board, auto& flags) { board.raise(name, flags); });
  });
}

uint32_t flipbook_times_played(const flipbook_player* player, const char* cutscene) {
  if (!player || !cutscene) return 0;
  const auto& journal = player->engine.director().triggers.state.journal;
  const auto found = journal.find(std::string_view(cutscene));
  return found == journal.end() ? 0 : found->second.times;
}

flipbook_status flipbook_forget_played(flipbook_player* player, const char* cutscene) {
  return direct(player, [&](Director& director) {
    director.triggers.forget(cutscene ? std::optional<std::string>(cutscene) : std::nullopt,
                             director.flags);
  });
}

flipbook_status flipbook_save(flipbook_player* player, const char** out) {
  if (out) *out = nullptr;
  return guard(player, [&](Engine& engine) -> Status {
    if (!out) return usage_error("saving needs a place for the result");
    auto saved = engine.save();
    if (!saved) return saved.error();
    *out = (player->snapshot = std::move(*saved)).c_str();
    return {};
  });
}

flipbook_status flipbook_restore(flipbook_player* player, const char* snapshot) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!snapshot) return usage_error("the snapshot cannot be null");
    return engine.restore(snapshot);
  });
}
