#include "player/clips/preload.hpp"

#include <algorithm>

namespace flipbook::core {

HeldFrame::HeldFrame(std::shared_ptr<const ClipReader> clip, std::size_t index, Ledger& ledger)
    : clip_(std::move(clip)),
      index_(index),
      ledger_(ledger),
      promised_(ledger.promised, frame_bytes(size())) {}

template <class Done>
bool HeldFrame::decode(FrameDecoder& decoder, const HeldFrame* earlier, const Done& done) {
  State expected = State::empty;
  if (!state_.compare_exchange_strong(expected, State::decoding)) return false;
  resident_ = Charge(ledger_.resident, frame_bytes(size()));
  Neighbour neighbour;
  if (earlier && earlier->clip_ == clip_) neighbour = {earlier->index_, &earlier->frame_.image};
  decoder.decode(*clip_, index_, frame_, neighbour, [this, done](const Status& decoded) {
    if (!decoded) {
      error_ = decoded.error();
      resident_ = {};
    }
    state_ = decoded ? State::ready : State::failed;
    done();
  });
  return true;
}

Preload::Turn Preload::take_next() {
  constexpr std::size_t farthest = 64;  // past all that other threads are decoding
  const std::scoped_lock lock(mutex_);
  if (const std::size_t due = next_; due < frames_.size() && frames_[due]->is_on_its_way())
    return {};
  const std::size_t next = next_++;
  if (next >= frames_.size()) return {};
  for (std::size_t back = 1; back <= std::min(next, farthest); ++back) {
    if (frames_[next - back]->frame()) return {frames_[next], frames_[next - back]};
  }
  return {frames_[next]};
}

bool Preload::decode_one(FrameDecoder& decoder) {
  for (Turn turn = take_next(); turn.frame; turn = take_next()) {
    const auto done = [this, turn] {
      if (turn.frame->error() && stops_at_error_) cancel();
    };
    if (turn.frame->decode(decoder, turn.earlier.get(), done)) return true;
  }
  return false;
}

bool Preload::finished() {
  for (; done_ < frames_.size() && (errors_.empty() || !stops_at_error_); ++done_) {
    if (frames_[done_]->frame()) continue;
    const Error* error = frames_[done_]->error();
    if (!error) return false;
    errors_.push_back(*error);
  }
  return true;
}

double Preload::progress() const {
  return frames_.empty() ? 1 : static_cast<double>(done_) / static_cast<double>(frames_.size());
}

void Preload::wish(WishList& list) const {
  constexpr std::size_t most = 128;
  for (std::size_t i = next_; i < std::min(frames_.size(), next_ + most); ++i)
    frames_[i]->wish(list);
}

void Preload::let_go() {
  const std::scoped_lock lock(mutex_);
  frames_.clear();
}

}  // namespace flipbook::core
