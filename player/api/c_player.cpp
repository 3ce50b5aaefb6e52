// flipbook.h: making a player, playing and settings.
#include <array>

#include "formats/base/edition.hpp"
#include "formats/base/paths.hpp"
#include "player/api/c_boundary.hpp"
#include "player/engine/project_files.hpp"

namespace flipbook::core {
namespace {

class CallbackSource final : public FileSource {
 public:
  explicit CallbackSource(const flipbook_files& files) : files_(files) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    const std::int64_t bytes = files_.file_size(files_.user, path.c_str());
    if (bytes < 0) return Error{ErrorCode::not_found, path, "", "no such file"};
    return static_cast<std::uint64_t>(bytes);
  }

  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    if (into.empty() || files_.read(files_.user, path.c_str(), offset, into.data(), into.size()))
      return {};
    return Error{ErrorCode::io, path, "", "cannot read it"};
  }

  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> names;
    const auto add = [](void* into, const char* name) {
      if (name) static_cast<std::vector<std::string>*>(into)->emplace_back(name);
    };
    files_.list(files_.user, folder.c_str(), add, &names);
    return names;
  }

  bool has_arrived(const std::string& path, FilePart part) const override {
    return !files_.has_arrived ||
           files_.has_arrived(files_.user, path.c_str(), part.offset, part.count, part.keep);
  }

 private:
  flipbook_files files_;
};

// It leaves `out.files` null when the options are wrong.
void choose_files(const flipbook_options& options, EngineOptions& out) {
  const std::string root = text_of(options.root);
  if (!options.files) {
    if (!plays_only_packs) out.files = files_at(root);
    return;
  }
  const auto files = copy_in(options.files);
  if (!files || !files->file_size || !files->read || !files->list) return;
  std::shared_ptr<const FileSource> served = std::make_shared<CallbackSource>(*files);
  if (files->has_arrived) {
    if (options.threads != Executor::no_threads || options.offline ||
        !root.ends_with(pack_extension))
      return;
    served = out.remote = std::make_shared<RemoteFiles>(served);
  }
  // A `root` that is set beside `files` may be a place on disk, which they must not be asked for.
  const auto inside = project_path("", root);
  out.files = out.remote ? open_pack(served, root)
                         : open_root(served,
                                     inside                           ? *inside
                                     : root.ends_with(pack_extension) ? root
                                                                      : "",
                                     served);
  out.font_files = served;
}

std::optional<std::uint64_t> budget_of(std::uint64_t bytes) {
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

std::optional<EngineOptions> engine_options(const flipbook_options& options) {
  EngineOptions out{nullptr,
                    {.language = text_of(options.language),
                     .memory_budget = budget_of(options.memory_budget),
                     .offline = options.offline,
                     .stand_ins = options.stand_ins},
                    options.threads};
  choose_files(options, out);
  if (options.sample_rate != 0) out.sample_rate = options.sample_rate;
  if (options.audio == FLIPBOOK_AUDIO_DEVICE) out.audio = AudioOutput::Mode::device;
  if (options.audio == FLIPBOOK_AUDIO_PULL) {
    out.audio = options.offline ? AudioOutput::Mode::offline : AudioOutput::Mode::pull;
  }
  const bool valid = out.files && (out.audio || options.audio == FLIPBOOK_AUDIO_OFF) &&
                     out.threads >= Executor::no_threads && out.threads <= 256 &&
                     out.sample_rate >= 8000 && out.sample_rate <= 384'000;
  return valid ? std::optional(std::move(out)) : std::nullopt;
}

Status play_target(Engine& engine, Result<Target> target, const flipbook_play_options* given,
                   flipbook_playback* out) {
  const auto options = copy_in(given);
  if (!options) return usage_error("the options' size is not set");
  if (!target) return target.error();
  Request request{std::move(*target)};
  if (options->from != 0) request.from = Time(options->from);
  if (options->rewind_speed != 0) request.rewind_speed = options->rewind_speed;
  return give_id(engine.play(std::move(request)), out);
}

void take_color(std::uint32_t rgba, Color& into) {
  const auto byte = [&](int shift) { return static_cast<std::uint8_t>(rgba >> shift); };
  if (rgba != 0) into = {byte(24), byte(16), byte(8), byte(0)};
}

Result<std::string> font_path(const char* given) {
  if (!given || !*given) return std::string();
  auto path = project_path("", given);
  return path ? path : usage_error(path.error().message);
}

Target text_target(std::string_view id, const char* json) {
  constexpr std::string_view prefix = "cutscene:";
  if (!id.starts_with(prefix)) return {Target::Kind::scene_text, std::string(id), json};
  return {Target::Kind::cutscene_text, std::string(id.substr(prefix.size())), json};
}

void take_action(Director& director, flipbook_action action) {
  if (action == FLIPBOOK_ACTION_ADVANCE) return director.advance();
  if (action == FLIPBOOK_ACTION_SKIP) return director.skip();
  if (action == FLIPBOOK_ACTION_UP) return director.move_selection(-1);
  if (action == FLIPBOOK_ACTION_DOWN) return director.move_selection(1);
  director.hold_skip(action == FLIPBOOK_ACTION_SKIP_PRESS);
}

}  // namespace
}  // namespace flipbook::core

