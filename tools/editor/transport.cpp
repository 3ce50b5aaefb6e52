#include "tools/editor/transport.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"
#include "player/timeline/evaluate.hpp"

namespace flipbook::core::editor {
namespace {

// The scene, without what would lead away from it.
class EditedSceneLoad final : public SceneLoad {
 public:
  explicit EditedSceneLoad(const Timeline& whole) : timeline_(std::make_shared<Timeline>(whole)) {
    timeline_->on_end.clear();
    std::erase_if(timeline_->cues, [](const TimedCommand& cue) {
      return std::holds_alternative<PlayScene>(cue.command.action) ||
             std::holds_alternative<PlayCutscene>(cue.command.action);
    });
  }

  Stage stage() override { return Stage::ready; }
  void wait_until_resolved() override {}
  bool ducks() const override { return false; }
  std::shared_ptr<const Script> script() const override { return nullptr; }
  std::uint64_t fingerprint() const override { return 0; }  // only snapshots ask
  std::shared_ptr<const Timeline> timeline() const override { return timeline_; }
  Diagnostics take_diagnostics() override { return {}; }

 private:
  std::shared_ptr<Timeline> timeline_;
};

}  // namespace

std::shared_ptr<SceneLoad> Transport::load(const Request& /*request*/, bool /*open_now*/) {
  return std::make_shared<EditedSceneLoad>(resolved_->timeline);
}

void Transport::set_scene(std::shared_ptr<const Resolved> resolved) {
  resolved_ = std::move(resolved);
  if (!resolved_->sounds.empty()) audio_.prepare();
  if (playing()) director_.reload();
}

void Transport::start(Time from, std::optional<double> rewind_speed) {
  pause();
  rewind_speed_ = rewind_speed;
  playhead_ = from;
  director_.play({{Target::Kind::scene, resolved_->timeline.file}, rewind_speed, from});
  director_.update({}, {});
}

void Transport::play() {
  began_at_ = playhead_ < resolved_->timeline.duration ? playhead_ : Time();
  start(began_at_, std::nullopt);
}

void Transport::rewind() {
  const Time end = resolved_->timeline.duration;
  began_at_ = playhead_ > Time::zero() ? std::min(playhead_, end) : end;
  start(began_at_, default_rewind_speed);
}

// A scene that ends lets its sounds fade and ring on, but a pause is silent at once.
void Transport::pause() {
  if (playing()) playhead_ = rate.start_of(rate.index_at(playhead_));
  director_.stop();
  director_.soundtrack.commands.clear();
  for (const VoiceId voice : std::exchange(voices_, {})) audio_.stop({voice, director_.clock()});
}

void Transport::stop() {
  const Time home = playing() ? began_at_ : Time();
  pause();
  playhead_ = home;
}

void Transport::seek(Time to) {
  pause();
  playhead_ = std::clamp(to, Time(), max_scene_duration);
  // A time that was tidied for a file lies just before the frame that it means.
  const Time next_frame = rate.start_of(frame() + 1);
  if (editing::tidy(next_frame) == playhead_) playhead_ = next_frame;
}

void Transport::step(int frames) {
  const std::int64_t from = frames > 0 ? frame() : rate.index_at(playhead_ - Time(1)) + 1;
  seek(rate.start_of(std::max<std::int64_t>(from + frames, 0)));
}

void Transport::update(Time step) {
  const bool was_playing = playing();
  director_.update(step, step);
  while (director_.events.poll()) {
  }
  const Timeline& timeline = resolved_->timeline;
  if (const Playback* playback = director_.playing()) {
    playhead_ = moment_at(timeline, playback->position()).keyed;
  } else if (was_playing) {
    pause();
    playhead_ = rewind_speed_ ? Time() : timeline.duration;
    if (loops && !rewind_speed_ && timeline.duration > Time::zero()) start({}, std::nullopt);
  }
  send_sound();
}

void Transport::send_sound() {
  for (const SoundCommand& command : std::exchange(director_.soundtrack.commands, {})) {
    if (const auto* stop = std::get_if<StopVoice>(&command)) {
      audio_.stop(*stop);
      continue;
    }
    const auto& start = std::get<StartVoice>(command);
    const auto sound = resolved_->sounds.find(start.sound.src);
    if (sound == resolved_->sounds.end()) continue;
    audio_.start(start, sound->second);
    voices_.push_back(start.voice);
  }
  audio_.sync(director_.clock(), false);
}

Playhead Transport::motion() const {
  if (const Playback* playback = director_.playing()) return playback->playhead();
  return {std::min(playhead_, resolved_->timeline.duration)};
}

void Transport::describe_picture(DrawList& out) {
  evaluate(resolved_->timeline, motion().position, true, out);
  if (rewinding()) overlay_.draw(director_, out);
}

}  // namespace flipbook::core::editor
