// flipbook.h: what a game reads from a player. Events, state, markers, flags and errors.
#include <cmath>

#include "player/api/c_boundary.hpp"
#include "player/timeline/evaluate.hpp"

namespace flipbook::core {

const flipbook_error* ErrorView::set(Error error) {
  error_ = std::move(error);
  text_ = describe(error_);
  view_ = {sizeof view_,         status_of(error_.code), error_.file.c_str(),
           error_.place.c_str(), error_.message.c_str(), text_.c_str()};
  return &view_;
}

namespace {

flipbook_flag* view_value(const flipbook_player& player, std::string_view its_name,
                          const FlagValue& value) {
  auto& [name, text, view] = player.flag;
  name = its_name;
  text = std::holds_alternative<std::string>(value) ? std::get<std::string>(value) : "";
  view = {sizeof view,
          name.c_str(),
          FLIPBOOK_FLAG_BOOLEAN + static_cast<int>(value.index()),
          value == FlagValue(true),
          std::holds_alternative<double>(value) ? std::get<double>(value) : 0,
          text.c_str()};
  return &view;
}

const flipbook_flag* view_flag(const flipbook_player& player, Flags::const_iterator entry) {
  if (entry == player.engine.director().flags.end()) return nullptr;
  return view_value(player, entry->first, entry->second);
}

std::optional<FlagValue> flag_value_of(const flipbook_flag& flag) {
  if (flag.type == FLIPBOOK_FLAG_BOOLEAN) return flag.boolean;
  if (flag.type == FLIPBOOK_FLAG_NUMBER && std::isfinite(flag.number)) return flag.number;
  if (flag.type == FLIPBOOK_FLAG_TEXT && flag.text) return std::string(flag.text);
  return std::nullopt;
}

}  // namespace
}  // namespace flipbook::core

using namespace flipbook::core;

const flipbook_error* flipbook_last_error(const flipbook_player* player) {
  return player ? player->last_error.get() : nullptr;
}

const flipbook_event* flipbook_poll(flipbook_player* player) {
  return guard_query(player, [&]() -> const flipbook_event* {
    auto next = player->in_callback ? std::nullopt : player->engine.poll();
    if (!next) return nullptr;
    auto& [event, error, args, names, options, stage, view] = player->event;
    event = std::move(*next);
    options.clear();
    for (const std::string& option : event.options) options.push_back(option.c_str());
    view = {.size = sizeof view,
            .kind = FLIPBOOK_EVENT_DUCK + static_cast<int>(event.kind),
            .playback = event.playback,
            .time = event.time.count(),
            .late = event.late.count(),
            .id = event.id.c_str(),
            .token = "",
            .verb = "",
            .skipped = event.skipped,
            .speaker = event.speaker.c_str(),
            .text = event.text.c_str(),
            .voice = event.voice.c_str(),
            .option_count = options.size(),
            .options = options.data(),
            .option = event.option,
            .actor = event.actor.c_str(),
            .prefab = event.prefab.c_str(),
            .stage = event.stage ? stage.set(event) : nullptr,
            .portrait = event.role.portrait.c_str(),
            .cast = event.role.cast.c_str(),
            .mood = event.role.mood.c_str(),
            .color = packed_color(event.role)};
    if (event.kind == EventKind::end)
      view.reason = FLIPBOOK_END_FINISHED + static_cast<int>(event.reason);
    if (event.kind == EventKind::error || event.kind == EventKind::warning)
      view.error = error.set(event.error);
    if (!event.command) return &view;

    const Token& token = event.command->token;
    args.clear();
    names.assign(token.args.size(), "");
    for (const std::string& arg : token.args) args.push_back(arg.c_str());
    for (const auto& [name, value] : token.named) {
      names.push_back(name.c_str());
      args.push_back(value.c_str());
    }
    view.token = event.command->text.c_str();
    view.verb = token.verb.c_str();
    view.arg_count = args.size();
    view.args = args.data();
    view.arg_names = names.data();
    return &view;
  });
}

