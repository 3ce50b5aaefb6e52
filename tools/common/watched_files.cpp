#include "tools/preview/watched_files.hpp"

namespace flipbook::preview {

namespace fs = std::filesystem;

WatchedFiles::WatchedFiles(const fs::path& root)
    : root_(root),
      disk_(root),
      thread_([this](const std::stop_token& stop) { look_for_changes(stop); }) {}

std::optional<std::uint64_t> WatchedFiles::size(const std::string& path) {
  watch(path, false);
  const auto bytes = disk_.size(path);
  return bytes ? std::optional(*bytes) : std::nullopt;
}

bool WatchedFiles::read(const std::string& path, std::uint64_t offset, std::span<std::byte> into) {
  return bool(
      disk_.read(path, offset, {reinterpret_cast<std::uint8_t*>(into.data()), into.size()}));
}

std::vector<std::string> WatchedFiles::list(const std::string& folder) {
  watch(folder, true);
  return disk_.list(folder);
}

std::optional<std::vector<std::string>> WatchedFiles::take_changes() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(changes_, std::nullopt);
}

WatchedFiles::Stamp WatchedFiles::stamp_of(const std::string& path) const {
  std::error_code missing;
  return {fs::last_write_time(root_ / path, missing), fs::file_size(root_ / path, missing)};
}

void WatchedFiles::watch(const std::string& path, bool is_folder) {
  const Stamp stamp = stamp_of(path);
  const std::scoped_lock lock(mutex_);
  watches_.try_emplace(path, stamp, is_folder);
}

void WatchedFiles::look_for_changes(const std::stop_token& stop) {
  std::condition_variable_any timer;
  std::optional<std::vector<std::string>> pending;
  std::unique_lock lock(mutex_);
  while (!timer.wait_for(lock, stop, std::chrono::milliseconds(100),
                         [&] { return stop.stop_requested(); })) {
    bool quiet = true;
    // Entries are never erased, so the walk survives others being added while it is unlocked.
    for (auto& [path, watched] : watches_) {
      lock.unlock();
      const Stamp now = stamp_of(path);
      lock.lock();
      if (std::exchange(watched.stamp, now) == now) continue;
      quiet = false;
      if (!pending) pending.emplace();
      if (!watched.is_folder) pending->push_back(path);
    }
    // Held back until a round finds nothing new, so that a save is read whole.
    if (quiet && pending && !changes_) changes_ = std::exchange(pending, std::nullopt);
  }
}

}  // namespace flipbook::preview
