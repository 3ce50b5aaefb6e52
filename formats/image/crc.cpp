#include "formats/image/crc.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <libdeflate.h>

namespace flipbook::core {
namespace {

std::uint32_t libdeflate_crc32_of(ByteView bytes, std::uint32_t so_far) {
  return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
}

}  // namespace

std::uint32_t crc32_of(ByteView bytes, std::uint32_t so_far) {
#ifdef __wasm__
  return folded_crc32_of(bytes, so_far);
#else
  return libdeflate_crc32_of(bytes, so_far);
#endif
}

// The CRC's polynomial divides y^300 + y^155 + y^117 + y^89 + 1, where y is a shift by one word. So
// the sum stays the same when a word is cleared, and XORed into four later ones. That vectorises,
// and leaves only the last 300 words for the tables.
std::uint32_t folded_crc32_of(ByteView bytes, std::uint32_t so_far) {
  using Word = std::uint32_t;
  constexpr std::size_t reach = 300, batch = 1024;  // words
  if (bytes.size() < 2 * reach * sizeof(Word)) return libdeflate_crc32_of(bytes, so_far);

  std::array<Word, reach + batch> words{};  // those last cleared, and then the next
  Word* const next = &words[reach];
  auto* const next_bytes = reinterpret_cast<std::uint8_t*>(next);
  Word start = ~so_far;
  while (const std::size_t count = std::min(batch, bytes.size() / sizeof(Word) - reach)) {
    std::memcpy(next, bytes.data(), count * sizeof(Word));
    bytes = bytes.subspan(count * sizeof(Word));
    for (std::size_t i = 0; i < sizeof(Word); ++i, start >>= 8) next_bytes[i] ^= start & 0xff;
    for (std::size_t i = 0; i < count; ++i)
      words[i + 300] ^= words[i + 155] ^ words[i + 117] ^ words[i + 89] ^ words[i];
    std::memmove(words.data(), &words[count], reach * sizeof(Word));
  }

  std::array<Word, reach> last{};
  std::memcpy(last.data(), bytes.data(), sizeof last);
  std::fill_n(next, reach, 0);
  for (std::size_t i = 0; i < reach; ++i)
    last[i] ^= words[i + 155] ^ words[i + 117] ^ words[i + 89] ^ words[i];
  return libdeflate_crc32_of(bytes.subspan(sizeof last),
                             libdeflate_crc32(~0U, last.data(), sizeof last));
}

}  // namespace flipbook::core
