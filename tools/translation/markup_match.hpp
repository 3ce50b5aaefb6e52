// Whether a translation keeps the markup of its source, and has the plural forms of its language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/markup.hpp"

namespace flipbook::core {

// What is wrong with a translation, a sentence each: bad markup; a placeholder, tag or icon that it
// lost or gained; a plural form that its language needs or never uses. It may reorder them all, and
// turn a placeholder into a plural or back. `source_name` is what the sentences call the source.
std::vector<std::string> markup_differences(std::string_view source, std::string_view translation,
                                            std::string_view language, bool has_markup,
                                            std::string_view source_name = "the source");

// Of those, what is wrong with its placeholders.
std::vector<std::string> placeholder_differences(const Markup& source, const Markup& translation,
                                                 std::string_view language,
                                                 std::string_view source_name);

// Of those, what is wrong with its plurals' forms, as can be in a source too. A form that only
// fractions or millions take may be left to `other`.
std::vector<std::string> plural_faults(const Markup& markup, std::string_view language);

// Such sentences as one, which more may follow.
std::string join_faults(const std::vector<std::string>& faults);

// Whether it starts with two or three letters, as "de-AT" does and "german" does not.
bool has_language_code(std::string_view language);

// For a translator: the forms that `language` needs, with example numbers. Empty when the source
// has no plural, or the language no code.
std::string plural_advice(std::string_view source, std::string_view language);

// The language that such advice within `note` is for, or nothing.
std::string language_of_advice(std::string_view note);

// Numbers that between them show each form of `plural` that `language` can show.
std::vector<std::string> numbers_for_each_form(const Markup& markup, Markup::Placeholder plural,
                                               std::string_view language);

}  // namespace flipbook::core
