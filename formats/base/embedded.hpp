#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace flipbook::core {

// A file compiled into the library by flipbook_embed (cmake/embed.cmake).
struct EmbeddedFile {
  std::string_view name;  // without its folder
  std::span<const std::uint8_t> bytes;
};

}  // namespace flipbook::core
