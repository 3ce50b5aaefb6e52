#pragma once

#include <map>
#include <mutex>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

// A project that is taken not to change while this lives, so that what its scenes share, such as
// strings, fonts and listings, is read once. Each of `patches` is a file that reads otherwise.
class FrozenFiles final : public FileSource {
 public:
  using Patches = std::map<std::string, std::string>;

  explicit FrozenFiles(std::shared_ptr<const FileSource> files, Patches patches = {})
      : files_(std::move(files)), patches_(std::move(patches)) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    return patches_.contains(path) ? std::uint64_t{patches_.at(path).size()} : files_->size(path);
  }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    if (!patches_.contains(path)) return files_->read(path, offset, into);
    patches_.at(path).copy(reinterpret_cast<char*>(into.data()), into.size(), offset);
    return {};
  }
  std::vector<std::string> list(const std::string& folder) const override {
    return files_->list(folder);
  }

 private:
  Answer recall(const Question& question, const std::function<Answer()>& make) const override {
    const std::scoped_lock lock(mutex_);
    Answer& answer = answers_[question];
    return answer ? answer : answer = make();
  }

  const std::shared_ptr<const FileSource> files_;
  const Patches patches_;
  mutable std::recursive_mutex mutex_;  // one answer may need another
  mutable std::map<Question, Answer> answers_;
};

}  // namespace flipbook::core
