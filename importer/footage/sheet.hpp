// Sprite sheets as Aseprite and TexturePacker describe them in JSON.
#pragma once

#include "importer/footage/footage.hpp"

namespace flipbook::core::importer {

struct SheetCell {
  Region packed;         // its corner in the sheet, and its size once upright
  bool rotated = false;  // stored a quarter turn clockwise
  int left = 0;          // where it goes in the untrimmed frame
  int top = 0;
  Size untrimmed;
  std::optional<Time> duration;
};

// A tag or an animation, with its direction unrolled.
struct SheetSequence {
  std::string name;  // unique, and fit to be part of an id; "" for the whole sheet
  std::vector<std::size_t> cells;
};

struct Sheet {
  std::filesystem::path image_file;
  std::shared_ptr<const Image> image;
  std::vector<SheetCell> cells;          // in the file's order
  std::vector<SheetSequence> sequences;  // the whole sheet comes first
};

Result<Sheet> read_sheet(const std::filesystem::path& file);

// Only its `image_file`, which is not opened. The rest of the sheet may be broken.
std::optional<std::filesystem::path> find_sheet_image(const std::filesystem::path& file);

// `rate` is for a sheet that gives no durations.
Result<std::unique_ptr<Footage>> open_sheet(const Sheet& sheet, const std::string& sequence,
                                            FrameRate rate);

}  // namespace flipbook::core::importer
