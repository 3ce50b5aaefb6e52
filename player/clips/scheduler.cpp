#include "player/clips/scheduler.hpp"

#include <algorithm>
#include <random>

namespace flipbook::core {

std::shared_ptr<HeldFrame> Scheduler::find(const ClipReader& clip, std::size_t index) {
  const std::scoped_lock lock(index_mutex_);
  const auto entry = held_.find(clip.name(index));
  auto frame = entry == held_.end() ? nullptr : entry->second.lock();
  return frame && frame->size() == clip.size && !frame->error() ? frame : nullptr;
}

std::shared_ptr<HeldFrame> Scheduler::hold(const std::shared_ptr<const ClipReader>& clip,
                                           std::size_t index) {
  if (auto held = find(*clip, index)) return held;
  auto frame = std::make_shared<HeldFrame>(clip, index, ledger);
  const std::scoped_lock lock(index_mutex_);
  held_[clip->name(index)] = frame;
  return frame;
}

void Scheduler::forget_released() {
  const std::scoped_lock lock(index_mutex_);
  std::erase_if(held_, [](const auto& entry) { return entry.second.expired(); });
}

void Scheduler::forget(const std::string& path) {
  exchange_streams({});
  const std::scoped_lock lock(index_mutex_);
  held_.erase(path);
  const std::string folder = path.empty() ? "" : path + '/';
  auto entry = held_.lower_bound(folder);
  while (entry != held_.end() && entry->first.starts_with(folder)) entry = held_.erase(entry);
}

Scheduler::Streams Scheduler::exchange_streams(Streams kept) {
  const std::scoped_lock lock(index_mutex_);
  return std::exchange(kept_, std::move(kept));
}

void Scheduler::add(const std::shared_ptr<Chore>& chore, bool urgent) {
  {
    const std::scoped_lock lock(mutex_);
    auto& chores = urgent ? urgent_ : ordinary_;
    // Only when the list would grow, so that adding many takes linear time.
    if (chores.size() == chores.capacity())
      std::erase_if(chores, [](const auto& old) { return old.expired(); });
    chores.push_back(chore);
  }
  wake();
}

void Scheduler::wake() {
  const std::scoped_lock lock(mutex_);
  ++wakes_;
  while (workers_.size() < executor_.width()) {
    // One renderer may draw several players, so each decoder counts its ids from somewhere else.
    std::random_device source;
    FrameDecoder& decoder = workers_.emplace_back().decoder;
    decoder.next_id = std::uniform_int_distribution<std::uint64_t>()(source);
    decoder.may_pause = !executor_.has_threads();
  }
  for (Worker& worker : workers_) {
    if (worker.busy) continue;
    executor_.repeat(Lane::parallel, [this, &worker] { return decode_next(worker); });
    worker.busy = true;
  }
}

bool Scheduler::decode_next(Worker& worker) {
  if (worker.decoder.is_paused()) {
    worker.decoder.go_on();
    if (!worker.decoder.is_paused()) worker.unfinished = nullptr;
    return true;
  }
  auto& chores = worker.chores;
  std::unique_lock lock(mutex_);
  const std::uint64_t seen = wakes_;
  chores = urgent_;
  // Streams take turns, so that one filling its window does not starve another.
  if (!chores.empty())
    std::rotate(chores.begin(), chores.begin() + turn_++ % chores.size(), chores.end());
  chores.insert(chores.end(), ordinary_.begin(), ordinary_.end());
  lock.unlock();
  const bool worked = std::ranges::any_of(chores, [&](const auto& weak) {
    const auto chore = weak.lock();
    if (!chore || !chore->decode_one(worker.decoder)) return false;
    if (worker.decoder.is_paused()) worker.unfinished = chore;
    return true;
  });
  lock.lock();
  return worker.busy = worked || wakes_ != seen;
}

void Scheduler::discard(Litter litter) {
  if (litter.empty()) return;
  executor_.repeat(Lane::serial, [litter = std::move(litter)]() mutable {
    litter.pop_back();
    return !litter.empty();
  });
}

}  // namespace flipbook::core
