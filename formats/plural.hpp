// Which form of a noun a number takes, by the cardinal rules of CLDR.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace flipbook::core {

inline constexpr int plural_rules_cldr = 42;  // the release whose rules these are

enum class Plural : std::uint8_t { zero, one, two, few, many, other };
inline constexpr std::array<std::string_view, 6> plural_names{"zero", "one",  "two",
                                                              "few",  "many", "other"};

// Digits, with any minus and point. Unlike `parse_number`, it allocates nothing on any system.
std::optional<double> parse_decimal(std::string_view text);

// `number` is as it shows, such as "-1.50", since "1" and "1.0" may differ. Any other text is
// `other`, as is every number in a language that CLDR lacks. It allocates nothing.
Plural plural_of(std::string_view number, std::string_view language);

}  // namespace flipbook::core
