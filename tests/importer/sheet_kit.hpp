// Reading a sheet in this process, which is much quicker than baking it.
#pragma once

#include "tests/importer/studio.hpp"

namespace flipbook::test::sheets {

using Names = std::vector<std::string>;
using Reds = std::map<std::string, Numbers>;  // by clip; "" is the whole sheet

inline constexpr int blank = -1;

struct Reading {
  std::string error;
  std::string warnings;
  std::string remarks;  // warnings and notes
  Names files;
  std::map<std::string, std::vector<Image>> clips;
  std::map<std::string, Numbers> durations;  // in milliseconds

  Reds reds() const;  // of the first pixel of each frame, or `blank` where that is transparent
};

Reading read_back(const Studio& studio, const std::string& file);

Color red_of(int level);
// A row of 2x2 cells, whose red counts from 0.
Image strip(int cells, int first_red = 0);
// The JSON of cell `index` of that; `more` is further fields, each after a comma.
std::string cell_json(const std::string& name, int index, const std::string& more = "");
// An array of those, for cells 0, 1, 2…
std::string cells_json(const Names& names, const std::string& more = "");
// A frame's pixels, a row at a time: "." where transparent, and else the last digit of its red.
std::string sketch(const Image& frame);

}  // namespace flipbook::test::sheets
