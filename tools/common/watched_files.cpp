#include "tools/common/watched_files.hpp"

namespace flipbook::core {

WatchedFiles::WatchedFiles(const fs::path& root, std::chrono::milliseconds interval) : root_(root) {
  executor_.repeat(Lane::serial, [this, interval] { return look_for_changes(interval); });
}

WatchedFiles::~WatchedFiles() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  timer_.notify_all();
}

Result<std::uint64_t> WatchedFiles::size(const std::string& path) const {
  watch(path, false);
  return disk_.size(path);
}

std::vector<std::string> WatchedFiles::list(const std::string& folder) const {
  watch(folder, true);
  return disk_.list(folder);
}

std::optional<std::vector<std::string>> WatchedFiles::take_changes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(changes_, std::nullopt);
}

bool WatchedFiles::is_changing(const std::string& path) const {
  const Stamp now = stamp_of(path);
  const std::scoped_lock lock(mutex_);
  const auto watched = watches_.find(path);
  return pending_ || changes_ || (watched != watches_.end() && watched->second.stamp != now);
}

WatchedFiles::Stamp WatchedFiles::stamp_of(const std::string& path) const {
  std::error_code missing;
  return {fs::last_write_time(root_ / path, missing), fs::file_size(root_ / path, missing)};
}

void WatchedFiles::watch(const std::string& path, bool is_folder) const {
  const Stamp stamp = stamp_of(path);
  const std::scoped_lock lock(mutex_);
  watches_.try_emplace(path, stamp, is_folder);
}

bool WatchedFiles::look_for_changes(std::chrono::milliseconds after) {
  std::unique_lock lock(mutex_);
  if (timer_.wait_for(lock, after, [&] { return closing_; })) return false;
  bool quiet = true;
  // Entries are never erased, so the walk survives others being added while it is unlocked.
  for (auto& [path, watched] : watches_) {
    lock.unlock();
    const Stamp now = stamp_of(path);
    lock.lock();
    if (std::exchange(watched.stamp, now) == now) continue;
    quiet = false;
    if (!pending_) pending_.emplace();
    if (!watched.is_folder) pending_->push_back(path);
  }
  // Held back until a round finds nothing new, so that a save is read whole.
  if (quiet && pending_ && !changes_) changes_ = std::exchange(pending_, std::nullopt);
  return true;
}

}  // namespace flipbook::core
