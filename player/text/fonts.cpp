#include "player/text/fonts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/embedded.hpp"
#include "formats/base/limits.hpp"
#include "player/text/font.hpp"
#include "player/text/hash.hpp"

namespace flipbook::core {

std::span<const EmbeddedFile> built_in_fonts();  // regular, then bold

namespace {

constexpr std::uint64_t max_font_bytes = 256 * mebibyte;

FontChain join_fonts(std::initializer_list<FontSet::Fonts> groups) {
  FontChain chain;
  for (const FontSet::Fonts& group : groups) {
    for (const auto& font : group) {
      chain.fonts.push_back(font);
      chain.hash = hash_of(chain.hash, font->hash());
    }
  }
  return chain;
}

}  // namespace

FontSet::FontSet(const std::map<std::string, std::shared_ptr<const Font>>& by_path,
                 const Fonts& fallbacks) {
  const Fonts regular{std::make_shared<Font>(built_in_fonts()[0].bytes)};
  // The bold file has fewer characters.
  const Fonts bold{std::make_shared<Font>(built_in_fonts()[1].bytes), regular[0]};
  built_in_ = {join_fonts({regular, fallbacks}), join_fonts({bold, fallbacks})};
  for (const auto& [path, font] : by_path) {
    by_path_[path] = {join_fonts({{font}, fallbacks, regular}),
                      join_fonts({{font}, fallbacks, bold})};
    if (!font->has_pictures() || font->has_color()) continue;
    warnings_.push_back({ErrorCode::unsupported, path, "",
                         fmt::format("its colour glyphs are in {}, which cannot be drawn; use the "
                                     "font's CBDT or COLR v0 file instead",
                                     font->unread_colors())});
  }
}

const FontChain& FontSet::chain_for(const TextStyle& style) const {
  const auto found = by_path_.find(style.font);
  const Weights& weights = found == by_path_.end() ? built_in_ : found->second;
  return style.wanted_weight() >= lightest_bold_weight ? weights.bold : weights.regular;
}

Result<std::shared_ptr<const FontSet>> load_fonts(const FileSource& files,
                                                  std::span<const std::string> style_fonts,
                                                  std::span<const std::string> fallbacks) {
  std::map<std::string, std::shared_ptr<const Font>> by_path;
  for (const auto& paths : {style_fonts, fallbacks}) {
    for (const std::string& path : paths) {
      if (path.empty() || by_path.contains(path)) continue;
      const auto open = [&] {
        Bytes file;
        const Status read = read_file(files, path, max_font_bytes, file);
        return read ? Font::open(std::move(file), path) : read.error();
      };
      // Every scene has the fallbacks, so those are worth keeping.
      const auto font = std::ranges::count(fallbacks, path) > 0 ? *files.once(path, open) : open();
      if (!font) return font.error();
      by_path[path] = *font;
    }
  }
  FontSet::Fonts fallback_fonts;
  for (const std::string& path : fallbacks) {
    if (!path.empty()) fallback_fonts.push_back(by_path[path]);
  }
  return std::make_shared<const FontSet>(by_path, fallback_fonts);
}

}  // namespace flipbook::core
