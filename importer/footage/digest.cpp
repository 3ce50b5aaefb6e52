#include "importer/footage/digest.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/base/limits.hpp"
#include "player/platform/disk.hpp"

extern "C" {
#include <libavutil/mem.h>
#include <libavutil/murmur3.h>
}

namespace flipbook::core::importer {
namespace {

class Hasher {
 public:
  Hasher() { av_murmur3_init(state_.get()); }

  void add(std::span<const std::uint8_t> bytes) {
    av_murmur3_update(state_.get(), bytes.data(), bytes.size());
  }
  Digest finish() {
    Digest digest;
    av_murmur3_final(state_.get(), digest.data());
    return digest;
  }
  std::string finish_as_text() {
    return fmt::format("{}{:02x}", hash_prefix, fmt::join(finish(), ""));
  }

 private:
  std::unique_ptr<AVMurMur3, void (*)(void*)> state_{av_murmur3_alloc(), av_free};
};

}  // namespace

Digest digest_of(const Planes& picture) {
  Hasher hasher;
  const std::size_t width = picture.size().width;
  for (int plane = 0; plane < picture.count(); ++plane) {
    for (int y = 0; y < picture.size().height; ++y) hasher.add({picture.row(plane, y), width});
  }
  return hasher.finish();
}

std::string hash_bytes(std::span<const std::uint8_t> bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.finish_as_text();
}

Result<std::string> hash_files(std::span<const fs::path> files, const Observer& observer) {
  Hasher hasher;
  const Status read = read_in_blocks(files, observer, std::bind_front(&Hasher::add, &hasher));
  if (!read) return read.error();
  return hasher.finish_as_text();
}

Status read_in_blocks(std::span<const fs::path> files, const Observer& observer,
                      const std::function<void(std::span<const std::uint8_t>)>& take) {
  const DiskSource disk({});
  Bytes block;
  for (const fs::path& file : files) {
    const auto size = disk.size(file.string());
    if (!size) return size.error();
    for (std::uint64_t offset = 0; offset < *size; offset += block.size()) {
      if (observer.cancelled()) return cancellation();
      block.resize(std::min(mebibyte, *size - offset));
      if (Status read = disk.read(file.string(), offset, block); !read) return read;
      take(block);
    }
  }
  return {};
}

}  // namespace flipbook::core::importer
