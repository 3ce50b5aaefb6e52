// A game's files while they download. Nothing waits for them: a job that finds one missing has its
// result thrown away, and is done again once all that it missed has arrived.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

using Missed = std::vector<std::pair<std::string, FilePart>>;

// For a player with no threads.
class RemoteFiles final : public FileSource {
 public:
  explicit RemoteFiles(std::shared_ptr<const FileSource> files) : files_(std::move(files)) {}

  Result<std::uint64_t> size(const std::string& path) const override { return files_->size(path); }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override;
  std::vector<std::string> list(const std::string& folder) const override {
    return files_->list(folder);
  }
  bool is_remote() const override { return true; }
  bool has_arrived(const std::string& path, FilePart part) const override;

  bool have_arrived(const Missed& parts) const;

 private:
  friend class Attempt;

  const std::shared_ptr<const FileSource> files_;
  mutable Missed* missed_ = nullptr;  // of the innermost attempt
};

// While it lasts, it notes what is asked of `remote` in vain. That may be null, for files at hand.
class Attempt {
 public:
  explicit Attempt(const RemoteFiles* remote)
      : remote_(remote), outer_(remote ? std::exchange(remote->missed_, &missed) : nullptr) {}
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() {
    if (remote_) remote_->missed_ = outer_;
  }

  Status status() const { return missed.empty() ? Status() : not_arrived(missed[0].first); }

  Missed missed;

 private:
  const RemoteFiles* remote_;
  Missed* outer_;
};

}  // namespace flipbook::core
