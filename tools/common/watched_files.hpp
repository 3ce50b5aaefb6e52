#pragma once

#include <condition_variable>
#include <map>
#include <mutex>

#include "player/platform/disk.hpp"
#include "player/platform/executor.hpp"

namespace flipbook::core {

// Serves a project from disk, and notices when anything that was asked for changes. That covers
// every file that a scene uses, and those that it looked for in vain.
class WatchedFiles final : public FileSource {
 public:
  WatchedFiles(const fs::path& root, std::chrono::milliseconds interval);
  ~WatchedFiles() override;

  Result<std::uint64_t> size(const std::string& path) const override;
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    return disk_.read(path, offset, into);
  }
  std::vector<std::string> list(const std::string& folder) const override;

  // The files that have changed since the last call. It is empty when only a folder's list has.
  std::optional<std::vector<std::string>> take_changes();
  bool is_changing(const std::string& path) const;  // so that take_changes is about to give it

 private:
  struct Stamp {
    fs::file_time_type time;
    std::uintmax_t size = 0;
    bool operator==(const Stamp&) const = default;
  };
  struct Watch {
    Stamp stamp;
    bool is_folder = false;
  };

  Stamp stamp_of(const std::string& path) const;
  void watch(const std::string& path, bool is_folder) const;
  bool look_for_changes(std::chrono::milliseconds after);

  const fs::path root_;
  const DiskSource disk_{root_};
  mutable std::mutex mutex_;
  mutable std::map<std::string, Watch> watches_;
  std::optional<std::vector<std::string>> pending_, changes_;
  std::condition_variable timer_;
  bool closing_ = false;
  Executor executor_{1};
};

}  // namespace flipbook::core
