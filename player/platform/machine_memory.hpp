// How much memory this process may really use.
#pragma once

#include <cstdint>
#include <filesystem>

namespace flipbook::core {

// Half of the least of the machine's RAM, the process's cgroups and what is left of its address
// space, and at most 3 GiB. `held` is the bytes of frames that it has already. /proc and /sys are
// looked for under `root`.
std::uint64_t default_memory_budget(std::uint64_t held = 0,
                                    const std::filesystem::path& root = "/");

}  // namespace flipbook::core
