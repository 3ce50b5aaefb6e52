// Which source file, and which of its frames, each entry of an Aseprite export shows.
#pragma once

#include "importer/sheets/aseprite_names.hpp"

namespace flipbook::core::importer {

struct TimelineEntry {
  std::size_t entry = 0;
  int frame = 0;
  std::optional<std::size_t> tag;  // that it was exported under
};

// Of one source file.
struct Timeline {
  std::vector<TimelineEntry> entries;  // in the sheet's order
  std::vector<std::size_t> tags;
  int first = 0;  // of the entries' frames
  int last = 0;
};

struct Timelines {
  std::vector<EntryName> names;
  std::vector<Timeline> files;
};

// The entries are the builder's frames.
Timelines find_timelines(const AsepriteMeta& meta, SheetBuilder& builder);

}  // namespace flipbook::core::importer
