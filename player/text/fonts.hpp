// The fonts that a scene may use, held in memory.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/base/file_source.hpp"
#include "formats/locale.hpp"
#include "formats/text_style.hpp"

namespace flipbook::core {

class Font;

// The fonts to try for each character, in order.
struct FontChain {
  std::vector<std::shared_ptr<const Font>> fonts;
  std::uint64_t hash = 0;  // of their content
};

TextStyle style_of(const TextRun& run, TextStyle of_text);

enum class BuiltInFont { regular, bold };

// Immutable, so any number of threads may share one.
class FontSet {
 public:
  using Fonts = std::vector<std::shared_ptr<const Font>>;
  using ByPath = std::map<std::string, std::shared_ptr<const Font>>;

  // With no arguments, the built-in font alone.
  explicit FontSet(const std::map<std::string, std::shared_ptr<const Font>>& by_path = {},
                   const Fonts& fallbacks = {});

  // The style's font, the fallbacks, then the built-in font. That one comes first when the style
  // names no font, or one that was not loaded.
  const FontChain& chain_for(const TextStyle& style) const;

  // A library may be built without its font, which then has no glyphs until it is supplied.
  bool is_partial() const;
  std::optional<BuiltInFont> lacks(const TextStyle& style, std::string_view text,
                                   TextRuns runs = {}) const;
  FontSet with(BuiltInFont which, std::shared_ptr<const Font> font) const;

  const ByPath& own() const { return own_; }
  std::shared_ptr<const FontSet> with(const ByPath& more) const;  // null when it has them all

  // Of fonts whose colours cannot be drawn.
  const std::vector<Error>& warnings() const { return warnings_; }

 private:
  struct Weights {
    FontChain regular;
    FontChain bold;
  };
  void make_chains();
  std::optional<BuiltInFont> lacks_in(const FontChain& fonts, std::string_view text) const;

  std::array<std::shared_ptr<const Font>, 2> built_in_fonts_;
  std::map<std::string, std::shared_ptr<const Font>> own_;
  Fonts fallbacks_;
  Weights built_in_;
  std::map<std::string, Weights> by_path_;
  std::vector<Error> warnings_;
};

Result<std::shared_ptr<const Font>> read_font(const FileSource& files, const std::string& path);

// Reads and checks the files; nothing reads them again. Empty and repeated paths are passed over.
// The set knows each font by the path that is given here, whatever stands in for it.
Result<std::shared_ptr<const FontSet>> load_fonts(const FileSource& files,
                                                  std::span<const std::string> style_fonts,
                                                  std::span<const std::string> fallbacks,
                                                  const Locale& locale = {});

}  // namespace flipbook::core
