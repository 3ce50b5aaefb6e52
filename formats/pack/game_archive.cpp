#include "formats/pack/game_archive.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <mutex>
#include <new>
#include <utility>

#include <zlib.h>

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "formats/pack/packed_clip.hpp"
#include "formats/pack/zip_directory.hpp"

namespace flipbook::core {
namespace {

constexpr std::uint64_t inflated_at_once = 64 * kibibyte;
constexpr std::uint64_t shortest_stride = 4 * inflated_at_once;
constexpr std::uint64_t most_landmarks = 1024;  // in one entry, at 40 KB each
constexpr std::size_t most_recent_places = 16;

// A place in a deflated entry, with all that it takes to go on from there.
struct Inflater {
  Inflater() {
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater& other) : taken(other.taken), given(other.given) {
    if (inflateCopy(&stream, const_cast<z_stream*>(&other.stream)) != Z_OK) throw std::bad_alloc();
  }
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream); }

  z_stream stream{};
  std::uint64_t taken = 0, given = 0;  // bytes in and out
};

// Deflate can only be read forwards. So a read starts from the nearest place before it that an
// earlier one has left: a landmark, passed at every stride, or the end of a recent read.
class InflaterPlaces {
 public:
  std::unique_ptr<Inflater> resume(const ZipEntry& entry, std::uint64_t offset) {
    const std::scoped_lock lock(mutex_);
    const auto after = places_.upper_bound({entry.offset, offset});
    if (after == places_.begin() || std::prev(after)->first.first != entry.offset)
      return std::make_unique<Inflater>();
    return std::make_unique<Inflater>(std::prev(after)->second);
  }

  void leave(const ZipEntry& entry, const Inflater& inflater, bool is_landmark) {
    const std::scoped_lock lock(mutex_);
    const auto [place, is_new] = places_.try_emplace({entry.offset, inflater.given}, inflater);
    if (!is_new || is_landmark) return;
    recent_.push_back(place->first);
    if (recent_.size() <= most_recent_places) return;
    places_.erase(recent_.front());
    recent_.pop_front();
  }

 private:
  using Key = std::pair<std::uint64_t, std::uint64_t>;  // the entry's offset, and one within it

  std::mutex mutex_;
  std::map<Key, Inflater> places_;
  std::deque<Key> recent_;
};

class GameArchive final : public FileSource {
 public:
  GameArchive(std::shared_ptr<const FileSource> holder, std::string zip, ZipDirectory entries)
      : holder_(std::move(holder)), zip_(std::move(zip)), entries_(std::move(entries)) {}

  Result<std::uint64_t> size(const std::string& path) const override {
    const auto entry = find_entry(entries_, path);
    if (!entry) return entry.error();
    return (*entry)->size;
  }

  Status read(const std::string& path, std::uint64_t offset,
              std::span<std::uint8_t> into) const override {
    const auto found = find_entry(entries_, path);
    if (!found) return found.error();
    const ZipEntry& entry = **found;
    if (offset > entry.size || into.size() > entry.size - offset)
      return Error{ErrorCode::io, path, "", "cannot read all of it"};
    Status read = entry.deflated_size ? read_deflated(path, entry, offset, into)
                                      : holder_->read(zip_, entry.offset + offset, into);
    if (!read || into.size() < entry.size || packed::checksum_of(into) == entry.crc) return read;
    return damaged_entry(path, zip_, "its content does not match its checksum");
  }

  std::vector<std::string> list(const std::string& folder) const override {
    return list_entries(entries_, folder);
  }

 private:
  Status read_deflated(const std::string& path, const ZipEntry& entry, std::uint64_t offset,
                       std::span<std::uint8_t> into) const {
    const std::uint64_t stride = std::max(shortest_stride, entry.size / most_landmarks);
    const std::uint64_t end = offset + into.size();
    const auto inflater = places_.resume(entry, offset);
    auto& [stream, taken, given] = *inflater;
    stream.avail_in = 0;
    Bytes input, passed_over(given < offset ? inflated_at_once : 0);
    while (given < end) {
      if (stream.avail_in == 0) {
        input.resize(std::min(inflated_at_once, *entry.deflated_size - taken));
        if (Status read = holder_->read(zip_, entry.offset + taken, input); !read) return read;
        stream.next_in = input.data();
        stream.avail_in = static_cast<uInt>(input.size());
      }
      const std::uint64_t wanted = std::min(
          {inflated_at_once, stride - given % stride, (given < offset ? offset : end) - given});
      stream.next_out = given < offset ? passed_over.data() : &into[given - offset];
      stream.avail_out = static_cast<uInt>(wanted);
      const uInt offered = stream.avail_in;
      const int result = inflate(&stream, Z_NO_FLUSH);
      taken += offered - stream.avail_in;
      given += wanted - stream.avail_out;
      if (result == Z_MEM_ERROR) throw std::bad_alloc();
      if (result != Z_OK && given < end) return damaged_entry(path, zip_, "it cannot be inflated");
      const bool is_landmark = given > 0 && given % stride == 0;
      if (given < entry.size && (is_landmark || given == end))
        places_.leave(entry, *inflater, is_landmark);
    }
    return {};
  }

  const std::shared_ptr<const FileSource> holder_;
  const std::string zip_;
  const ZipDirectory entries_;
  mutable InflaterPlaces places_;
};

}  // namespace

Result<std::shared_ptr<const FileSource>> open_game_archive(
    std::shared_ptr<const FileSource> holder, const std::string& zip, const std::string& path) {
  const auto inside = project_path("", path.substr(zip.size() + 1));
  if (!inside && path.find("..", zip.size()) != std::string::npos)
    return Error{ErrorCode::io, path, "", "no such file"};
  const std::string top = inside ? *inside : "";
  const auto found = read_archive_directory(*holder, zip, top);
  if (!found) return found.error();
  ZipDirectory entries;
  for (const auto& [name, entry] : *found)
    entries.emplace(top.empty() ? join_path(path, name) : path + name.substr(top.size()), entry);
  return std::shared_ptr<const FileSource>(
      std::make_shared<GameArchive>(std::move(holder), zip, std::move(entries)));
}

}  // namespace flipbook::core
