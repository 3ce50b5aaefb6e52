#pragma once

#include "formats/base/embedded.hpp"

namespace flipbook::core {

// For flipbook_embed, which gives a sound stream and just the `room` that it fills. Returns that.
std::span<const std::uint8_t> gunzip(std::span<const std::uint8_t> stream,
                                     std::span<std::uint8_t> room);

}  // namespace flipbook::core
