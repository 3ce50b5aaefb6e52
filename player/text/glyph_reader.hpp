#pragma once

#include <mutex>
#include <string_view>

#include "formats/base/error.hpp"
#include "player/text/freetype.hpp"
#include "player/text/glyph.hpp"

namespace flipbook::core {

// Gets outlines, colour layers and colour bitmaps out of a font file, through FreeType. Threads
// may share it. Its errors name no file.
class GlyphReader {
 public:
  explicit GlyphReader(std::span<const std::uint8_t> file);  // which must outlive it

  Status check() const;  // that the file is a font, and one that can be drawn
  Result<Glyph> read(std::uint32_t id, const FontCut& cut);

  bool is_variable() const { return is_variable_; }
  bool has_color() const { return has_layers_ || !strikes_.empty(); }
  // The name of a format in which the font has colours that are not read; else empty.
  std::string_view unread_colors() const { return unread_colors_; }

 private:
  FT_Error set_weight(double weight);
  FT_Error add_outline(std::uint32_t id, const FontCut& cut, std::optional<Color> color,
                       Glyph& glyph);
  FT_Error add_color_layers(std::uint32_t id, const FontCut& cut, Glyph& glyph);
  FT_Error add_bitmap(std::uint32_t id, const FontCut& cut, Glyph& glyph);

  std::mutex mutex_;
  FreeTypeLibrary library_ = open_freetype();
  FreeTypeFace face_;
  std::optional<double> weight_;  // to which the face is set
  bool is_variable_ = false;
  bool has_layers_ = false;
  std::vector<int> strikes_;  // of colour bitmaps, largest first
  std::string_view unread_colors_;
};

}  // namespace flipbook::core