using namespace flipbook::core;

const char* flipbook_version(void) {
  return FLIPBOOK_VERSION;
}

const char* flipbook_status_text(flipbook_status status) {
  constexpr std::array texts{"no error",
                             "not found",
                             "a file cannot be read",
                             "a file or shader is not valid",
                             "this is not supported here",
                             "past a limit, or out of memory",
                             "a null or wrong argument, or a call out of order",
                             "cancelled",
                             "a file has yet to arrive"};
  return status >= 0 && status < std::ssize(texts) ? texts[status] : "an unknown status";
}

flipbook_status flipbook_create(const flipbook_options* options, flipbook_player** out) {
  if (out == nullptr) return FLIPBOOK_ERROR_USAGE;
  *out = nullptr;
  try {
    const auto given = copy_in(options);
    auto valid = given ? engine_options(*given) : std::nullopt;
    if (!valid) return FLIPBOOK_ERROR_USAGE;
    *out = new flipbook_player(std::move(*valid));
    return FLIPBOOK_OK;
  } catch (const std::exception&) {
    return FLIPBOOK_ERROR_LIMIT;
  }
}

flipbook_status flipbook_open_root(flipbook_player* player) {
  return guard(player, [&](Engine& engine) { return engine.open_root(); });
}

void flipbook_destroy(flipbook_player* player) {
  delete player;
}

flipbook_status flipbook_play(flipbook_player* player, const char* target,
                              const flipbook_play_options* options, flipbook_playback* out) {
  return guard(player, [&](Engine& engine) {
    return play_target(engine, engine.find(text_of(target)), options, out);
  });
}

flipbook_status flipbook_play_json(flipbook_player* player, const char* id, const char* json,
                                   const flipbook_play_options* options, flipbook_playback* out) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!id || !json) return usage_error("the id and the text cannot be null");
    return play_target(engine, text_target(id, json), options, out);
  });
}

flipbook_status flipbook_fire(flipbook_player* player, const char* token) {
  return guard(player, [&](Engine& engine) { return engine.fire(text_of(token)); });
}

flipbook_status flipbook_update(flipbook_player* player, flipbook_time step) {
  return flipbook_update_unscaled(player, step, step);
}

flipbook_status flipbook_update_unscaled(flipbook_player* player, flipbook_time step,
                                         flipbook_time unscaled) {
  return guard(player, [&](Engine& engine) { return engine.update(Time(step), Time(unscaled)); });
}

flipbook_status flipbook_stop(flipbook_player* player) {
  return direct(player, [](Director& director) { director.stop(); });
}

flipbook_status flipbook_set_paused(flipbook_player* player, bool paused) {
  return direct(player, [&](Director& director) { director.paused = paused; });
}

flipbook_status flipbook_set_fast_forward(flipbook_player* player, int32_t factor) {
  return guard(player, [&](Engine& engine) { return engine.set_fast_forward(factor); });
}

flipbook_status flipbook_seek(flipbook_player* player, flipbook_time time) {
  return guard(player, [&](Engine& engine) { return engine.seek(Time(time)); });
}

flipbook_status flipbook_step_frames(flipbook_player* player, int32_t count) {
  return guard(player, [&](Engine& engine) { return engine.step_frames(count); });
}

flipbook_status flipbook_replay(flipbook_player* player, flipbook_time time) {
  return guard(player, [&](Engine& engine) { return engine.replay(Time(time)); });
}

