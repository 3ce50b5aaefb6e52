#include "importer/pack/cache.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "formats/pack/packed_clip.hpp"
#include "importer/footage/digest.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view entry_extension = ".fbcache";

// It follows the content. A machine with another byte order finds it damaged, and encodes anew.
struct EntryTrailer {
  double worst_frame = -1;  // negative for none
  double worst_tile = -1;
  std::uint32_t crc = 0;   // of the content
  std::uint32_t seal = 0;  // of the entry's name, and the fields above
};
using TrailerBytes = std::array<std::uint8_t, sizeof(EntryTrailer)>;

std::uint32_t seal_of(EntryTrailer trailer, const std::string& name) {
  trailer.seal = 0;
  return packed::checksum_of(std::bit_cast<TrailerBytes>(trailer),
                             packed::checksum_of(bytes_of(name)));
}

std::string entry_name(const std::string& recipe) {
  return hash_bytes(bytes_of(recipe)).substr(hash_prefix.size()).append(entry_extension);
}

std::optional<Encoded> read_entry(const fs::path& file, const std::string& name,
                                  const Observer& observer) {
  const DiskSource disk({});
  TrailerBytes end;
  const auto size = disk.size(file.string());
  if (!size || *size < end.size() || !disk.read(file.string(), *size - end.size(), end)) return {};
  const auto trailer = std::bit_cast<EntryTrailer>(end);
  const Content content{.file = file, .bytes = *size - end.size(), .crc = trailer.crc};
  if (trailer.seal != seal_of(trailer, name)) return {};
  if (!pour(content, observer, [](ByteView) { return Status(); })) return {};
  const auto stated = [](double psnr) { return psnr < 0 ? std::nullopt : std::optional(psnr); };
  return Encoded{content, {stated(trailer.worst_frame), stated(trailer.worst_tile)}, true};
}

}  // namespace

Result<std::unique_ptr<PackCache>> PackCache::open(const fs::path& folder, const fs::path& root,
                                                   const Observer& observer) {
  const fs::path wanted = folder.empty() ? root / default_cache_folder : folder;
  const bool is_new = !is_present(wanted);
  auto scratch = ScratchFolder::make_in(wanted);
  if (scratch) {
    if (const auto failure =
            is_new ? write_file(wanted / ".gitignore", bytes_of("*\n")) : std::error_code())
      return system_error(wanted.string(), "write there", failure);
    return std::make_unique<PackCache>(wanted, std::move(*scratch), observer);
  }
  if (!folder.empty()) return scratch.error();

  std::error_code failure;
  const fs::path temporary = fs::temp_directory_path(failure);
  if (failure) return scratch.error();
  auto passing = ScratchFolder::make_in(temporary);
  if (!passing) return passing.error();
  observer.note("the project is read-only, so nothing is kept for the next pack; give --cache DIR");
  const fs::path kept_briefly = passing->path();
  return std::make_unique<PackCache>(kept_briefly, std::move(*passing), observer);
}

std::optional<Encoded> PackCache::find(const std::string& recipe) {
  const std::string name = entry_name(recipe);
  if (const std::lock_guard lock(mutex_); held_.contains(name)) return held_[name];
  std::error_code ignored;
  const fs::path own = new_scratch_file();
  if (!fs::is_regular_file(folder_ / name, ignored) || duplicate(folder_ / name, own)) return {};
  const auto encoded = read_entry(own, name, observer_);
  if (!encoded) return {};
  mark_as_just_written(folder_ / name);
  return hold(name, *encoded);
}

Result<Encoded> PackCache::make(const std::string& recipe, const Encode& encode) {
  const std::string name = entry_name(recipe);
  Content content{.file = new_scratch_file(), .crc = 0};
  auto file = NewFile::create(content.file, folder_.string());
  if (!file) return file.error();
  const auto fidelity = encode([&](ByteView piece) {
    content.bytes += piece.size();
    content.crc = packed::checksum_of(piece, *content.crc);
    return file->write(piece);
  });
  EntryTrailer trailer{.crc = *content.crc};
  std::error_code ignored;
  if (!fidelity) {
    std::ignore = file->close();
    fs::remove(content.file, ignored);
    return fidelity.error();
  }
  trailer.worst_frame = fidelity->worst_frame.value_or(-1);
  trailer.worst_tile = fidelity->worst_tile.value_or(-1);
  trailer.seal = seal_of(trailer, name);
  if (const Status written = file->write(std::bit_cast<TrailerBytes>(trailer)); !written)
    return written.error();
  if (const Status closed = file->close(); !closed) return closed.error();

  // An entry that cannot be kept costs the next pack time, and this one nothing.
  if (const fs::path twin = new_scratch_file(); !duplicate(content.file, twin))
    fs::rename(twin, folder_ / name, ignored);
  return hold(name, {content, *fidelity});
}

void PackCache::prune(std::uint64_t spare_bytes) const {
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> spares;
  for (const std::string& name : DiskSource(folder_).list("")) {
    if (is_entry_name(name) && !held_.contains(name))
      spares.emplace_back(fs::last_write_time(folder_ / name, ignored), folder_ / name);
  }
  std::ranges::sort(spares, std::greater());
  for (const auto& [used, file] : spares) {
    constexpr std::uint64_t block = 4096;  // what the smallest file takes of a drive
    const std::uint64_t bytes = std::max<std::uint64_t>(fs::file_size(file, ignored), block);
    if (bytes <= spare_bytes) {
      spare_bytes -= bytes;
    } else {
      fs::remove(file, ignored);
    }
  }
}

bool PackCache::is_entry_name(std::string_view name) {
  return name.ends_with(entry_extension);
}

fs::path PackCache::new_scratch_file() {
  const std::lock_guard lock(mutex_);
  return scratch_.path() / std::to_string(scratch_files_++);
}

Encoded PackCache::hold(const std::string& name, const Encoded& encoded) {
  const std::lock_guard lock(mutex_);
  return held_.emplace(name, encoded).first->second;
}

}  // namespace flipbook::core::importer
