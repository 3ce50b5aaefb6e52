#include <algorithm>
#include <fstream>
#include <string>

#include <sys/resource.h>
#include <unistd.h>

#include "formats/base/limits.hpp"
#include "player/platform/machine_memory.hpp"

namespace flipbook::core {
namespace {

constexpr std::uint64_t unlimited = UINT64_MAX;

// A file that is absent, or says "max", sets no limit.
std::uint64_t limit_in(const fs::path& file) {
  std::uint64_t bytes = 0;
  return std::ifstream(file) >> bytes ? bytes : unlimited;
}

// A group's parents limit it too. In a container, only the top one of them may be in view.
std::uint64_t cgroup_limit(const fs::path& root) {
  std::uint64_t least = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && controllers.find("memory") == std::string::npos) continue;
    fs::path folder = root / "sys/fs/cgroup" / controllers;
    for (const fs::path& name : fs::path(path)) {
      folder /= name.relative_path();
      for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"})
        least = std::min(least, limit_in(folder / file));
    }
  }
  return least;
}

std::uint64_t room_under(int resource, std::uint64_t used) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return limit.rlim_cur - std::min<std::uint64_t>(used, limit.rlim_cur);
}

}  // namespace

std::uint64_t default_memory_budget(std::uint64_t held, const fs::path& root) {
  const auto page = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  std::uint64_t mapped = 0, data = 0, other = 0;  // pages
  std::ifstream(root / "proc/self/statm") >> mapped >> other >> other >> other >> other >> data;
  const auto besides_frames = [&](std::uint64_t pages) {
    return pages * page - std::min(held, pages * page);
  };
  const std::uint64_t usable =
      std::min({page * static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)), cgroup_limit(root),
                room_under(RLIMIT_AS, besides_frames(mapped)),
                room_under(RLIMIT_DATA, besides_frames(data))});
  return std::min(usable / 2, red_ram_bytes);
}

}  // namespace flipbook::core
