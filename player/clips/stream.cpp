#include "player/clips/stream.hpp"

#include <algorithm>

namespace flipbook::core {

Stream::Stream(std::shared_ptr<const ClipReader> clip, std::size_t buffers, Ledger& ledger)
    : clip_(std::move(clip)),
      ledger_(ledger),
      cells_(buffers),
      allowance_(static_cast<std::ptrdiff_t>(buffers)),
      reported_(clip_->count) {
  for (Cell& cell : cells_)
    cell.buffer.promised = Charge(ledger.promised, frame_bytes(clip_->size));
  unplaced_.reserve(buffers);
}

std::size_t Stream::cell_of(std::uint32_t picture) const {
  const auto holds_it = [&](const Cell& cell) {
    return cell.state != State::free && cell.picture == picture;
  };
  return std::ranges::find_if(cells_, holds_it) - cells_.begin();
}

std::size_t Stream::stand_in(std::size_t viewer) const {
  std::size_t best = cells_.size();
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const Cell& cell = cells_[i];
    if (cell.state != State::ready || cell.was_viewer != viewer) continue;
    if (best == cells_.size() || cell.was_due > cells_[best].was_due) best = i;
  }
  return best;
}

void Stream::keep_stand_ins(std::span<const StreamNeed> needs) {
  for (const StreamNeed& need : needs) {
    if (need.in > Time::zero()) break;
    const std::size_t own = cell_of(need.picture);
    if (own < cells_.size() && cells_[own].state == State::ready) continue;
    if (const std::size_t i = stand_in(need.viewer); i < cells_.size()) cells_[i].in_use = true;
  }
}

bool Stream::plan(std::span<const StreamNeed> needs, Time now) {
  const std::scoped_lock lock(mutex_);
  // Each plan is later than the last, so a scrub while paused still has a latest frame to stand in.
  now = now_ = std::max(now, now_ + Time(1));
  for (Cell& cell : cells_) {
    if (cell.due <= now) {
      cell.was_due = cell.due;
      cell.was_viewer = cell.viewer;
    }
    cell.due = Time::max();
    cell.in_use = false;
  }
  keep_stand_ins(needs);

  const auto assign = [&](Cell& cell, const StreamNeed& need) {
    cell.in_use = true;
    if (now + need.in >= cell.due) return;
    cell.due = now + need.in;
    cell.viewer = need.viewer;
  };
  // Needs whose frames are here keep them first, so that the others cannot evict those.
  auto room = allowance_ - std::ranges::count(cells_, true, &Cell::in_use);
  unplaced_.clear();
  for (const StreamNeed& need : needs) {
    if (room <= 0) break;
    if (const std::size_t i = cell_of(need.picture); i < cells_.size()) {
      room -= cells_[i].in_use ? 0 : 1;
      assign(cells_[i], need);
    } else if (std::ranges::find(unplaced_, need.picture, &StreamNeed::picture) ==
               unplaced_.end()) {
      --room;
      unplaced_.push_back(need);
    }
  }
  for (Cell& cell : cells_) {
    if (!cell.in_use && cell.state == State::queued) cell.state = State::free;
  }

  const auto reluctance = [](const Cell& cell) {
    const bool taken = cell.in_use || cell.state == State::decoding;
    return std::tuple(taken, !cell.buffer.resident, cell.was_due);
  };
  bool queued = false;
  for (const StreamNeed& need : unplaced_) {
    Cell& cell = *std::ranges::min_element(cells_, {}, reluctance);
    if (std::get<0>(reluctance(cell))) break;
    cell = {std::move(cell.buffer), State::queued, need.picture};
    assign(cell, need);
    queued = true;
  }
  return queued;
}

Stream::Shown Stream::show(std::uint32_t picture, std::size_t viewer) const {
  const std::scoped_lock lock(mutex_);
  const std::size_t own = cell_of(picture);
  const State state = own < cells_.size() ? cells_[own].state : State::free;
  if (state == State::ready) return {&cells_[own].buffer.frame};
  const std::size_t other = stand_in(viewer);
  return {other < cells_.size() ? &cells_[other].buffer.frame : nullptr, state != State::failed};
}

std::optional<Error> Stream::take_error() {
  const std::scoped_lock lock(mutex_);
  if (errors_.empty()) return std::nullopt;
  Error error = std::move(errors_.front());
  errors_.pop_front();
  return error;
}

void Stream::release_spare_buffers(Litter& litter) {
  const std::scoped_lock lock(mutex_);
  for (Cell& cell : cells_) {
    if (cell.in_use || cell.state == State::decoding) continue;
    if (cell.buffer.resident) litter.push_back(std::make_shared<Buffer>(std::move(cell.buffer)));
    cell = {};
  }
}

// After an allocation has failed: makes do with the buffers that it has. False when they are too
// few.
bool Stream::narrow() {
  constexpr std::ptrdiff_t fewest = 2;  // one to show, and one to decode into
  if (allowance_ <= fewest) return false;
  const auto filled =
      std::ranges::count_if(cells_, [](const Cell& cell) { return bool(cell.buffer.resident); });
  allowance_ = std::clamp(filled, fewest, allowance_ - 1);
  for (Cell& cell : cells_) {
    if (cell.state == State::queued && !cell.buffer.resident) cell.state = State::free;
  }
  return true;
}

bool Stream::decode_one(FrameDecoder& decoder) {
  std::unique_lock lock(mutex_);
  Cell& cell = *std::ranges::min_element(
      cells_, {}, [](const Cell& c) { return std::pair(c.state != State::queued, c.due); });
  if (cell.state != State::queued || !clip_->has_arrived(cell.picture, cell.picture)) return false;
  cell.state = State::decoding;
  const std::uint64_t bytes = frame_bytes(clip_->size);
  if (!cell.buffer.promised) cell.buffer.promised = Charge(ledger_.promised, bytes);
  if (!cell.buffer.resident) cell.buffer.resident = Charge(ledger_.resident, bytes);
  lock.unlock();

  // Nobody else touches the picture or the frame of a cell that is decoding.
  Neighbour old;
  if (const auto held = std::exchange(cell.buffer.holds, {}))
    old = {*held, &cell.buffer.frame.image};
  decoder.decode(*clip_, cell.picture, cell.buffer.frame, old,
                 [this, &cell](const Status& decoded) { take_result(cell, decoded); });
  return true;
}

void Stream::take_result(Cell& cell, const Status& decoded) {
  const std::scoped_lock lock(mutex_);
  if (decoded) cell.buffer.holds = cell.picture;
  cell.state = decoded ? State::ready : State::failed;
  if (!decoded && is_out_of_memory(decoded.error())) {
    cell.buffer.resident = {};
    if (narrow()) {
      cell.state = State::free;  // the next plan finds its frame another buffer
      return;
    }
  }
  if (!decoded && !reported_[cell.picture]) {
    reported_[cell.picture] = true;
    errors_.push_back(decoded.error());
  }
}

}  // namespace flipbook::core
