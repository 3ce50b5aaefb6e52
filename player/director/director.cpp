// The director's queue and inputs. director_clock.cpp moves a scene through time.
#include "player/director/director.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/paths.hpp"

namespace flipbook::core {
namespace {

using Stage = SceneLoad::Stage;

std::optional<Request> request_of(const Command& command) {
  if (const auto* scene = std::get_if<PlayScene>(&command.action)) {
    return Request{{Target::Kind::scene, scene_file(scene->id)}, scene->rewind_speed};
  }
  if (const auto* cutscene = std::get_if<PlayCutscene>(&command.action)) {
    return Request{{Target::Kind::cutscene, "cutscenes/" + cutscene->id + ".json"}};
  }
  return std::nullopt;
}

// What the scene will queue first, if it is left to play.
std::optional<Request> expected_request(const Playback& playback) {
  if (playback.rewinding()) return std::nullopt;
  const Timeline& timeline = playback.timeline();
  for (const TimedCommand& cue : std::span(timeline.cues).subspan(playback.next_cue_index())) {
    if (auto request = request_of(cue.command)) return request;
  }
  for (const Command& command : timeline.on_end) {
    if (auto request = request_of(command)) return request;
  }
  return std::nullopt;
}

}  // namespace

Event& Director::report(EventKind kind, Time time) {
  return events.emplace_back(Event{kind, current(), time, left_.game / fast_forward_});
}

void Director::notify(EventKind kind, Error error) {
  report(kind, playing_ ? playing_->time() : Time()).error = std::move(error);
}

void Director::report_diagnostics(SceneLoad& load) {
  Diagnostics found = load.take_diagnostics();
  for (Error& warning : found.warnings) notify(EventKind::warning, std::move(warning));
  for (Error& error : found.errors) notify(EventKind::error, std::move(error));
}

PlaybackId Director::enqueue(Request request) {
  Item item{++last_id_, std::move(request)};
  if (halt_at_repeat && !queue_.empty()) {
    item.ancestors = queue_.front().ancestors;
    item.ancestors.push_back(queue_.front().request.target.path);
  }
  queue_.push_back(std::move(item));
  return last_id_;
}

PlaybackId Director::play(Request request) {
  const PlaybackId id = enqueue(std::move(request));
  starts_at_once_ = 0;
  if (queue_.size() == 1) {
    Item& item = queue_.front();
    item.load = loader_.load(item.request, /*open_now=*/true);
    announce(item, Stage::opened);
  } else {
    load_ahead();
  }
  return id;
}

void Director::fire(const std::shared_ptr<const Command>& command) {
  Event& event = report(EventKind::token, {});
  event.playback = 0;
  event.command = command;
  if (auto request = request_of(*command)) {
    play(std::move(*request));
  } else {
    act(*command, 0);
  }
}

void Director::act(const Command& command, PlaybackId owner, Time played) {
  if (const auto* set = std::get_if<SetFlag>(&command.action)) {
    flags.insert_or_assign(set->name, set->value);
  } else if (const auto* clear = std::get_if<ClearFlag>(&command.action)) {
    flags.erase(clear->name);
  } else if (auto request = request_of(command)) {
    enqueue(std::move(*request));
    load_ahead();
  } else {
    soundtrack.perform(command, owner, clock_, played);
  }
}

// Only the next item is loaded ahead, which bounds the memory of a long queue.
void Director::load_ahead() {
  if (!playing_) return;
  if (queue_.size() > 1) {
    Item& next = queue_[1];
    if (!next.load && expected_ && expected_->request == next.request) next.load = expected_->load;
    expected_.reset();
    if (!next.load) next.load = loader_.load(next.request, false);
  } else if (const auto request = expected_request(*playing_); !request) {
    expected_.reset();
  } else if (!expected_ || expected_->request != *request) {
    expected_ = Item{.request = *request, .load = loader_.load(*request, false)};
  }
}

void Director::announce(Item& item, Stage stage) {
  if (item.announced || stage == Stage::opening) return;
  item.announced = true;
  if (!item.load->ducks()) return unduck();
  if (!ducked_by_) report(EventKind::duck, {});
  ducked_by_ = {item.id};
}

void Director::unduck() {
  if (!ducked_by_) return;
  report(EventKind::unduck, ducked_by_->ended_at).playback = ducked_by_->id;
  ducked_by_.reset();
}

// True when the front of the queue has started or has gone; false when time must wait.
bool Director::try_to_start() {
  Item& item = queue_.front();
  if (!item.request.rewind_speed &&
      std::ranges::count(item.ancestors, item.request.target.path) > 0) {
    halted_ = true;
    return false;
  }
  if (starts_at_once_ == max_starts_at_once) {
    report(EventKind::error, {}).error = {
        ErrorCode::limit, item.request.target.path, "",
        fmt::format("more than {} scenes start at one instant, so the queue is cleared",
                    max_starts_at_once)};
    queue_.clear();
    unduck();
    return true;
  }
  if (!item.load) item.load = loader_.load(item.request, false);
  const Stage stage = item.load->stage();
  announce(item, stage);
  const bool skips = stage >= Stage::resolved && stage != Stage::failed && item.skip_asked &&
                     item.load->timeline()->skippable;
  if (stage < Stage::ready && !skips) {
    item.waited = true;
    return false;
  }
  if (item.waited) consume(left_, /*playing=*/false);  // this step was spent on loading
  ++starts_at_once_;
  report_diagnostics(*item.load);
  if (item.load->timeline()) playing_.emplace(item.id, item.load, item.request);
  closing_.reset();
  if (stage == Stage::failed) {
    playing_ ? finish(EndReason::failed) : close_item(EndReason::failed, {});
    return true;
  }
  report(EventKind::start, playing_->time()).id = playing_->timeline().id;
  load_ahead();
  if (skips) {
    finish(EndReason::skipped);
  } else {
    book_sounds();
  }
  return true;
}

void Director::close_item(EndReason reason, Time time) {
  Event& end = report(EventKind::end, time);
  end.id = queue_.front().request.target.id();
  end.reason = reason;
  if (ducked_by_) ducked_by_->ended_at = time;
  queue_.pop_front();
  if (queue_.empty()) unduck();
  playing_.reset();
  expected_.reset();
  reloading_.reset();
  touched_ = skip_held_ = false;
  skip_fill_ = {};
}

void Director::stop() {
  closing_.reset();
  if (queue_.empty()) return;
  queue_.resize(1);
  if (playing_) soundtrack.leave(*playing_, clock_);
  close_item(EndReason::stopped, playing_ ? playing_->time() : Time());
}

void Director::skip() {
  if (queue_.empty()) return;
  touched_ = true;
  if (!playing_) {
    queue_.front().skip_asked = true;
  } else if (playing_->skippable()) {
    starts_at_once_ = 0;
    finish(EndReason::skipped);
    update({}, {});  // what is next starts at once, so that no frame is drawn between the two
  }
}

void Director::hold_skip(bool down) {
  if (down == skip_down_) return;
  skip_down_ = down;
  skip_held_ = down && !queue_.empty();
  touched_ |= skip_held_;
  skip_fill_ = {};
}

void Director::show_hint() {
  touched_ |= !queue_.empty();
}

void Director::seek(Time position) {
  if (playing_) {
    playing_->seek(position);
    book_sounds();
    load_ahead();
  } else if (!queue_.empty()) {
    queue_.front().request.from = position;
  }
}

void Director::set_fast_forward(int factor) {
  if (std::exchange(fast_forward_, factor) != factor) book_sounds();
}

// The mixer keeps to the player's clock, which a fast-forwarded scene leaves behind.
void Director::book_sounds() {
  if (playing_ && fast_forward_ == 1) {
    soundtrack.book(*playing_, clock_);
  } else {
    soundtrack.unbook(clock_);
  }
}

void Director::reload() {
  expected_.reset();
  for (Item& item : queue_) item.load.reset();
  if (!playing_) return;
  Request request = queue_.front().request;
  request.from = playing_->time();
  reloading_ = loader_.load(request, false);
}

// A reload that fails leaves the old version playing.
void Director::finish_reload() {
  const Stage stage = reloading_->stage();
  if (stage < Stage::ready) return;
  report_diagnostics(*reloading_);
  if (stage == Stage::ready) {
    playing_->replace(reloading_);
    report(EventKind::reloaded, playing_->time()).id = playing_->timeline().id;
    book_sounds();
  }
  reloading_.reset();
  load_ahead();
}

bool Director::hint_visible() const {
  if (!playing_ || !playing_->skippable() || !playing_->timeline().skip_hint) return false;
  return touched_ ||
         (playing_->holding() && playing_->position() >= playing_->end_time() + hint_delay);
}

std::optional<Time> Director::time_to_turning_point() const {
  if (!playing_ || (playing_->holding() && !skip_bar_runs())) return std::nullopt;
  return std::min(playing_->holding() ? Time::max() : playing_->remaining(),
                  skip_bar_runs() ? skip_hold_time - skip_fill_ : Time::max());
}

double Director::skip_progress() const {
  return to_seconds(skip_fill_) / to_seconds(skip_hold_time);
}

}  // namespace flipbook::core
