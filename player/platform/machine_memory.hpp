// How much memory this process may really use.
#pragma once

#include <cstdint>

#include "player/platform/filesystem.hpp"

namespace flipbook::core {

// Half of the least of the machine's RAM and what the process's limits leave it (cgroups and
// address space, or a Windows job), and at most 3 GiB. `held` is the bytes of frames that it has
// already. /proc and /sys are looked for under `root`. In a browser it is 512 MiB.
std::uint64_t default_memory_budget(std::uint64_t held = 0, const fs::path& root = "/");

}  // namespace flipbook::core
