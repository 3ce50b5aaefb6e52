#include "formats/base/limits.hpp"
#include "player/platform/machine_memory.hpp"

namespace flipbook::core {

// A page is not told what it may use, WebAssembly's memory never shrinks, and a phone closes a tab
// that takes a gigabyte or so.
std::uint64_t default_memory_budget(std::uint64_t /*held*/, const fs::path& /*root*/) {
  return 512 * mebibyte;
}

}  // namespace flipbook::core
