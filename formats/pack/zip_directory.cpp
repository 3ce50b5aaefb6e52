// The numbers that place fields are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "formats/pack/zip_directory.hpp"

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/base/sort.hpp"
#include "formats/image/bytes.hpp"

namespace flipbook::core {
namespace {

struct ZipRecord {
  std::string_view signature;
  std::uint64_t size;  // without the names and extra fields that follow

  bool starts(ByteView bytes) const {
    return bytes.size() >= size && as_letters(bytes).starts_with(signature);
  }
};

constexpr ZipRecord local_record{"PK\3\4", 30};
constexpr ZipRecord central_record{"PK\1\2", 46};
constexpr ZipRecord end_record{"PK\5\6", 22};
constexpr ZipRecord end64_record{"PK\6\6", 56};
constexpr ZipRecord locator64_record{"PK\6\7", 20};

constexpr std::uint64_t longest_zip_comment = 0xFFFF;
constexpr std::uint64_t usual_tail = 8 * kibibyte;  // holds the end record, and a small directory
constexpr std::uint32_t deflate_method = 8;
constexpr std::uint32_t encrypted_flag = 1;
constexpr std::uint32_t sizes_follow_flag = 8;  // so that the local header need not have them

std::uint64_t zip_number_64(ByteView bytes, std::uint64_t at) {
  return little_endian_at(bytes, at, 4) | std::uint64_t{little_endian_at(bytes, at + 4, 4)} << 32;
}

// A damaged name may be long, and hold control characters or what is not UTF-8.
std::string printable_name(std::string_view name) {
  const auto ones = [](char c) { return std::size_t(std::countl_one(std::uint8_t(c))); };
  std::string shown;
  while (!name.empty() && shown.size() < 256) {
    const std::size_t length = ones(name[0]);
    const bool is_letter =
        length == 0 ? name[0] >= ' ' && name[0] <= '~'
                    : length >= 2 && length <= 4 &&
                          std::size_t(std::ranges::count(name.substr(1, length - 1), 1U, ones)) ==
                              length - 1;
    const std::string_view part = name.substr(0, is_letter && length > 0 ? length : 1);
    shown += is_letter ? std::string(part) : fmt::format("\\x{:02X}", std::uint8_t(part[0]));
    name.remove_prefix(part.size());
  }
  return shown;
}

// What a ZIP says of an entry twice: before its content, and in the directory.
struct ZipHeader {
  std::string name;
  std::uint32_t flags = 0;
  std::uint32_t method = 0;
  std::uint32_t crc = 0;
  std::uint64_t stored_size = 0;
  std::uint64_t size = 0;
  std::uint64_t offset = 0;  // of the local header; only the directory has it
  std::uint64_t length = 0;  // of this record
};

// Each of `numbers` that is all ones is the next one in the ZIP64 field.
void widen(ByteView extra, std::initializer_list<std::uint64_t*> numbers) {
  while (!extra.empty() && little_endian_at(extra, 0, 2) != 1)
    extra = part_of(extra, 4 + little_endian_at(extra, 2, 2));
  extra = part_of(extra, 4, little_endian_at(extra, 2, 2));
  for (std::uint64_t* number : numbers) {
    if (*number != UINT32_MAX || extra.size() < 8) continue;
    *number = zip_number_64(extra, 0);
    extra = part_of(extra, 8);
  }
}

// The path that a name stands for; "" for a folder. Nothing when it could lead out of the pack.
std::optional<std::string> entry_path(std::string_view name) {
  if (name == "./") return "";
  const auto path = project_path("", name);
  if (!path || name.find('\\') != std::string_view::npos ||
      std::ranges::count(split_fields(name, '/'), "..") > 0)
    return std::nullopt;
  return name.ends_with('/') ? "" : *path;
}

class ZipReader {
 public:
  ZipReader(const FileSource& holder, const std::string& path, std::uint64_t size)
      : holder_(holder), path_(path), size_(size) {}

  Result<ZipDirectory> read() {
    auto directory = read_entries();
    if (failure_) return *failure_;
    return directory;
  }

  Result<ZipDirectory> read_archive(const std::string& top) {
    is_pack_ = false;
    auto directory = read_archive_entries(top);
    if (failure_) return *failure_;
    return directory;
  }

 private:
  struct Extent {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t entries = 0;
    std::uint64_t origin = 0;  // that the stated offsets count from
  };

