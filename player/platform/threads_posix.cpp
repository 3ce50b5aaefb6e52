#include <algorithm>
#include <thread>

#include <sched.h>

#include "player/platform/threads.hpp"

namespace flipbook::core {

bool can_start_threads() {
  return true;
}

int core_count() {
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void run_in_background() {
#ifdef __linux__
  const sched_param no_priority{};
  sched_setscheduler(0, SCHED_BATCH, &no_priority);
#endif
}

}  // namespace flipbook::core
