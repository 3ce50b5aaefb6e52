#include "player/engine/remote_files.hpp"

namespace flipbook::core {

Status RemoteFiles::read(const std::string& path, std::uint64_t offset,
                         std::span<std::uint8_t> into) const {
  if (!has_arrived(path, {offset, into.size(), /*keep=*/false})) return not_arrived(path);
  return files_->read(path, offset, into);
}

bool RemoteFiles::has_arrived(const std::string& path, FilePart part) const {
  if (part.count == 0 || files_->has_arrived(path, part)) return true;
  if (missed_) missed_->emplace_back(path, part);
  return false;
}

bool RemoteFiles::have_arrived(const Missed& parts) const {
  bool all = true;
  for (const auto& [path, part] : parts) all &= has_arrived(path, part);
  return all;
}

}  // namespace flipbook::core