  // As much of the range as there is, until the next call. Many small reads become few large ones.
  ByteView bytes_at(std::uint64_t at, std::uint64_t count) {
    if (at >= size_ || failure_) return {};
    count = std::min(count, size_ - at);
    if (at < window_start_ || at + count > window_start_ + window_.size()) {
      window_start_ = at;
      const std::uint64_t least = holder_.is_remote() ? 0 : 4 * kibibyte;
      window_.resize(std::min(std::max(count, least), size_ - at));
      if (const Status read = holder_.read(path_, at, window_); !read) failure_ = read.error();
    }
    return failure_ ? ByteView() : part_of(window_, at - window_start_, count);
  }

  // Nothing unless there is such a record at `at`, which ends by `end`.
  std::optional<ZipHeader> header_at(const ZipRecord& record, std::uint64_t at, std::uint64_t end) {
    ByteView bytes = bytes_at(at, record.size);
    if (!record.starts(bytes)) return std::nullopt;
    const bool is_central = &record == &central_record;
    const auto field = [&](std::uint64_t place_in_local, std::size_t width) {
      return little_endian_at(bytes, place_in_local + (is_central ? 2 : 0), width);
    };
    ZipHeader header{.flags = field(6, 2),
                     .method = field(8, 2),
                     .crc = field(14, 4),
                     .stored_size = field(18, 4),
                     .size = field(22, 4),
                     .offset = is_central ? little_endian_at(bytes, 42, 4) : 0};
    const std::uint64_t name = field(26, 2), extra = field(28, 2);
    header.length = record.size + name + extra + (is_central ? little_endian_at(bytes, 32, 2) : 0);
    if (at + header.length > end) return std::nullopt;
    bytes = bytes_at(at + record.size, name + extra);
    header.name = as_letters(part_of(bytes, 0, name));
    widen(part_of(bytes, name), {&header.size, &header.stored_size, &header.offset});
    return header;
  }

  Error damaged(std::string_view how) const {
    return {ErrorCode::invalid, path_, "",
            fmt::format("the {} is damaged: {}", is_pack_ ? "pack" : "ZIP", how)};
  }

  // Why a file has no end record. Its local headers tell how far it gets.
  Error explain_missing_end() {
    if (!is_pack_) return {ErrorCode::invalid, path_, "", "this is not a folder or a whole ZIP"};
    const std::string_view opening = as_letters(bytes_at(0, 4));
    if (!local_record.signature.starts_with(opening))
      return {ErrorCode::invalid, path_, "", "this is not a pack; make one with sceneimport pack"};
    for (std::uint64_t at = 0;;) {
      const auto header = header_at(local_record, at, size_);
      if (!header) return damaged("it is cut short, or its directory is lost");
      at += header->length;
      if (header->stored_size > size_ - at)
        return damaged_entry(header->name, path_, "the pack is cut short here");
      at += header->stored_size;
    }
  }

  std::optional<std::uint64_t> find_end_record(std::uint64_t within) {
    const std::uint64_t start = size_ - std::min(size_, within);
    const ByteView tail = bytes_at(start, size_ - start);
    for (std::size_t at = tail.size(); at-- > 0;) {
      const ByteView rest = tail.subspan(at);
      if (!end_record.starts(rest)) continue;
      const std::uint64_t length = end_record.size + little_endian_at(rest, 20, 2);
      if (is_pack_ ? length == rest.size() : length <= rest.size()) return start + at;
    }
    return std::nullopt;
  }

  Result<Extent> find_directory() {
    auto found = find_end_record(usual_tail);
    if (!found) found = find_end_record(end_record.size + longest_zip_comment);
    if (!found) return explain_missing_end();
    ByteView end = bytes_at(*found, end_record.size);
    Extent extent{little_endian_at(end, 16, 4), *found, little_endian_at(end, 10, 2)};
    std::uint64_t length = little_endian_at(end, 12, 4);
    const ByteView locator = bytes_at(*found - locator64_record.size, locator64_record.size);
    if (locator64_record.starts(locator)) {
      const std::uint64_t at =
          is_pack_ ? zip_number_64(locator, 8) : *found - locator64_record.size - end64_record.size;
      end = bytes_at(at, end64_record.size);
      if (!end64_record.starts(end)) return damaged("its ZIP64 record is lost");
      extent = {zip_number_64(end, 48), at, zip_number_64(end, 32)};
      length = zip_number_64(end, 40);
    }
    const bool fits = extent.start <= extent.end && length <= extent.end - extent.start;
    extent.origin = extent.end - extent.start - length;
    if (!fits || (is_pack_ && extent.origin != 0))
      return damaged("its directory is not where its end says");
    extent.start += extent.origin;
    return extent;
  }

