#include "importer/pack/content.hpp"

#include <algorithm>

#include "formats/base/limits.hpp"
#include "formats/pack/packed_clip.hpp"
#include "importer/store/system.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {

Result<std::uint32_t> pour(const Content& content, const Observer& observer,
                           const ByteSink& write) {
  if (observer.cancelled()) return cancellation();
  if (content.file.empty()) {
    if (const Status written = write(bytes_of(content.text)); !written) return written.error();
    return packed::checksum_of(bytes_of(content.text));
  }
  const DiskSource disk({});
  const std::string name = content.file.string();
  std::uint32_t crc = 0;
  Bytes block;
  for (std::uint64_t offset = 0; offset < content.bytes; offset += block.size()) {
    if (observer.cancelled()) return cancellation();
    block.resize(std::min(mebibyte, content.bytes - offset));
    if (const Status read = disk.read(name, offset, block); !read) return read.error();
    if (const Status written = write(block); !written) return written.error();
    crc = packed::checksum_of(block, crc);
  }
  if (content.crc && crc != *content.crc) return changed_meanwhile(name);
  return crc;
}

Result<NewFile> NewFile::create(const fs::path& path, std::string name) {
  std::error_code failure;
  fs::create_directories(path.parent_path(), failure);
  if (failure) return system_error(name, "write it", failure);
  OpenFile file = create_file(path, IfPresent::fail, failure);
  if (!file) return system_error(name, "write it", failure);
  return NewFile(std::move(file), path, std::move(name));
}

Status NewFile::write(ByteView bytes) {
  const bool written =
      bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1;
  return written ? Status() : last_failure();
}

Status NewFile::close() {
  return std::fclose(file_.release()) == 0 ? Status() : last_failure();
}

Status NewFile::close_flushed() {
  if (Status closed = close(); !closed) return closed;
  const std::error_code failure = flush_file(path_);
  return failure ? system_error(name_, "write it", failure) : Status();
}

Error NewFile::last_failure() const {
  return system_error(name_, "write it", last_system_error());
}

}  // namespace flipbook::core::importer
