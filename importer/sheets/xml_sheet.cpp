// A <TextureAtlas>: Sparrow's and Starling's, of <SubTexture>s, or TexturePacker's, of <sprite>s.
#include <algorithm>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "importer/sheets/files.hpp"
#include "importer/sheets/runs.hpp"

namespace flipbook::core::importer {
namespace {

class XmlSheetReader {
 public:
  XmlSheetReader(SheetBuilder& builder, std::string_view text) : builder_(builder), text_(text) {}

  void read() {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed =
        document.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    const pugi::xml_node atlas = document.document_element();
    if (!parsed) {
      return builder_.fail(line_at(parsed.offset),
                           "invalid XML: " + to_lower(parsed.description()));
    }
    if (!equal_ignoring_case(atlas.name(), "TextureAtlas")) {
      return builder_.fail("", fmt::format("this is not a Sparrow or Starling atlas: it holds "
                                           "<{}>, where <TextureAtlas> should be",
                                           atlas.name()));
    }
    builder_.add_page(atlas.attribute("imagePath").value(), "imagePath");
    const std::string_view credit = text_.substr(0, atlas.offset_debug());
    upright_sizes_ = to_lower(credit).find("free texture packer") != std::string::npos;
    bool starling = false;
    for (const pugi::xml_node node : atlas.children()) {
      node_ = node;
      line_ = line_at(node.offset_debug());
      if (equal_ignoring_case(node.name(), "SubTexture")) {
        starling = true;
        read_subtexture();
      } else if (equal_ignoring_case(node.name(), "sprite")) {
        read_sprite();
      }
    }
    if (builder_.sheet.frames.empty()) builder_.fail("", "the atlas lists no <SubTexture>");
    if (starling) spread_pivots();
    add_whole_atlas(builder_);
    add_runs(builder_);
  }

 private:
  // Offsets come in rising order.
  std::string line_at(std::ptrdiff_t offset) {
    const std::size_t end = std::clamp<std::size_t>(offset, counted_, text_.size());
    lines_ += std::count(text_.begin() + counted_, text_.begin() + end, '\n');
    counted_ = end;
    return fmt::format("line {}", lines_);
  }

  bool has(const char* name) const { return !node_.attribute(name).empty(); }
  bool flag(const char* name) const { return node_.attribute(name).as_bool(); }
  std::string place(const char* name) const { return fmt::format("{}, {}", line_, name); }

  std::optional<double> number(const char* name) const {
    return parse_number(trim(node_.attribute(name).value()));
  }

  int pixels(const char* name) { return builder_.pixels(number(name), place(name)); }

  int offset(const char* name) {
    return has(name) ? builder_.pixels(number(name), place(name), -max_image_side) : 0;
  }

  std::optional<Vec2> point(const char* x, const char* y) {
    if (!has(x) && !has(y)) return std::nullopt;
    return Vec2{has(x) ? builder_.coordinate(number(x), place(x)) : 0,
                has(y) ? builder_.coordinate(number(y), place(y)) : 0};
  }

  // The size that the file gives is that of the rectangle in the page, unless it is `upright`.
  SheetCell read_cell(const char* width, const char* height, bool rotated, bool upright) {
    SheetCell cell{.packed = {pixels("x"), pixels("y"), {pixels(width), pixels(height)}},
                   .rotated = rotated};
    if (!upright) cell.packed.size = cell.stored_size();
    return cell;
  }

  // An untrimmed size that is 0, or absent, is the cell's own.
  SheetFrame& add_frame(const char* name, SheetCell cell, const char* width, const char* height) {
    const auto side = [&](const char* attribute, int own) {
      const int stated = has(attribute) ? pixels(attribute) : 0;
      return std::max(1, stated > 0 ? stated : own);
    };
    const Size art = cell.packed.size;
    SheetFrame frame{.name = node_.attribute(name).value(),
                     .size = {side(width, art.width), side(height, art.height)}};
    if (cell.flip_x) cell.left = frame.size.width - cell.left - art.width;
    if (cell.flip_y) cell.top = frame.size.height - cell.top - art.height;
    if (art.width > 0 && art.height > 0) frame.cells.push_back(std::move(cell));
    return builder_.sheet.frames.emplace_back(std::move(frame));
  }

  void read_subtexture() {
    const bool first_version = has("w") && !has("width");
    SheetCell cell = first_version ? read_cell("w", "h", flag("rotated"), false)
                                   : read_cell("width", "height", flag("rotated"), false);
    cell.left = -offset("frameX");
    cell.top = -offset("frameY");
    cell.flip_x = flag("flipX");
    cell.flip_y = flag("flipY");
    SheetFrame& frame = add_frame("name", std::move(cell), "frameWidth", "frameHeight");
    frame.pivot = point("pivotX", "pivotY");
  }

  void read_sprite() {
    SheetCell cell = read_cell("w", "h", flag("r"), upright_sizes_);
    cell.left = offset("oX");
    cell.top = offset("oY");
    SheetFrame& frame = add_frame("n", std::move(cell), "oW", "oH");
    if (const auto share = point("pX", "pY")) {
      frame.pivot = *share * as_vec2(frame.size);
    }
  }

  // Adobe Animate states a pivot on the first frame of a run only. Starling's own is the corner.
  void spread_pivots() {
    std::vector<SheetFrame>& frames = builder_.sheet.frames;
    if (std::ranges::none_of(frames, [](const auto& frame) { return frame.pivot.has_value(); })) {
      return;
    }
    for (const Run& run : find_runs(frames)) {
      Vec2 pivot;
      for (const std::size_t index : run.frames) {
        frames[index].pivot = pivot = frames[index].pivot.value_or(pivot);
      }
    }
  }

  SheetBuilder& builder_;
  std::string_view text_;
  bool upright_sizes_ = false;  // of a turned <sprite>; that one packer differs from TexturePacker
  pugi::xml_node node_;
  std::string line_;  // of that node
  std::size_t counted_ = 0;
  std::ptrdiff_t lines_ = 1;
};

}  // namespace

void read_xml_sheet(SheetBuilder& builder) {
  const auto text = read_sheet_text(builder.file);
  if (text) {
    XmlSheetReader(builder, *text).read();
  } else {
    builder.fault = text.error();
  }
}

}  // namespace flipbook::core::importer
