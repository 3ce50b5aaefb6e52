#include "player/frames/preload.hpp"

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
  if (!decoded) error_ = decoded.error();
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

bool Preload::decode_one(FrameDecoder& decoder) {
  for (std::size_t i = next_++; i < frames_.size(); i = next_++) {
    if (frames_[i]->decode(decoder)) return true;
  }
  return false;
}

bool Preload::finished() {
  while (ready_ < frames_.size() && frames_[ready_]->frame()) ++ready_;
  return ready_ == frames_.size() || error();
}

double Preload::progress() const {
  return frames_.empty() ? 1 : static_cast<double>(ready_) / static_cast<double>(frames_.size());
}

}  // namespace flipbook::core
