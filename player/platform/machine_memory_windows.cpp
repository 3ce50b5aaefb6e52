#include <algorithm>

#include <windows.h>
// After windows.h.
#include <psapi.h>

#include "formats/base/limits.hpp"
#include "player/platform/machine_memory.hpp"

namespace flipbook::core {
namespace {

// A job's limits are on committed memory, for each of its processes and for all together.
std::uint64_t room_in_job(std::uint64_t held) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};  // stays empty outside a job
  QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job, nullptr);
  const DWORD limited = job.BasicLimitInformation.LimitFlags;
  std::uint64_t limit = UINT64_MAX;
  if ((limited & JOB_OBJECT_LIMIT_PROCESS_MEMORY) != 0) limit = job.ProcessMemoryLimit;
  if ((limited & JOB_OBJECT_LIMIT_JOB_MEMORY) != 0)
    limit = std::min<std::uint64_t>(limit, job.JobMemoryLimit);

  PROCESS_MEMORY_COUNTERS process{};
  K32GetProcessMemoryInfo(GetCurrentProcess(), &process, sizeof process);
  const std::uint64_t committed = process.PagefileUsage;
  return limit - std::min(limit, committed - std::min(held, committed));
}

}  // namespace

std::uint64_t default_memory_budget(std::uint64_t held, const fs::path& /*root*/) {
  MEMORYSTATUSEX machine{.dwLength = sizeof machine};
  GlobalMemoryStatusEx(&machine);
  const std::uint64_t usable =
      std::min<std::uint64_t>({machine.ullTotalPhys, machine.ullTotalVirtual, room_in_job(held)});
  return std::min(usable / 2, red_ram_bytes);
}

}  // namespace flipbook::core
