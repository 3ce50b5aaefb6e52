#pragma once

#include "importer/input.hpp"
#include "importer/job.hpp"

namespace flipbook::core::importer {

// Fits a clip of `input` within its limits. Those that share a canvas get one size, whichever of
// them are being baked, so that an actor does not grow when its animation changes. The first of
// them finds `shared_width` for the rest.
Status fit_job(Job& job, const Input& input, const Project& project,
               std::optional<int>& shared_width, const Observer& observer);

}  // namespace flipbook::core::importer
