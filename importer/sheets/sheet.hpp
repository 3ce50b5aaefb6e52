// Sprite sheets: an atlas that JSON or XML describes, or a picture that is cut on a grid.
#pragma once

#include <array>

#include "importer/footage/footage.hpp"
#include "importer/sheets/blend.hpp"

namespace flipbook::core::importer {

struct SheetPage {
  fs::path file;
  std::optional<Size> stated_size;
  Image image;
};

using Triangle = std::array<Vec2, 3>;

// A piece of a page, and where it goes in its frame.
struct SheetCell {
  std::size_t page = 0;
  Region packed;         // its corner in the page, and its size once upright
  bool rotated = false;  // stored a quarter turn clockwise
  bool flip_x = false;   // once upright
  bool flip_y = false;
  int left = 0;
  int top = 0;
  BlendMode blend = nullptr;
  std::vector<Triangle> mesh;  // in the page, where other art reaches into the rectangle

  Size stored_size() const { return Orientation{.transpose = rotated}.apply(packed.size); }
};

struct SheetFrame {
  std::string name;
  std::vector<SheetCell> cells;  // from the bottom up; none in an empty frame
  Size size;                     // before it was trimmed
  std::optional<Vec2> pivot;     // in pixels from its top left corner
  std::optional<Time> duration;
};

// What one clip shows: a tag with its direction unrolled, an animation, or a run of names.
struct SheetSequence {
  std::string name;  // unique, and fit to be part of an id; "" for the whole sheet
  std::vector<std::size_t> frames;
};

// What the frames of a clip are drawn on.
struct SheetCanvas {
  Size size;
  std::optional<Vec2> pivot;  // whole pixels; without one, frames are centred
};

struct Sheet {
  std::vector<fs::path> files;  // all that were read: the named one, its picture, …
  std::vector<SheetPage> pages;
  std::vector<SheetFrame> frames;
  std::vector<SheetSequence> sequences;  // the whole sheet comes first
  std::vector<std::string> frameless;    // tags and animations that it lists, but has no clip for
  std::optional<SheetCanvas> canvas;     // for all its clips, where it has pivots
};

struct Grid {
  Size cell;
  int margin = 0;   // before the first row and column
  int spacing = 0;  // between cells
};

bool is_sheet_name(const fs::path& file);  // JSON or XML

Result<Sheet> read_sheet(const fs::path& file, ColourOptions colours, const Observer& observer);
Result<Sheet> cut_grid(const fs::path& picture, const Grid& grid, ColourOptions colours,
                       const Observer& observer);

// The `files` of read_sheet, as far as they can be told from a sheet that may be broken. No picture
// is opened.
std::vector<fs::path> files_of_sheet(const fs::path& file);

// `rate` is for a sheet that gives no durations.
Result<std::unique_ptr<Footage>> open_sheet(std::shared_ptr<const Sheet> sheet,
                                            const std::string& sequence, FrameRate rate);

}  // namespace flipbook::core::importer
