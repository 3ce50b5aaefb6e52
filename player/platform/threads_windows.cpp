#include <algorithm>
#include <bit>

#include <windows.h>

#include "player/platform/threads.hpp"

namespace flipbook::core {

bool can_start_threads() {
  return true;
}

int core_count() {
  DWORD_PTR allowed = 0, all = 0;  // both stay 0 for a process that spans groups of processors
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
  if (allowed != 0) return std::popcount(allowed);
  return std::max(1, static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)));
}

void run_in_background() {
  SetThreadPriorityBoost(GetCurrentThread(), /*disabled*/ TRUE);
}

}  // namespace flipbook::core
