// Takes the director's state, and puts one in its place.
#include <algorithm>

#include <fmt/core.h>

#include "player/director/director.hpp"

namespace flipbook::core {
namespace {

std::string fingerprint_text(const SceneLoad& load) {
  return fmt::format("{:016x}", load.fingerprint());
}

Error misfit() {
  return {ErrorCode::invalid, "snapshot", "", "it is damaged: its parts do not fit together"};
}

// Whether a director could have been in this state, as far as that needs no file.
bool is_coherent(const Snapshot& saved) {
  const auto is_known = [&](const Snapshot::Item& item) { return item.id <= saved.last_id; };
  if (!std::ranges::all_of(saved.queue, is_known)) return false;
  if (saved.queue.empty()) return !saved.cutscene && !saved.inner && !saved.scene;
  const Snapshot::Item& front = saved.queue.front();
  if (!front.request.target.is_cutscene()) return !saved.cutscene && !saved.inner;
  if (!saved.cutscene) return !saved.inner && !saved.scene;
  return front.announced && (saved.inner ? is_known(*saved.inner) : !saved.scene);
}

}  // namespace

Result<Snapshot> Director::save(std::size_t polled) const {
  if (std::ranges::any_of(queue_, [](const Item& item) { return item.request.open_ended; })) {
    return Error{ErrorCode::usage, "", "",
                 "a cutscene that takes its steps from code cannot be saved; save after it ends"};
  }
  const auto keep = [](const Item& item) {
    return Snapshot::Item{item.id, item.request, item.announced, item.skip_asked};
  };
  Snapshot saved{.flags = flags,
                 .world = world,
                 .triggers = triggers.state,
                 .sounds = soundtrack.ongoing(clock_),
                 .events = {events.begin() + static_cast<std::ptrdiff_t>(polled), events.end()},
                 .last_id = last_id_,
                 .ducked_by = ducked_by_ ? ducked_by_->id : 0,
                 .ducker_ended = ducked_by_ ? ducked_by_->ended_at : Time(),
                 .touched = touched_};
  std::ranges::transform(queue_, std::back_inserter(saved.queue), keep);
  if (inner_) saved.inner = keep(*inner_);
  if (performance_) {
    saved.cutscene = performance_->runner.save();
    saved.queue[0].fingerprint = fingerprint_text(*performance_->load);
  }
  if (playing_) {
    saved.scene = playing_->progress();
    (inner_ ? *saved.inner : saved.queue[0]).fingerprint = fingerprint_text(*playing_->load());
  }
  return saved;
}

Result<std::shared_ptr<SceneLoad>> Director::reopen(const Request& request,
                                                    const std::string& fingerprint) {
  auto load = loader_.load(request, /*open_now=*/false);
  load->wait_until_resolved();
  if (!load->timeline()) return load->take_diagnostics().errors.at(0);
  if (fingerprint_text(*load) == fingerprint) return load;
  return Error{ErrorCode::invalid, request.target.path, "",
               "it has changed since the snapshot was taken"};
}

Status Director::restore(Snapshot saved) {
  if (!is_coherent(saved)) return misfit();
  // Ids that this player has given out already are not used again.
  const auto new_id = [base = last_id_](PlaybackId id) { return id == 0 ? 0 : base + id; };
  const auto item_of = [&](const Snapshot::Item& item) {
    return Item{.id = new_id(item.id),
                .request = item.request,
                .announced = item.announced,
                .skip_asked = item.skip_asked};
  };

  std::optional<Performance> performance;
  if (saved.cutscene) {
    const auto load = reopen(saved.queue[0].request, saved.queue[0].fingerprint);
    if (!load) return load.error();
    performance = {new_id(saved.queue[0].id),
                   *load,
                   {(*load)->script(), false, *this},
                   saved.flags,
                   saved.world};
    if (!performance->runner.adopt(std::move(*saved.cutscene))) return misfit();
    const Instruction* scene = performance->runner.scene();
    if (saved.inner && (!scene || scene_request(*scene->step) != saved.inner->request))
      return misfit();
  }
  std::optional<Playback> playback;
  if (saved.scene) {
    const Snapshot::Item& item = saved.inner ? *saved.inner : saved.queue[0];
    Request request = item.request;
    if (!request.rewind_speed) request.from = saved.scene->elapsed;  // for the clips that stream
    const auto load = reopen(request, item.fingerprint);
    if (!load) return load.error();
    playback.emplace(new_id(item.id), *load, request).resume(*saved.scene);
  }

  stop();
  // A game that copied the stage of what is stopped would undo its own loading.
  for (Event& event : events) event.stage.reset();
  ended_.reset();
  flags = std::move(saved.flags);
  world = std::move(saved.world);
  triggers.state = std::move(saved.triggers);
  for (OngoingSound& sound : saved.sounds) sound.owner = new_id(sound.owner);
  soundtrack.resume(saved.sounds, clock_);
  for (Event& event : saved.events) {
    event.playback = new_id(event.playback);
    events.push_back(std::move(event));
  }
  std::ranges::transform(saved.queue, std::back_inserter(queue_), item_of);
  if (saved.inner) inner_ = item_of(*saved.inner);
  if (saved.ducked_by != 0 && !queue_.empty())
    ducked_by_ = {new_id(saved.ducked_by), saved.ducker_ended};
  last_id_ += saved.last_id;
  touched_ = saved.touched;
  starts_at_once_ = 0;
  playing_ = std::move(playback);
  performance_ = std::move(performance);
  resuming_ = playing_ || performance_;
  if (performance_) {
    performance_->runner.fast_forward = fast_forward_ > 1;
    performance_->runner.resume();
  }
  update({}, {});
  return {};
}

// False while frames are still decoding, and the clock stands still.
bool Director::try_to_resume() {
  const Stage scene = playing_ ? playing_->load()->stage() : Stage::ready;
  const Stage cutscene = performance_ ? performance_->load->stage() : Stage::ready;
  if (std::min(scene, cutscene) < Stage::ready) return false;
  resuming_ = false;
  consume(left_, /*playing=*/false);  // this step was spent on loading
  if (cutscene == Stage::failed) {
    report_diagnostics(*performance_->load);
    performance_->runner.fail();
  }
  if (scene == Stage::failed) {
    report_diagnostics(*playing_->load());
    finish(EndReason::failed);
  }
  const RunningStep* line = performance_ ? performance_->runner.dialogue() : nullptr;
  if (line && !skipping()) soundtrack.speak(line->step().voice, clock_, line->elapsed);
  book_sounds();
  load_ahead();
  return true;
}

}  // namespace flipbook::core
