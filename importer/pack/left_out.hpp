// What a project holds and its pack does not.
#pragma once

#include "importer/pack/packer.hpp"
#include "importer/pack/reach.hpp"

namespace flipbook::core::importer {

// By path. Many files that share a folder and a reason make one item.
std::vector<LeftOut> list_left_out(const ProjectTree& tree, const Reach& reach,
                                   const Observer& observer);

}  // namespace flipbook::core::importer
