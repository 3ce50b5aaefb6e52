#include "formats/image/pixel_buffer.hpp"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace flipbook::core {
namespace {

constexpr std::size_t huge_page_bytes = 2 << 20;

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes < huge_page_bytes ? alignof(std::max_align_t) : huge_page_bytes};
}

}  // namespace

void PixelBuffer::reserve(std::size_t bytes) {
  if (bytes_ && bytes <= bytes_.get_deleter().capacity) return;
  bytes_ = {static_cast<std::uint8_t*>(::operator new(bytes, alignment_for(bytes))), {bytes}};
#ifdef __linux__
  // Whole pages only, so that no more is resident than was asked for. A refusal only costs time.
  if (bytes >= huge_page_bytes) madvise(data(), bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
#endif
}

void PixelBuffer::Release::operator()(std::uint8_t* bytes) const {
  ::operator delete(bytes, alignment_for(capacity));
}

}  // namespace flipbook::core