flipbook_status flipbook_reload(flipbook_player* player, const char* const* changed, size_t count) {
  return guard(player, [&](Engine& engine) -> Status {
    if (!changed && count > 0) return usage_error("the list of changed paths cannot be null");
    // What names no one file, such as "" or ".", stands for all of them.
    std::vector<std::string> paths(count);
    for (std::size_t i = 0; i < count; ++i) {
      if (const auto clean = project_path("", text_of(changed[i]))) paths[i] = *clean;
    }
    engine.reload(paths);
    return {};
  });
}

flipbook_status flipbook_input(flipbook_player* player, flipbook_action action) {
  return guard(player, [&](Engine& engine) -> Status {
    if (action < FLIPBOOK_ACTION_ADVANCE || action > FLIPBOOK_ACTION_DOWN)
      return usage_error("there is no such action");
    engine.direct([&](Director& director) { take_action(director, action); });
    return {};
  });
}

flipbook_status flipbook_set_language(flipbook_player* player, const char* language) {
  return guard(player, [&](Engine& engine) { engine.set_language(text_of(language)); });
}

flipbook_status flipbook_set_captions(flipbook_player* player, bool shown) {
  return guard(player, [&](Engine& engine) { engine.captions = shown; });
}

flipbook_status flipbook_set_reduced_flashing(flipbook_player* player, bool reduced) {
  return guard(player, [&](Engine& engine) { engine.reduced_flashing = reduced; });
}

flipbook_status flipbook_set_memory_budget(flipbook_player* player, uint64_t bytes) {
  return guard(player, [&](Engine& engine) { engine.set_memory_budget(budget_of(bytes)); });
}

flipbook_status flipbook_set_skip_style(flipbook_player* player, const flipbook_skip_style* style) {
  return guard(player, [&](Engine& engine) -> Status {
    const auto given = copy_in(style);
    if (!given) return usage_error("the style's size is not set");
    const auto within = [](double value, double most) { return value >= 0 && value <= most; };
    if (!within(given->scale, 16) || !within(given->right, 1) || !within(given->bottom, 1))
      return usage_error("the skip style's scale must be from 0 to 16, and its corner from 0 to 1");
    const auto font = font_path(given->font);
    if (!font) return font.error();
    SkipStyle look{!given->hide_hint, !given->hide_bar, text_of(given->hint), *font};
    take_color(given->hint_color, look.hint_color);
    take_color(given->bar_color, look.bar_color);
    take_color(given->track_color, look.track_color);
    if (given->scale != 0) look.scale = given->scale;
    if (given->right != 0) look.corner.x = given->right;
    if (given->bottom != 0) look.corner.y = given->bottom;
    engine.set_skip_style(std::move(look));
    return {};
  });
}

flipbook_status flipbook_set_cutscene_style(flipbook_player* player,
                                            const flipbook_cutscene_style* style) {
  return guard(player, [&](Engine& engine) -> Status {
    const auto given = copy_in(style);
    if (!given) return usage_error("the style's size is not set");
    if (given->scale != 0 && !(given->scale >= 0.1 && given->scale <= 4))
      return usage_error("the cutscene style's scale must be from 0.1 to 4");
    const auto font = font_path(given->font);
    if (!font) return font.error();
    CutsceneLook look{!given->hide_dialogue, !given->hide_bars, !given->hide_fades,
                      given->box_at_top, *font};
    take_color(given->text_color, look.text_color);
    take_color(given->box_color, look.box_color);
    take_color(given->accent_color, look.accent_color);
    if (given->scale != 0) look.scale = given->scale;
    engine.set_cutscene_look(std::move(look));
    return {};
  });
}

flipbook_status flipbook_set_volume(flipbook_player* player, flipbook_bus bus, double volume) {
  return guard(player, [&](Engine& engine) -> Status {
    if (bus < 0 || bus >= bus_count) return usage_error("there is no such bus");
    return engine.set_volume(static_cast<Bus>(bus), volume);
  });
}

flipbook_status flipbook_pull_audio(flipbook_player* player, float* samples, size_t frames) {
  if (!player || (!samples && frames > 0)) return FLIPBOOK_ERROR_USAGE;
  try {
    return player->engine.pull_audio({samples, 2 * frames}) ? FLIPBOOK_OK : FLIPBOOK_ERROR_USAGE;
  } catch (const std::exception&) {
    return FLIPBOOK_ERROR_LIMIT;
  }
}

bool flipbook_revise_audio(flipbook_player* player, size_t queued, size_t delay) {
  try {
    return player && player->engine.revise_audio(queued, delay);
  } catch (const std::exception&) {
    return true;
  }
}
