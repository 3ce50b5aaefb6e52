// Results as text for people, and as JSON.
#pragma once

#include "importer/pack/packer.hpp"
#include "importer/upkeep/inventory.hpp"

namespace flipbook::core::importer {

std::string describe_clip(const ClipSummary& clip);  // "79 frames, 960x540, 15 fps, 5.267s, sound"
std::string report_text(const ImportReport& report);
std::string report_text(const PackReport& report);
std::string inventory_text(const Inventory& inventory);

Json summary_json(const ClipSummary& clip);
Json report_json(const ImportReport& report);
Json report_json(const PackReport& report);
Json inventory_json(const Inventory& inventory);

}  // namespace flipbook::core::importer
