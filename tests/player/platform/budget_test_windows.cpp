#include "formats/base/limits.hpp"
#include "player/platform/machine_memory.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {

TEST_CASE("the default budget is half of the machine's memory and at most 3 GiB") {
  const auto of_host = [](const char* name) { return std::stoull(run({{"getconf", name}}).out); };
  const std::uint64_t ram = of_host("_PHYS_PAGES") * of_host("PAGESIZE");
  CHECK(core::default_memory_budget() == std::min(ram / 2, 3 * core::gibibyte));
}

}  // namespace flipbook::test
