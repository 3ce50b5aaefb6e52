// Markup in a text: [b], [i], [u], [color=], [size=], [font=], [img=], [pause=], {name} and
// {name, plural, ...}.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/base/time.hpp"
#include "formats/plural.hpp"
#include "formats/text_style.hpp"

namespace flipbook::core {

inline constexpr std::size_t max_markup_depth = 32;            // tags, one within another
inline constexpr std::size_t max_markup_tags = 100'000;        // of one text
inline constexpr std::size_t max_markup_tag_bytes = 512;       // of a tag or a placeholder
inline constexpr std::size_t max_plural_depth = 8;             // plurals, one within another
inline constexpr std::size_t max_plural_forms = 32;            // of one plural
inline constexpr std::string_view icon_mark = "\xef\xbf\xbc";  // U+FFFC

// A text with its tags taken out. Positions are bytes of `text`, and each list is in their order.
struct Markup {
  // It stays in the text as it was typed, braces and all. Those within a plural come after it.
  struct Placeholder {
    // The last two are the # and the ## of a plural, and have its name.
    enum class Kind : std::uint8_t { value, plural, number, number_sign };

    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t name_begin = 0;
    std::size_t name_size = 0;
    Kind kind = Kind::value;
    std::size_t first_form = 0;
    std::size_t form_count = 0;
  };
  struct Form {
    std::size_t begin = 0;  // within its braces
    std::size_t end = 0;
    Plural category = Plural::other;
    std::optional<double> exact;  // of "=0", which has no category
  };
  struct Pause {
    std::size_t at = 0;
    Time length{};
  };

  std::string text;
  std::vector<TextRun> runs;  // an icon is an index into `images`
  std::vector<Placeholder> placeholders;
  std::vector<Form> forms;  // each plural's are together
  std::vector<Pause> pauses;
  std::vector<std::string> images;  // project paths
  std::string fault;                // why it is left as typed, though it should be markup

  std::string_view name(Placeholder placeholder) const {
    return std::string_view(text).substr(placeholder.name_begin, placeholder.name_size);
  }
  std::span<const Form> forms_of(Placeholder plural) const {
    return std::span(forms).subspan(plural.first_form, plural.form_count);
  }
  // The one that `number`, as it shows, takes in `language`.
  const Form& form_for(Placeholder plural, std::string_view number,
                       std::string_view language) const;
  std::vector<std::string> fonts() const;  // project paths, each once
};

// Takes linear time. Bad markup gives what `as_typed` does, and a `fault`. With `in_pseudo`, the
// words are turned into the pseudo language, and tags and placeholders are not.
Markup parse_markup(std::string_view source, bool in_pseudo = false);

// Finds the placeholders and the plurals that are well formed, and reads no tags.
Markup as_typed(std::string_view source, bool in_pseudo = false);

}  // namespace flipbook::core