const flipbook_state* flipbook_get_state(const flipbook_player* player) {
  return guard_query(player, [&]() -> const flipbook_state* {
    const Engine& engine = player->engine;
    const Director& director = engine.director();
    const Timeline* shown = director.shown_timeline();
    auto& [id, music, caption, view] = player->state;
    const Playback* scene = director.shown();
    caption = scene ? captions_at(scene->timeline(), scene->playhead(), &director.flags,
                                  scene->answers.shut)
                    : "";
    id = shown ? std::string_view(shown->id) : "";
    music = director.soundtrack.music() ? std::string_view(director.soundtrack.music()->src) : "";
    view = {.size = sizeof view,
            .phase = FLIPBOOK_PHASE_IDLE + static_cast<int>(engine.phase()),
            .playback = director.current(),
            .load_progress = engine.load_progress(),
            .id = id.c_str(),
            .paused = director.paused,
            .rewinding = director.playing() && director.playing()->rewinding(),
            .hint_visible = director.hint_visible(),
            .skip_progress = director.skip_progress(),
            .music = music.c_str(),
            .late_frames = engine.late_frames(),
            .frame_bytes = engine.resident_bytes().now(),
            .peak_frame_bytes = engine.resident_bytes().peak(),
            .locked = director.locked(),
            .buffering = engine.buffering(),
            .has_work = engine.has_work(),
            .skippable = director.skippable(),
            .has_captions = scene && scene->timeline().has_captions,
            .caption = caption.c_str(),
            .looping = director.looping()};
    if (shown) {
      view.time = (scene ? scene->time() : director.cutscene()->runner.state().clock).count();
      view.duration = shown->duration.count();
      view.stage_width = shown->stage.width;
      view.stage_height = shown->stage.height;
      const Lap loop = shown->loop.value_or(Lap());
      view.loop_from = loop.from.count();
      view.loop_to = loop.to.count();
    }
    return &view;
  });
}

const flipbook_marker* flipbook_marker_at(const flipbook_player* player, size_t index) {
  return guard_query(player, [&]() -> const flipbook_marker* {
    const Playback* shown = player->engine.director().shown();
    if (!shown) return nullptr;
    const auto& markers = shown->timeline().markers;
    const auto& cues = shown->timeline().cues;
    if (index >= markers.size() + cues.size()) return nullptr;
    const TimedCommand* cue = index < markers.size() ? nullptr : &cues[index - markers.size()];
    auto& [text, view] = player->marker;
    text = cue ? cue->command->text : markers[index].first;
    view = {sizeof view, (cue ? cue->time : markers[index].second).count(), text.c_str(),
            cue != nullptr};
    return &view;
  });
}

flipbook_status flipbook_set_flag(flipbook_player* player, const flipbook_flag* flag) {
  return guard_anywhere(player, [&](Engine& engine) -> Status {
    const auto given = copy_in(flag);
    const auto value = given && given->name && *given->name ? flag_value_of(*given) : std::nullopt;
    if (!value)
      return usage_error("a flag needs its size, a name, a type and a value of that type");
    engine.set_flag(given->name, value);
    return {};
  });
}

flipbook_status flipbook_clear_flag(flipbook_player* player, const char* name) {
  return guard_anywhere(player, [&](Engine& engine) -> Status {
    if (!name) return usage_error("a flag's name cannot be null");
    engine.set_flag(name, std::nullopt);
    return {};
  });
}

const flipbook_flag* flipbook_get_flag(const flipbook_player* player, const char* name) {
  return guard_query(player, [&] {
    return view_flag(*player, player->engine.director().flags.find(text_of(name)));
  });
}

flipbook_status flipbook_evaluate(flipbook_player* player, const char* expression,
                                  const flipbook_flag** out) {
  if (out) *out = nullptr;
  return guard_anywhere(player, [&](Engine& engine) -> Status {
    if (!expression || !out)
      return usage_error("evaluating needs an expression, and a place for the result");
    const auto parsed = parse_expression(expression);
    if (!parsed) return parsed.error();
    const auto value = value_of(*parsed, engine.director().facts());
    if (!value) return value.error();
    flipbook_flag* view = view_value(*player, "", *value);
    view->boolean = is_set(*value);
    *out = view;
    return {};
  });
}

const flipbook_flag* flipbook_next_flag(const flipbook_player* player, const char* name) {
  return guard_query(player, [&] {
    return view_flag(*player, player->engine.director().flags.upper_bound(text_of(name)));
  });
}
