#include "player/clips/preload.hpp"

namespace flipbook::core {

HeldFrame::HeldFrame(std::string path, Size size, Ledger& ledger)
    : path_(std::move(path)),
      size_(size),
      ledger_(ledger),
      promised_(ledger.promised, frame_bytes(size)) {}

bool HeldFrame::decode(FrameDecoder& decoder) {
  State expected = State::empty;
  if (!state_.compare_exchange_strong(expected, State::decoding)) return false;
  resident_ = Charge(ledger_.resident, frame_bytes(size_));
  const Status decoded = decoder.decode(path_, size_, frame_);
  if (!decoded) {
    error_ = decoded.error();
    resident_ = {};
  }
  state_ = decoded ? State::ready : State::failed;
  return true;
}

std::shared_ptr<HeldFrame> FrameIndex::find(const std::string& path, Size size) const {
  const auto entry = frames_.find(path);
  auto frame = entry == frames_.end() ? nullptr : entry->second.lock();
  return frame && frame->size() == size && !frame->error() ? frame : nullptr;
}

std::shared_ptr<HeldFrame> FrameIndex::find_or_add(const std::string& path, Size size) {
  auto frame = find(path, size);
  if (!frame) frames_[path] = frame = std::make_shared<HeldFrame>(path, size, ledger_);
  return frame;
}

void FrameIndex::forget(const std::string& path) {
  frames_.erase(path);
  const std::string folder = path.empty() ? "" : path + '/';
  auto entry = frames_.lower_bound(folder);
  while (entry != frames_.end() && entry->first.starts_with(folder)) entry = frames_.erase(entry);
}

void FrameIndex::drop_released() {
  std::erase_if(frames_, [](const auto& entry) { return entry.second.expired(); });
}

std::shared_ptr<HeldFrame> Preload::take_next() {
  const std::scoped_lock lock(mutex_);
  const std::size_t next = next_++;
  return next < frames_.size() ? frames_[next] : nullptr;
}

bool Preload::decode_one(FrameDecoder& decoder) {
  while (const auto frame = take_next()) {
    if (!frame->decode(decoder)) continue;
    if (frame->error() && on_error_ == OnError::stop) cancel();
    return true;
  }
  return false;
}

bool Preload::finished() {
  const auto has_stopped = [&] { return on_error_ == OnError::stop && !errors_.empty(); };
  for (; done_ < frames_.size() && !has_stopped(); ++done_) {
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
