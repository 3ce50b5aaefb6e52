#include "player/platform/background.hpp"

#ifdef __linux__
#include <sched.h>
#endif

namespace flipbook::core {

void run_in_background() {
#ifdef __linux__
  const sched_param no_priority{};
  sched_setscheduler(0, SCHED_BATCH, &no_priority);  // a refusal only costs latency
#endif
}

}  // namespace flipbook::core
