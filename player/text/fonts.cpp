#include "player/text/fonts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/embedded.hpp"
#include "formats/base/limits.hpp"
#include "player/text/font.hpp"
#include "player/text/hash.hpp"
#include "player/text/paragraph.hpp"

namespace flipbook::core {

std::span<const EmbeddedFile> built_in_fonts();  // regular, then bold

namespace {

constexpr std::uint64_t max_font_bytes = 256 * mebibyte;

std::shared_ptr<const Font> embedded_font([[maybe_unused]] std::size_t index) {
#if FLIPBOOK_EMBED_FONT
  return std::make_shared<Font>(built_in_fonts()[index].bytes);
#else
  return std::make_shared<Font>(ByteView());
#endif
}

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

TextStyle style_of(const TextRun& run, TextStyle of_text) {
  if (run.bold) of_text.weight = std::max(of_text.wanted_weight(), bold_weight);
  if (!run.font.empty()) of_text.font = run.font;
  of_text.italic |= run.italic;
  of_text.underline |= run.underline;
  of_text.color = run.color.value_or(of_text.color);
  of_text.size = run.size.value_or(of_text.size);
  return of_text;
}

FontSet::FontSet(const std::map<std::string, std::shared_ptr<const Font>>& by_path,
                 const Fonts& fallbacks)
    : built_in_fonts_{embedded_font(0), embedded_font(1)}, own_(by_path), fallbacks_(fallbacks) {
  make_chains();
  for (const auto& [path, font] : by_path) {
    if (!font->has_pictures() || font->has_color()) continue;
    warnings_.push_back({ErrorCode::unsupported, font->path(), "",
                         fmt::format("its colour glyphs are in {}, which cannot be drawn; use the "
                                     "font's CBDT or COLR v0 file instead",
                                     font->unread_colors())});
  }
}

void FontSet::make_chains() {
  const Fonts regular{built_in_fonts_[0]};
  const Fonts bold{built_in_fonts_[1], built_in_fonts_[0]};  // the bold file has fewer characters
  built_in_ = {join_fonts({regular, fallbacks_}), join_fonts({bold, fallbacks_})};
  for (const auto& [path, font] : own_) {
    by_path_[path] = {join_fonts({{font}, fallbacks_, regular}),
                      join_fonts({{font}, fallbacks_, bold})};
  }
}

bool FontSet::is_partial() const {
  return built_in_fonts_[0]->file().empty() || built_in_fonts_[1]->file().empty();
}

std::optional<BuiltInFont> FontSet::lacks(const TextStyle& style, std::string_view text,
                                          TextRuns runs) const {
  std::size_t done = 0;
  for (const TextRun& run : runs) {
    if (const auto lacking = lacks_in(chain_for(style), text.substr(done, run.begin - done)))
      return lacking;
    done = run.end;
    if (run.icon) continue;
    const std::string_view part = text.substr(run.begin, run.end - run.begin);
    if (const auto lacking = lacks_in(chain_for(style_of(run, style)), part)) return lacking;
  }
  return lacks_in(chain_for(style), text.substr(done));
}

std::optional<BuiltInFont> FontSet::lacks_in(const FontChain& fonts, std::string_view text) const {
  const Fonts& chain = fonts.fonts;
  const auto absent = std::ranges::find_if(chain, [](auto& font) { return font->file().empty(); });
  if (absent == chain.end()) return std::nullopt;
  for (const std::uint32_t c : decode_utf8(text)) {
    // Where text is wanted, a plain font is tried before one of pictures.
    const auto serves = [c](const auto& font) { return font->has(c) && !font->has_color(); };
    if (c >= ' ' && std::none_of(chain.begin(), absent, serves))
      return *absent == built_in_fonts_[0] ? BuiltInFont::regular : BuiltInFont::bold;
  }
  return std::nullopt;
}

FontSet FontSet::with(BuiltInFont which, std::shared_ptr<const Font> font) const {
  FontSet set = *this;
  set.built_in_fonts_[static_cast<std::size_t>(which)] = std::move(font);
  set.make_chains();
  return set;
}

std::shared_ptr<const FontSet> FontSet::with(const ByPath& more) const {
  const auto has = [&](const ByPath::value_type& font) {
    const auto own = own_.find(font.first);
    return own != own_.end() && own->second->path() == font.second->path();
  };
  if (std::ranges::all_of(more, has)) return nullptr;
  const auto set = std::make_shared<FontSet>(*this);
  for (const auto& font : more) {
    if (!has(font)) set->own_[font.first] = font.second;
  }
  set->make_chains();
  return set;
}

const FontChain& FontSet::chain_for(const TextStyle& style) const {
  const auto found = by_path_.find(style.font);
  const Weights& weights = found == by_path_.end() ? built_in_ : found->second;
  return style.wanted_weight() >= lightest_bold_weight ? weights.bold : weights.regular;
}

Result<std::shared_ptr<const Font>> read_font(const FileSource& files, const std::string& path) {
  Bytes file;
  const Status read = read_file(files, path, max_font_bytes, file);
  return read ? Font::open(std::move(file), path) : read.error();
}

Result<std::shared_ptr<const FontSet>> load_fonts(const FileSource& files,
                                                  std::span<const std::string> style_fonts,
                                                  std::span<const std::string> fallbacks,
                                                  const Locale& locale) {
  std::map<std::string, std::shared_ptr<const Font>> by_path;
  for (const auto& paths : {style_fonts, fallbacks}) {
    for (const std::string& path : paths) {
      if (path.empty() || by_path.contains(path)) continue;
      const std::string file = locale.file(path);
      const auto open = [&] { return read_font(files, file); };
      // Every scene has the fallbacks, so those are worth keeping.
      const auto font = std::ranges::count(fallbacks, path) > 0 ? *files.once(file, open) : open();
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
