// In place of player/text/. No font is read, and every text is laid out as nothing.
#include "player/text/clusters.hpp"
#include "player/text/direction.hpp"
#include "player/text/raster.hpp"

namespace flipbook::core {

TextStyle style_of(const TextRun& /*run*/, TextStyle of_text) {
  return of_text;
}

FontSet::FontSet(const std::map<std::string, std::shared_ptr<const Font>>& /*by_path*/,
                 const Fonts& /*fallbacks*/) {}

const FontChain& FontSet::chain_for(const TextStyle& /*style*/) const {
  return built_in_.regular;
}

bool FontSet::is_partial() const {
  return false;
}

std::optional<BuiltInFont> FontSet::lacks(const TextStyle& /*style*/, std::string_view /*text*/,
                                          TextRuns /*runs*/) const {
  return std::nullopt;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
FontSet FontSet::with(BuiltInFont /*which*/, std::shared_ptr<const Font> /*font*/) const {
  return *this;
}

std::shared_ptr<const FontSet> FontSet::with(const ByPath& /*more*/) const {
  return nullptr;
}

Result<std::shared_ptr<const Font>> read_font(const FileSource& /*files*/,
                                              const std::string& /*path*/) {
  return std::shared_ptr<const Font>();
}

Result<std::shared_ptr<const FontSet>> load_fonts(const FileSource& /*files*/,
                                                  std::span<const std::string> /*style_fonts*/,
                                                  std::span<const std::string> /*fallbacks*/,
                                                  const Locale& /*locale*/) {
  return std::make_shared<const FontSet>();
}

// A game that draws the dialogue itself still has it revealed, one character at a time.
std::vector<std::uint32_t> cluster_ends(std::string_view utf8) {
  std::vector<std::uint32_t> ends;
  for (std::uint32_t end = 1; end <= utf8.size(); ++end) {
    if (end == utf8.size() || (utf8[end] & 0xc0) != 0x80) ends.push_back(end);
  }
  return ends;
}

bool is_leftward_language(std::string_view /*language*/) {
  return false;
}

TextLayout lay_out_text(std::string_view /*text*/, std::string_view /*language*/,
                        const TextStyle& /*style*/, const FontSet& /*fonts*/, Size /*stage*/,
                        TextRuns /*runs*/) {
  return {};
}

std::size_t bytes_revealed(const TextLayout& /*layout*/, double /*share*/) {
  return 0;
}

class TextRaster::Painter {};

// NOLINTNEXTLINE(performance-unnecessary-value-param)
TextRaster::TextRaster(std::shared_ptr<const TextLayout> /*layout*/, const TextStyle& /*style*/,
                       Vec2 /*density*/, bool /*on_grid*/) {}
TextRaster::~TextRaster() = default;

double TextRaster::max_density(const TextLayout& /*layout*/, const TextStyle& /*style*/) {
  return 1;
}

Vec2 TextRaster::size() const {
  return {};
}

Box TextRaster::ink() const {
  return {};
}

Vec2 TextRaster::origin_of(const TextLine& /*line*/) const {
  return {};
}

bool TextRaster::paint(std::int64_t /*x*/, std::int64_t /*y*/, Image& /*into*/,
                       ShownBytes /*shown*/) {
  return false;
}

std::uint64_t TextRaster::left_out(const Box& /*area*/, ShownBytes /*shown*/) const {
  return 0;
}

}  // namespace flipbook::core
