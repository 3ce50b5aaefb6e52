#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include <flipbook/flipbook.hpp>

#include "player/platform/disk.hpp"

namespace flipbook::preview {

// Serves a project from disk, and notices when anything that was asked for changes. That covers
// every file that a scene uses, and those that it looked for in vain.
class WatchedFiles final : public Files {
 public:
  explicit WatchedFiles(const std::filesystem::path& root);

  std::optional<std::uint64_t> size(const std::string& path) override;
  bool read(const std::string& path, std::uint64_t offset, std::span<std::byte> into) override;
  std::vector<std::string> list(const std::string& folder) override;

  // The files that have changed since the last call. It is empty when only a folder's list has.
  std::optional<std::vector<std::string>> take_changes();

 private:
  struct Stamp {
    std::filesystem::file_time_type time;
    std::uintmax_t size = 0;
    bool operator==(const Stamp&) const = default;
  };
  struct Watch {
    Stamp stamp;
    bool is_folder = false;
  };

  Stamp stamp_of(const std::string& path) const;
  void watch(const std::string& path, bool is_folder);
  void look_for_changes(const std::stop_token& stop);

  const std::filesystem::path root_;
  const core::DiskSource disk_;
  std::mutex mutex_;
  std::map<std::string, Watch> watches_;
  std::optional<std::vector<std::string>> changes_;
  std::jthread thread_;
};

}  // namespace flipbook::preview
