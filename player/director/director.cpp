// The director's queue: what loads, starts and ends when.
#include "player/director/director.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "player/cutscene/fingerprint.hpp"

namespace flipbook::core {
namespace {

std::optional<Request> request_of(const Command& command) {
  if (const auto* scene = std::get_if<PlayScene>(&command.action)) {
    return Request{{Target::Kind::scene, scene_file(scene->id)}, scene->rewind_speed};
  }
  if (const auto* cutscene = std::get_if<PlayCutscene>(&command.action)) {
    return Request{{Target::Kind::cutscene, cutscene_file(cutscene->id)}};
  }
  return std::nullopt;
}

// Stirred, so that those of like flags do not cancel out.
std::uint64_t digest_of(const Flags& flags, const std::string& name) {
  const auto flag = flags.find(name);
  if (flag == flags.end()) return 0;
  const std::uint64_t print = fingerprint_of(std::visit(
      [&](const auto& plain) { return fmt::format("{}={};", name, plain); }, flag->second));
  return (print ^ print >> 29) * 0xbf58476d1ce4e5b9;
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
  const bool muted = replaying() && kind != EventKind::error;
  // Named first: GCC 12 miscompiles this assignment when its left side is the conditional itself.
  Event& event = muted ? unheard_ : events.emplace_back();
  return event = {kind, inner_ ? inner_->id : current(), time, left_.game / fast_forward_};
}

void Director::notify(EventKind kind, Error error) {
  report(kind, playing_ ? playing_->time() : cutscene_time()).error = std::move(error);
}

void Director::report_diagnostics(SceneLoad& load) {
  Diagnostics found = load.take_diagnostics();
  for (Error& warning : found.warnings) notify(EventKind::warning, std::move(warning));
  for (Error& error : found.errors) notify(EventKind::error, std::move(error));
}

void Director::report_faults(Item& item, std::vector<Error> errors) {
  std::set<std::string> known(item.faults.begin(), item.faults.end());
  for (Error& error : errors) {
    if (!known.insert(describe(error)).second) continue;
    item.faults.push_back(describe(error));
    notify(EventKind::error, std::move(error));
  }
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

void Director::set_flag(const std::string& name, const std::optional<FlagValue>& value) {
  flags_digest_ ^= digest_of(flags, name);
  if (value) {
    flags.insert_or_assign(name, *value);
  } else {
    flags.erase(name);
  }
  flags_digest_ ^= digest_of(flags, name);
  triggers.review(flags);
}

void Director::act(const Command& command, PlaybackId owner, Time played) {
  if (const auto* set = std::get_if<SetFlag>(&command.action)) {
    set_flag(set->name, set->value);
  } else if (const auto* clear = std::get_if<ClearFlag>(&command.action)) {
    set_flag(clear->name, std::nullopt);
  } else if (auto request = request_of(command)) {
    if (!replaying() && !plays_one) enqueue(std::move(*request));
    load_ahead();
  } else {
    soundtrack.perform(command, owner, clock_, played);
  }
}

std::shared_ptr<SceneLoad> Director::load_of(const Request& request) {
  if (!expected_ || expected_->request != request) return loader_.load(request, false);
  return std::exchange(expected_, std::nullopt)->load;
}

// Only one item is loaded ahead, which bounds the memory of a long queue or script.
void Director::load_ahead() {
  if (!playing_ && !performance_) return;
  std::optional<Request> request;
  if (const Instruction* next = performance_ ? performance_->runner.next_scene() : nullptr) {
    request = scene_request(*next->step);
  } else if (queue_.size() > 1) {
    if (Item& item = queue_[1]; !item.load) item.load = load_of(item.request);
  } else if (!performance_) {
    request = expected_request(*playing_);
  }
  if (request) {
    expected_ = Item{.request = *request, .load = load_of(*request)};
  } else if (!skipping()) {
    expected_.reset();
  }
}

void Director::announce(Item& item, Stage stage) {
  const Target& target = item.request.target;
  if (item.announced || (stage == Stage::opening && !target.is_cutscene())) return;
  item.announced = true;
  if (target.is_cutscene()) {
    unduck();
    report(EventKind::lock, {});
    triggers.note_start(target.id());
  } else if (item.load->ducks()) {
    if (!ducked_by_) report(EventKind::duck, {});
    ducked_by_ = {item.id};
  } else {
    unduck();
  }
}

void Director::unduck() {
  if (!ducked_by_) return;
  report(EventKind::unduck, ducked_by_->ended_at).playback = ducked_by_->id;
  ducked_by_.reset();
}

// How the item's load came out; nothing while time must wait for it. A skip needs no frames.
std::optional<SceneLoad::Stage> Director::await(Item& item) {
  if (!item.load) item.load = load_of(item.request);
  const Stage stage = item.load->stage();
  announce(item, stage);
  const bool skips = stage == Stage::resolved && (item.skip_asked || skipping()) &&
                     item.load->timeline()->skippable;
  if (stage < Stage::ready && !skips) {
    item.waited = true;
    return std::nullopt;
  }
  if (item.waited) consume(left_, /*playing=*/false);  // this step was spent on loading
  Diagnostics found = item.load->take_diagnostics();
  for (Error& warning : found.warnings) notify(EventKind::warning, std::move(warning));
  report_faults(item, std::move(found.errors));
  return stage;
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
  const auto stage = await(item);
  if (!stage) return false;
  ++starts_at_once_;
  clear_closing_picture();
  item.request.target.is_cutscene() ? start_cutscene(item, *stage) : start_scene(item, *stage);
  return true;
}

void Director::start_scene(const Item& item, Stage stage) {
  if (item.load->timeline()) playing_.emplace(item.id, item.load, item.request);
  if (stage == Stage::failed) {
    return playing_ ? finish(EndReason::failed) : close_scene(EndReason::failed, {});
  }
  report(EventKind::start, playing_->time()).id = playing_->timeline().id;
  load_ahead();
  if (item.skip_asked && playing_->skippable()) {
    finish(EndReason::skipped);
  } else {
    book_sounds();
  }
}

void Director::report_end(EndReason reason, Time time) {
  Event& end = report(EventKind::end, time);
  end.id = scene_item().request.target.id();
  end.reason = reason;
}

void Director::close_scene(EndReason reason, Time time) {
  report_end(reason, time);
  if (ducked_by_) ducked_by_->ended_at = time;
  inner_ ? close_inner(reason) : pop_item(reason);
  playing_.reset();
  reloading_.reset();
}

void Director::stop_scene() {
  if (playing_) soundtrack.leave(*playing_, clock_);
  close_scene(EndReason::stopped, playing_ ? playing_->time() : Time());
}

void Director::pop_item(EndReason reason) {
  queue_.pop_front();
  if (queue_.empty()) unduck();
  expected_.reset();
  // A press that has skipped nothing yet goes on to the next item, and fills its bar afresh.
  const bool carries = skip_held_ && reason != EndReason::skipped && !queue_.empty();
  let_go_of_skip();
  touched_ = skip_held_ = carries;
  resuming_ = false;
}

void Director::clear_closing_picture() {
  closing_.reset();
  if (ended_) ended_->load.reset();
}

void Director::stop() {
  if (!queue_.empty()) {
    queue_.resize(1);
    queue_.front().request.target.is_cutscene() ? end_cutscene(EndReason::stopped) : stop_scene();
  }
  clear_closing_picture();
}

// The mixer keeps to the player's clock, which a hurried scene leaves behind.
void Director::book_sounds() {
  if (playing_ && fast_forward_ == 1 && !skipping() && !replaying() && !resuming_) {
    soundtrack.book(*playing_, clock_);
  } else {
    soundtrack.unbook(clock_);
  }
}

void Director::reload() {
  triggers.wake();
  expected_.reset();
  for (Item& item : queue_) item.load.reset();
  if (inner_) inner_->load.reset();
  if (performance_ && !performance_->runner.open_ended())
    performance_->reloading = loader_.load(queue_.front().request, false);
  if (!playing_) return;
  Request request = scene_item().request;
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

const Performance* Director::shown_cutscene() const {
  return cutscene() && cutscene()->load ? cutscene() : nullptr;
}

const Timeline* Director::shown_timeline() const {
  if (shown()) return &shown()->timeline();
  return shown_cutscene() ? &shown_cutscene()->runner.script().timeline : nullptr;
}

SceneLoad* Director::loading() const {
  if (resuming_) return (playing_ ? playing_->load() : performance_->load).get();
  if (queue_.empty() || playing_ || (performance_ && !inner_)) return nullptr;
  return scene_item().load.get();
}

bool Director::locked() const {
  return !queue_.empty() && queue_.front().announced && queue_.front().request.target.is_cutscene();
}

}  // namespace flipbook::core
