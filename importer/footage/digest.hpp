// 128-bit fingerprints, to tell whether content has changed. They are no defence against forgery.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>

#include "importer/footage/observer.hpp"
#include "importer/pixels/planes.hpp"

namespace flipbook::core::importer {

using Digest = std::array<std::uint8_t, 16>;

Digest digest_of(const Planes& picture);

// Of the files' content, in this order, as clip.json records it: "murmur3:9f86…".
Result<std::string> hash_files(std::span<const std::filesystem::path> files,
                               const Observer& observer);

}  // namespace flipbook::core::importer
