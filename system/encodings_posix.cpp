#include <array>
#include <cerrno>
#include <cstdint>
#include <memory>

#include <iconv.h>

#include "system/encodings.hpp"

namespace flipbook::core {

std::optional<DecodedText> decode_text(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> owner(converter,
                                                                                iconv_close);
  DecodedText text;
  char* in = const_cast<char*>(bytes.data());  // iconv only reads it
  std::size_t left = bytes.size();
  for (bool last = false; !last && text.is_whole;) {
    last = left == 0;  // some encodings hold a letter back, in case an accent follows
    std::array<char, 4096> chunk;
    char* out = chunk.data();
    std::size_t room = chunk.size();
    const bool stopped = iconv(converter, last ? nullptr : &in, &left, &out, &room) == SIZE_MAX;
    text.is_whole = !stopped || errno == E2BIG;
    text.utf8.append(chunk.data(), out);
  }
  return text;
}

std::string_view encodings_hint() {
  return "iconv -l lists them";
}

}  // namespace flipbook::core
