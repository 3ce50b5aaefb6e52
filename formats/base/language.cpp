#include "formats/base/language.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

std::string comparable_tag(std::string_view spelling) {
  return to_lower(language_tag(spelling));
}

// Systems name Chinese by its region, and translators by its script.
void add_chinese_kin(const std::string& tag, std::vector<std::string>& tags) {
  const auto has = [&](const std::string& part) {
    return (tag + '-').find('-' + part + '-') != std::string::npos;
  };
  const bool traditional = has("hant") || (!has("hans") && (has("tw") || has("hk") || has("mo")));
  const std::string script = traditional ? "zh-hant" : "zh-hans";
  const auto regions = traditional ? std::vector<std::string>{"tw", "hk", "mo"}
                                   : std::vector<std::string>{"cn", "sg"};
  std::erase(tags, script);
  std::erase(tags, "zh");
  for (const std::string& region : regions) {
    if (has(region))
      tags.insert(tags.end(), {fmt::format("{}-{}", script, region), "zh-" + region});
  }
  if (tag == "zh") tags.push_back(tag);
  tags.push_back(script);
  for (const std::string& region : regions) tags.push_back("zh-" + region);
  tags.emplace_back("zh");
}

}  // namespace

std::string language_tag(std::string_view spelling) {
  spelling = trim(spelling);
  std::string tag(spelling.substr(0, spelling.find_first_of(".@:")));
  if (tag == "C" || tag == "POSIX") return "";
  std::ranges::replace(tag, '_', '-');
  const std::size_t after_language = std::min(tag.find('-'), tag.size());
  if (spelling.ends_with("@latin")) tag.insert(after_language, "-Latn");
  if (spelling.ends_with("@cyrillic")) tag.insert(after_language, "-Cyrl");
  return tag;
}

bool is_same_language(std::string_view a, std::string_view b) {
  return comparable_tag(a) == comparable_tag(b);
}

std::vector<std::string> matching_languages(std::string_view language,
                                            const std::vector<std::string>& available) {
  const std::string whole = comparable_tag(language);
  std::vector<std::string> tags;
  for (std::string tag = whole; !tag.empty();) {
    tags.push_back(tag);
    const std::size_t dash = tag.rfind('-');
    tag.resize(dash == std::string::npos ? 0 : dash);
  }
  if (!tags.empty() && tags.back() == "zh") add_chinese_kin(whole, tags);

  std::vector<std::string> matches;
  for (const std::string& tag : tags) {
    // "de.old" is a copy of a file, though as a system's spelling it would be German.
    const auto found = std::ranges::find_if(available, [&](const std::string& name) {
      return name.find('.') == std::string::npos && comparable_tag(name) == tag;
    });
    if (found != available.end() && std::ranges::count(matches, *found) == 0)
      matches.push_back(*found);
  }
  return matches;
}

}  // namespace flipbook::core
