#include "tools/preview/session.hpp"

#include <fmt/core.h>

#include "formats/token.hpp"

namespace flipbook::preview {
namespace {

core::Error printable(const Error& error) {
  return {static_cast<core::ErrorCode>(static_cast<int>(error.code) - 1), error.file, error.place,
          error.message};
}

class FilesOf final : public Files {
 public:
  explicit FilesOf(const core::FileSource& source) : source_(source) {}

  std::optional<std::uint64_t> size(const std::string& path) override {
    const auto bytes = source_.size(path);
    return bytes ? std::optional(*bytes) : std::nullopt;
  }
  bool read(const std::string& path, std::uint64_t offset, std::span<std::byte> into) override {
    return bool(
        source_.read(path, offset, {reinterpret_cast<std::uint8_t*>(into.data()), into.size()}));
  }
  std::vector<std::string> list(const std::string& folder) override { return source_.list(folder); }

 private:
  const core::FileSource& source_;
};

}  // namespace

Session::Session(const Settings& options, core::Console& console)
    : options_(options),
      console_(console),
      files_(options.root, std::chrono::milliseconds(100)),
      player_({.root = options.pack,
               .files = std::make_shared<FilesOf>(files_),
               .language = options.language,
               .memory_budget =
                   options.memory_budget ? std::max<std::uint64_t>(*options.memory_budget, 1) : 0,
               .stand_ins = true}),
      auto_advances_(options.auto_advance.has_value()) {
  player_.set_auto_advance(auto_advances_, options.auto_advance.value_or(auto_advance_delay));
  for (const auto& [name, value] : options.flags) player_.set_flag(name, value);
  play(options.target, {options.rewind_speed, options.from});
}

void Session::play(const std::string& target, PlayOptions how) {
  const Started started = player_.play(target, how);
  if (!started) exit_status_ = console_.fail(printable(started.error));
  lap_ = started.playback;
}

void Session::update(std::chrono::duration<double> elapsed) {
  if (const auto changed = files_.take_changes()) {
    errors_.clear();
    player_.reload(*changed);
  }
  player_.update(elapsed);
  while (const auto event = player_.poll()) handle(*event);
}

void Session::rewind() {
  const State state = player_.state();
  if (state.id.empty() || state.rewinding) return;
  if (state.locked) return static_cast<void>(player_.replay(Time()));
  const std::string target = state.id == target_id_ ? options_.target : "scene:" + state.id;
  player_.stop();
  player_.set_paused(false);
  player_.play(target, {core::default_rewind_speed, state.time});
  play(target, {});
}

void Session::toggle_auto_advance() {
  auto_advances_ = !auto_advances_;
  player_.set_auto_advance(auto_advances_, options_.auto_advance.value_or(auto_advance_delay));
  console_.note(auto_advances_ ? "auto-advance is on" : "auto-advance is off");
}

// Each lap of a cutscene starts from the same flags and journal, so that it can take the same
// branches.
void Session::play_again() {
  player_.forget_all_played();
  for (const auto& [name, value] : player_.flags()) player_.clear_flag(name);
  for (const auto& [name, value] : options_.flags) player_.set_flag(name, value);
  play(options_.target, {});
}

void Session::handle(const Event& event) {
  const bool laps = options_.loop && event.playback == lap_;
  if (event.kind == EventKind::start) {
    if (target_id_.empty()) target_id_ = event.id;
    // Queued a lap ahead, so that the seam is as gapless as a chain of scenes.
    if (laps && !locked_ && player_.state().duration > Time::zero())
      play(options_.target, {options_.rewind_speed});
  } else if (event.kind == EventKind::lock) {
    locked_ = true;
  } else if (event.kind == EventKind::unlock) {
    locked_ = false;
    if (laps && exit_status_ == 0 && event.time > Time::zero()) play_again();
  } else if (event.kind == EventKind::token) {
    console_.print(fmt::format("{:8.3f}s  {}{}", core::to_seconds(event.time), event.token,
                               event.skipped ? "  (skipped)" : ""));
  } else if (event.kind == EventKind::error) {
    // A clip that streams meets a new pack before the reload does.
    if (!options_.pack.empty() && player_.busy() && files_.is_changing(options_.pack)) return;
    errors_.push_back(event.error.text);
    last_error_status_ = console_.fail(printable(event.error));
  } else if (event.kind == EventKind::warning) {
    if (warned_.insert(event.error.text).second) console_.warn(printable(event.error));
  } else if (event.kind == EventKind::reloaded) {
    console_.note("reloaded " + event.id);
  } else if (event.kind == EventKind::end && event.reason == EndReason::failed) {
    exit_status_ = last_error_status_;
  }
}

}  // namespace flipbook::preview
