#pragma once

#include "importer/job.hpp"
#include "importer/store/draft.hpp"

namespace flipbook::core::importer {

// Refuses a job that is known to be over a limit, or to need more space than `root` has. It samples
// only when uncompressed frames would not fit.
Status admit_job(const Job& job, const fs::path& root, const Observer& observer);

// Writes the frames and the sound, keeping to the limits as it goes, and describes them in `clip`.
Status bake_job(const Job& job, Draft& draft, Clip& clip, const Observer& observer);

}  // namespace flipbook::core::importer
