// 128-bit fingerprints, to tell whether content has changed. They are no defence against forgery.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>

#include "formats/write/png/planes.hpp"
#include "importer/footage/observer.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

using Digest = std::array<std::uint8_t, 16>;

Digest digest_of(const Planes& picture);

// As clip.json records them: this, and then 32 hexadecimal digits.
inline constexpr std::string_view hash_prefix = "murmur3:";

std::string hash_bytes(std::span<const std::uint8_t> bytes);
// Of the files' content, in this order.
Result<std::string> hash_files(std::span<const fs::path> files, const Observer& observer);

// For a hash to be made of files of any size.
Status read_in_blocks(std::span<const fs::path> files, const Observer& observer,
                      const std::function<void(std::span<const std::uint8_t>)>& take);

}  // namespace flipbook::core::importer
