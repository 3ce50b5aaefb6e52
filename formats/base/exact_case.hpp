#pragma once

#include <map>
#include <mutex>
#include <set>

#include "formats/base/file_source.hpp"
#include "formats/base/paths.hpp"
#include "formats/base/portable_names.hpp"

namespace flipbook::core {

// Hides a file that was found only because the system ignores letter case, as Linux and a pack do
// not. It lists each folder once, so it is for one check or one pack.
class ExactCase final : public FileSource {
 public:
  explicit ExactCase(std::shared_ptr<const FileSource> files) : files_(std::move(files)) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    auto bytes = files_->size(path);
    if (!bytes || !is_miscased(path)) return bytes;
    return Error{ErrorCode::not_found, path, "", "no such file"};
  }
  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    return files_->read(path, offset, into);
  }
  std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> names = files_->list(folder);
    if (!names.empty() && is_miscased(folder)) names.clear();
    return names;
  }

  bool is_miscased(std::string_view path) const {
    const std::scoped_lock lock(mutex_);
    for (; !path.empty(); path = parent_path(path)) {
      const auto [folder, is_new] = spellings_.try_emplace(std::string(parent_path(path)));
      for (const std::string& name : is_new ? files_->list(folder->first) : Names())
        folder->second[fold_case(name)].insert(name);
      const auto twins = folder->second.find(fold_case(file_name(path)));
      if (twins != folder->second.end() && !twins->second.contains(std::string(file_name(path))))
        return true;
    }
    return false;
  }

 private:
  using Names = std::vector<std::string>;
  using Spellings = std::map<std::string, std::set<std::string>>;  // by their folded name

  const std::shared_ptr<const FileSource> files_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, Spellings> spellings_;  // by folder
};

}  // namespace flipbook::core