  // In the order of their contents.
  Result<std::vector<ZipHeader>> read_list(const Extent& extent) {
    if (!holder_.has_arrived(path_, {extent.start})) return not_arrived(path_);
    std::vector<ZipHeader> list;
    for (std::uint64_t at = extent.start; at < extent.end; at += list.back().length) {
      auto header = header_at(central_record, at, extent.end);
      if (!header && list.empty()) return damaged("its directory cannot be read");
      if (!header)
        return damaged_entry(list.back().name, path_, "the directory breaks off at this entry");
      list.push_back(std::move(*header));
    }
    if (list.size() != extent.entries) {
      return damaged(fmt::format("its directory lists {} entries, but should list {}", list.size(),
                                 extent.entries));
    }
    stable_sort_by(list, &ZipHeader::offset);
    return list;
  }

  // The header before an entry's content, whose room ends at `end`.
  std::optional<ZipHeader> local_header(ZipHeader listed, std::uint64_t end) {
    if (!holder_.is_remote()) return header_at(local_record, listed.offset, end);
    const std::uint64_t least = local_record.size + listed.name.size();
    if (listed.offset > end || listed.stored_size > end - listed.offset) return std::nullopt;
    listed.length = end - listed.offset - listed.stored_size;
    if (listed.length < least) return std::nullopt;
    if ((listed.flags & sizes_follow_flag) == 0) return listed;
    // Nothing but the header says how much of the spare room is after the content.
    if (!holder_.has_arrived(path_, {listed.offset, listed.length})) awaits_headers_ = true;
    if (awaits_headers_) return std::nullopt;
    return header_at(local_record, listed.offset, listed.offset + listed.length);
  }

  std::optional<Error> fault_of(const ZipHeader& listed,
                                const std::optional<ZipHeader>& local) const {
    const auto damage = [&](std::string_view how) {
      return damaged_entry(listed.name, path_, how);
    };
    const auto refusal = [&](std::string_view what) {
      return Error{ErrorCode::unsupported, printable_name(listed.name), "",
                   fmt::format("it is {} in {}, but a pack's entries must be stored as they are, "
                               "as by zip -0",
                               what, path_)};
    };
    if (!local) return damage("its header is not where the directory says");
    if (local->name != listed.name)
      return damage(fmt::format("its header calls it \"{}\"", printable_name(local->name)));
    if (local->method != listed.method || ((local->flags ^ listed.flags) & encrypted_flag) != 0)
      return damage("its header and the directory disagree on how it is stored");
    if ((listed.flags & encrypted_flag) != 0) return refusal("encrypted");
    if (listed.method != 0) return refusal("compressed");
    const ZipHeader& other = (local->flags & sizes_follow_flag) != 0 ? listed : *local;
    if (listed.stored_size != listed.size || other.size != listed.size ||
        other.stored_size != listed.size)
      return damage("the sizes that are stated for it disagree");
    if (other.crc != listed.crc) return damage("the checksums that are stated for it disagree");
    return std::nullopt;
  }

  Result<ZipDirectory> read_entries() {
    const auto extent = find_directory();
    const auto list = extent ? read_list(*extent) : extent.error();
    if (!list) return list.error();

    ZipDirectory directory;
    // Either of two names may be the true one, and what is damaged must not pass for absent.
    ZipDirectory other_names;
    ZipDirectory::value_type* previous = nullptr;  // the last one without a fault
    const auto end_previous_by = [&](std::uint64_t end) {
      if (!previous) return;
      auto& [path, entry] = *std::exchange(previous, nullptr);
      if (entry.size > end - entry.offset)
        entry.fault = damaged_entry(path, path_, "its stated size is more than it has room for");
    };
    for (std::size_t i = 0; i < list->size(); ++i) {
      const ZipHeader& listed = (*list)[i];
      const auto path = entry_path(listed.name);
      if (!path)
        return damaged_entry(listed.name, path_, "its name is not a plain path inside the pack");
      const std::uint64_t next = i + 1 < list->size() ? (*list)[i + 1].offset : extent->start;
      const auto local = local_header(listed, std::min(next, extent->start));
      if (local) end_previous_by(listed.offset);
      if (const auto other = local && local->name != listed.name ? entry_path(local->name) : "";
          other && !other->empty()) {
        other_names[*other].fault = damaged_entry(
            *other, path_,
            fmt::format("the directory calls it \"{}\"", printable_name(listed.name)));
      }
      if (path->empty()) continue;
      const auto [added, is_new] =
          directory.try_emplace(*path, ZipEntry{listed.offset + (local ? local->length : 0),
                                                listed.size, listed.crc, fault_of(listed, local)});
      if (!is_new) return damaged_entry(listed.name, path_, "two entries have this name");
      if (!added->second.fault) previous = &*added;
    }
    if (awaits_headers_) return not_arrived(path_);
    end_previous_by(extent->start);
    directory.merge(other_names);
    return directory;
  }

