#include "player/clips/preload.hpp"

namespace flipbook::core {

HeldFrame::HeldFrame(std::shared_ptr<const ClipReader> clip, std::size_t index, Ledger& ledger)
    : clip_(std::move(clip)),
      index_(index),
      ledger_(ledger),
      promised_(ledger.promised, frame_bytes(size())) {}

bool HeldFrame::decode(FrameDecoder& decoder) {
  State expected = State::empty;
  if (!state_.compare_exchange_strong(expected, State::decoding)) return false;
  resident_ = Charge(ledger_.resident, frame_bytes(size()));
  const Status decoded = decoder.decode(*clip_, index_, frame_);
  if (!decoded) {
    error_ = decoded.error();
    resident_ = {};
  }
  state_ = decoded ? State::ready : State::failed;
  return true;
}

std::shared_ptr<HeldFrame> Preload::take_next() {
  const std::scoped_lock lock(mutex_);
  const std::size_t next = next_++;
  return next < frames_.size() ? frames_[next] : nullptr;
}

bool Preload::decode_one(FrameDecoder& decoder) {
  while (const auto frame = take_next()) {
    if (!frame->decode(decoder)) continue;
    if (frame->error() && stops_at_error_) cancel();
    return true;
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

void Preload::let_go() {
  const std::scoped_lock lock(mutex_);
  frames_.clear();
}

}  // namespace flipbook::core
