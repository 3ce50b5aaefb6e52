#include "formats/pack/zip_source.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/image/bytes.hpp"
#include "formats/pack/packed_clip.hpp"

namespace flipbook::core {
namespace {

constexpr std::uint64_t checked_block = 16 * kibibyte;
constexpr std::uint64_t bytes_verified_at_once = 16 * checked_block;

}  // namespace

Result<std::uint64_t> ZipSource::size(const std::string& path) const {
  const auto entry = find_entry(entries, path);
  if (!entry) return entry.error();
  return (*entry)->size;
}

Status ZipSource::read(const std::string& path, std::uint64_t offset,
                       std::span<std::uint8_t> into) const {
  const auto found = find_entry(entries, path);
  if (!found) return found.error();
  const ZipEntry& entry = **found;
  if (offset > entry.size || into.size() > entry.size - offset)
    return Error{ErrorCode::io, path, "", "cannot read all of it"};
  const bool is_clip = path.ends_with(".fbclip");
  if (!is_clip && !has_arrived(path, {})) return not_arrived(path);
  if (into.size() == entry.size) {
    if (Status read = read_unchecked(path, entry.offset, into); !read) return read;
    return packed::checksum_of(into) == entry.crc ? Status() : mismatch(path);
  }
  if (is_clip) return read_unchecked(path, entry.offset + offset, into);

  const auto sums = checksums_of(path, entry);
  if (!sums) return sums.error();
  const std::uint64_t first = offset / checked_block;
  const std::uint64_t last = (offset + into.size() + checked_block - 1) / checked_block;
  const std::uint64_t start = first * checked_block;
  Bytes blocks(std::min(last * checked_block, entry.size) - start);
  if (Status read = read_unchecked(path, entry.offset + start, blocks); !read) return read;
  if (packed::checksum_of(blocks, (**sums)[first]) != (**sums)[last]) return mismatch(path);
  std::ranges::copy(part_of(blocks, offset - start, into.size()), into.begin());
  return {};
}

std::vector<std::string> ZipSource::list(const std::string& folder) const {
  return list_entries(entries, folder);
}

bool ZipSource::has_arrived(const std::string& path, FilePart part) const {
  if (!holder_->is_remote()) return true;
  const auto entry = find_entry(entries, path);
  if (!entry || part.offset >= (*entry)->size) return true;
  return holder_->has_arrived(
      path_, {(*entry)->offset + part.offset, std::min(part.count, (*entry)->size - part.offset),
              part.keep});
}

Status ZipSource::verify(const std::string& path) const {
  const auto entry = find_entry(entries, path);
  const auto sums = entry ? checksums_of(path, **entry) : entry.error();
  return sums ? Status() : sums.error();
}

Status ZipSource::read_unchecked(const std::string& path, std::uint64_t at,
                                 std::span<std::uint8_t> into) const {
  const Status read = holder_->read(path_, at, into);
  if (read) return {};
  return Error{ErrorCode::io, path, "", fmt::format("{} (in {})", read.error().message, path_)};
}

Result<const ZipSource::Checksums*> ZipSource::checksums_of(const std::string& path,
                                                            const ZipEntry& entry) const {
  std::unique_lock lock(mutex_);
  if (const auto known = verified_.find(path); known != verified_.end()) return &known->second;
  lock.unlock();  // a sound that is playing must not wait for this one

  Checksums sums{0};
  Bytes bytes;
  for (std::uint64_t done = 0; done < entry.size; done += bytes.size()) {
    bytes.resize(std::min(bytes_verified_at_once, entry.size - done));
    if (const Status read = read_unchecked(path, entry.offset + done, bytes); !read)
      return read.error();
    for (std::uint64_t at = 0; at < bytes.size(); at += checked_block)
      sums.push_back(packed::checksum_of(part_of(bytes, at, checked_block), sums.back()));
  }
  if (sums.back() != entry.crc) return mismatch(path);
  lock.lock();
  return &verified_.try_emplace(path, std::move(sums)).first->second;
}

Error ZipSource::mismatch(const std::string& path) const {
  return damaged_entry(path, path_, "its content does not match its checksum");
}

}  // namespace flipbook::core
