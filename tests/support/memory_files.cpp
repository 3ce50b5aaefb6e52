#include "tests/support/memory_files.hpp"

#include <algorithm>
#include <set>

namespace flipbook::test {

void MemoryFiles::put(const std::string& path, std::string_view text) {
  put(path, core::Bytes(text.begin(), text.end()));
}

void MemoryFiles::put(const std::string& path, core::Bytes bytes) {
  const std::scoped_lock lock(mutex_);
  files_[path] = std::move(bytes);
}

void MemoryFiles::remove(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  files_.erase(path);
}

core::Result<std::uint64_t> MemoryFiles::size(const std::string& path) const {
  const std::scoped_lock lock(mutex_);
  const auto found = files_.find(path);
  if (found == files_.end())
    return core::Error{core::ErrorCode::not_found, path, "", "no such file"};
  return found->second.size();
}

core::Status MemoryFiles::read(const std::string& path, std::uint64_t offset,
                               std::span<std::uint8_t> into) const {
  if (before_read) before_read(path);
  const std::scoped_lock lock(mutex_);
  const auto found = files_.find(path);
  if (found == files_.end() || offset + into.size() > found->second.size()) {
    return core::Error{core::ErrorCode::io, path, "", "cannot read it"};
  }
  std::copy_n(found->second.data() + offset, into.size(), into.data());
  return {};
}

std::vector<std::string> MemoryFiles::list(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  const std::string prefix = folder.empty() ? "" : folder + "/";
  std::set<std::string> names;
  for (const auto& [path, bytes] : files_) {
    if (!path.starts_with(prefix)) continue;
    names.insert(path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size()));
  }
  return {names.begin(), names.end()};
}

}  // namespace flipbook::test
