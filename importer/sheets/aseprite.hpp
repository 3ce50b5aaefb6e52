// Putting the frames of an Aseprite export back on the timelines that they came from.
#pragma once

#include "importer/sheets/builder.hpp"

namespace flipbook::core::importer {

bool is_aseprite(const Json& meta, const Sheet& sheet);

// Replaces the sheet's frames, which are as the file lists them, and adds the whole and the tags.
// If there are no tags, it adds the runs of names where those are wanted.
void add_aseprite_sequences(const Json& meta, bool runs_wanted, SheetBuilder& builder);

}  // namespace flipbook::core::importer
