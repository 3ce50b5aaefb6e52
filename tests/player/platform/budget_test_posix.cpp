// Not on Windows: it has no cgroups and no limit on address space.
#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "formats/base/limits.hpp"
#include "player/platform/machine_memory.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

using namespace flipbook::core;
using namespace flipbook::test;

TEST_CASE("the default budget is half of the tightest cgroup") {
  const TempDir root;
  const std::uint64_t ram = std::uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  root.write("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n0::/games/ours\n");
  root.write("sys/fs/cgroup/games/ours/memory.max", "max\n");
  CHECK(default_memory_budget(0, root.path()) == std::min(ram / 2, 3 * gibibyte));
  for (std::uint64_t limit = 400'000'000;
       const char* file : {"games/ours/memory.high", "games/memory.max", "memory.max",
                           "memory/old/memory.limit_in_bytes"}) {
    limit -= 1'000'000;
    root.write(std::string("sys/fs/cgroup/") + file, std::to_string(limit) + "\n");
    CHECK(default_memory_budget(0, root.path()) == limit / 2);
  }
}

TEST_CASE("the default budget is at most half of the address space that is left") {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  rlimit before{};
  REQUIRE(getrlimit(RLIMIT_AS, &before) == 0);
  const rlimit tight{pages * sysconf(_SC_PAGESIZE) + 400 * mebibyte, before.rlim_max};
  REQUIRE(setrlimit(RLIMIT_AS, &tight) == 0);
  const std::uint64_t budget = default_memory_budget();
  REQUIRE(setrlimit(RLIMIT_AS, &before) == 0);
  CHECK(budget <= 200 * mebibyte);
  CHECK(budget > 190 * mebibyte);
}
