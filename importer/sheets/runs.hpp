// Finding animations in an atlas: runs of names that differ only in a trailing number.
#pragma once

#include "importer/sheets/builder.hpp"

namespace flipbook::core::importer {

// "walk/" and "01" for "walk/01.png"; "Walk (" and "1" for "Walk (1).png".
struct NumberedName {
  std::string_view stem;
  std::string_view digits;  // none when there is no such number
};

std::string_view without_extension(std::string_view name);
NumberedName split_number(std::string_view name);
std::string_view without_separators(std::string_view stem);  // at its ends

// All the frames. A packer's order means nothing, so it stands only if each run is in order and in
// one piece, or if the frames have durations, which no packer gives.
void add_whole_atlas(SheetBuilder& builder);

void add_runs(SheetBuilder& builder);

// Each run's frames, by number.
struct Run {
  std::string_view stem;
  std::vector<std::size_t> frames;
};
std::vector<Run> find_runs(std::span<const SheetFrame> frames);

}  // namespace flipbook::core::importer