  ZipEntry archive_entry(const ZipHeader& listed, const Extent& extent) {
    const std::uint64_t at = extent.origin + listed.offset;
    const auto local = header_at(local_record, at, extent.start);
    if (!local || listed.stored_size > extent.start - at - local->length)
      return {.fault = damaged_entry(listed.name, path_, "it is not where the directory says")};
    ZipEntry entry{at + local->length, listed.size, listed.crc};
    if ((listed.flags & encrypted_flag) != 0 ||
        (listed.method != 0 && listed.method != deflate_method)) {
      entry.fault =
          Error{ErrorCode::unsupported, printable_name(listed.name), "",
                fmt::format("in {} it must be stored or deflated, and not encrypted", path_)};
    } else if (listed.method == deflate_method) {
      entry.deflated_size = listed.stored_size;
    } else if (listed.stored_size != listed.size) {
      entry.fault = damaged_entry(listed.name, path_, "the sizes that are stated for it disagree");
    }
    return entry;
  }

  Result<ZipDirectory> read_archive_entries(const std::string& top) {
    const auto extent = find_directory();
    const auto list = extent ? read_list(*extent) : extent.error();
    if (!list) return list.error();
    const std::string folder = top.empty() ? "" : top + '/';
    ZipDirectory directory;
    for (const ZipHeader& listed : *list) {
      const auto path = project_path("", listed.name);
      if (!path || listed.name.ends_with('/') || listed.name.ends_with('\\')) continue;
      if (*path == top || path->starts_with(folder))
        directory[*path] = archive_entry(listed, *extent);
    }
    return directory;
  }

  const FileSource& holder_;
  const std::string& path_;
  const std::uint64_t size_;
  bool is_pack_ = true;
  bool awaits_headers_ = false;
  Bytes window_;
  std::uint64_t window_start_ = 0;
  std::optional<Error> failure_;  // of a read, after which the file seems empty
};

}  // namespace

Result<ZipDirectory> read_zip_directory(const FileSource& holder, const std::string& path) {
  const auto size = holder.size(path);
  if (!size) return size.error();
  return ZipReader(holder, path, *size).read();
}

Result<ZipDirectory> read_archive_directory(const FileSource& holder, const std::string& path,
                                            const std::string& top) {
  const auto size = holder.size(path);
  if (!size) return size.error();
  return ZipReader(holder, path, *size).read_archive(top);
}

Result<const ZipEntry*> find_entry(const ZipDirectory& entries, const std::string& path) {
  const auto found = entries.find(path);
  if (found == entries.end()) return Error{ErrorCode::not_found, path, "", "no such file"};
  if (found->second.fault) return *found->second.fault;
  return &found->second;
}

std::vector<std::string> list_entries(const ZipDirectory& entries, const std::string& folder) {
  const std::string prefix = folder.empty() ? "" : folder + '/';
  std::vector<std::string> names;
  for (auto entry = entries.lower_bound(prefix);
       entry != entries.end() && entry->first.starts_with(prefix);) {
    const std::string& path = entry->first;
    const std::size_t slash = path.find('/', prefix.size());
    names.push_back(path.substr(0, slash).substr(prefix.size()));
    // '0' follows '/', so this leaps over all that a folder holds.
    entry = slash == std::string::npos ? std::next(entry)
                                       : entries.lower_bound(path.substr(0, slash) + '0');
  }
  return names;
}

Error damaged_entry(std::string_view entry, const std::string& zip, std::string_view how) {
  return {ErrorCode::invalid, printable_name(entry), "",
          fmt::format("this entry of {} is damaged: {}", zip, how)};
}

}  // namespace flipbook::core
