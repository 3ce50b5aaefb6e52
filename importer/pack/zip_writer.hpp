// A ZIP of stored entries, whose bytes depend on nothing but their names, order and content.
#pragma once

#include <span>

#include "importer/pack/content.hpp"

namespace flipbook::core::importer {

std::uint64_t zip_bytes(std::span<const NamedContent> entries);  // exactly, with none of them read

// In order, and with no seeking. An entry whose CRC is not known is read twice.
Status write_zip(std::span<const NamedContent> entries, const Observer& observer,
                 const ByteSink& write);

}  // namespace flipbook::core::importer
