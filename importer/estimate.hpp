#pragma once

#include "importer/job.hpp"

namespace flipbook::core::importer {

struct Estimate {
  std::int64_t files = 0;
  std::uint64_t frame_bytes = 0;
  std::uint64_t other_bytes = 0;  // the sound and clip.json
  bool alpha = false;

  std::uint64_t disk_bytes() const { return frame_bytes + other_bytes; }
};

// Really encodes frames that are spread over the trim. With --dedupe it looks at them all, since
// no sample can tell how many are distinct. It writes nothing, and refuses as soon as distinct
// frames take more than `most_ram`.
Result<Estimate> estimate_costs(const Job& job, const Observer& observer,
                                std::uint64_t most_ram = UINT64_MAX);

}  // namespace flipbook::core::importer
