// Markup in a text: [b], [i], [u], [color=], [size=], [font=], [img=], [pause=] and {name}.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/base/time.hpp"
#include "formats/text_style.hpp"

namespace flipbook::core {

inline constexpr std::size_t max_markup_depth = 32;            // tags, one within another
inline constexpr std::size_t max_markup_tags = 100'000;        // of one text
inline constexpr std::size_t max_markup_tag_bytes = 512;       // of a tag or a placeholder
inline constexpr std::string_view icon_mark = "\xef\xbf\xbc";  // U+FFFC

// A text with its tags taken out. Positions are bytes of `text`, and each list is in their order.
struct Markup {
  struct Placeholder {
    std::size_t begin = 0;  // it stays in the text as it was typed, braces and all
    std::size_t end = 0;
  };
  struct Pause {
    std::size_t at = 0;
    Time length{};
  };

  std::string text;
  std::vector<TextRun> runs;  // an icon is an index into `images`
  std::vector<Placeholder> placeholders;
  std::vector<Pause> pauses;
  std::vector<std::string> images;  // project paths
  std::string fault;                // why it is left as typed, though it should be markup

  std::string_view name(Placeholder placeholder) const {
    return std::string_view(text).substr(placeholder.begin + 1,
                                         placeholder.end - placeholder.begin - 2);
  }
  std::vector<std::string> fonts() const;  // project paths, each once
};

// Takes linear time. Bad markup gives what `as_typed` does, and a `fault`.
Markup parse_markup(std::string_view source);

// Finds the placeholders, and changes nothing.
Markup as_typed(std::string_view source);

}  // namespace flipbook::core
