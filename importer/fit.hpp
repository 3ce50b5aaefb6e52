#pragma once

#include "importer/job.hpp"

namespace flipbook::core::importer {

// Lowers the job's rate and scale until it is within its limits. One that the user gave is kept,
// unless both were given.
Status fit_within_limits(Job& job, const Project& project, const Observer& observer);

}  // namespace flipbook::core::importer
