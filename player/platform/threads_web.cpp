#include "player/platform/threads.hpp"

namespace flipbook::core {

// They would take a SharedArrayBuffer, which most hosts' pages may not have.
bool can_start_threads() {
  return false;
}

int core_count() {
  return 1;
}

void run_in_background() {}

}  // namespace flipbook::core
