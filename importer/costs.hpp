// What a clip costs in memory, and the limits on memory and disk.
#pragma once

#include "importer/job.hpp"

namespace flipbook::core::importer {

enum class Gate { green, amber, red };
std::string_view gate_name(Gate gate);

// Of `files` distinct frames, or of the window when the clip is streamed.
std::uint64_t ram_bytes(Size size, std::int64_t files, bool stream);
std::uint64_t ram_bytes(const Job& job, std::int64_t files);
std::uint64_t ram_limit(const BakeOptions& options);
Gate gate_for(std::uint64_t ram, std::uint64_t limit);

// These carry only a message. The first names a rate, a scale and a trim that would each fit.
Error ram_refusal(const Job& job, std::int64_t files, bool still_counting = false);
Error disk_refusal(std::uint64_t bytes, std::uint64_t limit, bool still_counting = false);
// For --max-disk, and then for the drive: those that a clip of `bytes` meets.
std::vector<Error> disk_refusals(const Job& job, std::uint64_t bytes,
                                 std::optional<std::uint64_t> free);

// The largest factor, in steps of 0.01 or finer, at which `files` frames take `limit` at most.
std::optional<double> largest_scale(Size size, std::int64_t files, bool stream,
                                    std::uint64_t limit);

std::uint64_t uncompressed_bytes(const Job& job);                // no bake writes more
std::uint64_t with_margin(const Job& job, std::uint64_t bytes);  // the free space to ask for

}  // namespace flipbook::core::importer
