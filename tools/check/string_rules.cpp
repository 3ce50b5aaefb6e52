// Strings that a language lacks, copies that have gone stale, and strings that nothing uses.
#include <fmt/core.h>

#include "tools/check/rules.hpp"

namespace flipbook::core {

void check_translations(Inspection& inspection, const std::vector<AuthoredText>& texts) {
  if (texts.empty()) return;
  for (const auto& [language, strings] : inspection.languages) {
    const bool authored = serves(inspection.project.language, language);
    for (const AuthoredText& each : texts) {
      if (auto stale = stale_copy(strings, each)) inspection.warning(std::move(*stale));
      if ((authored && each.text) || strings.find(each.lid)) continue;
      inspection.warning(
          {ErrorCode::not_found, each.file, each.place,
           fmt::format(R"(the string "{}" is missing from {}{})", each.lid, strings_file(language),
                       each.text ? "" : ", and there is no text to show instead")});
    }
  }
}

void check_unused_strings(Inspection& inspection) {
  const auto texts = texts_of_project(inspection.files);
  if (!texts) return;
  const std::string& only = inspection.options.language;
  const auto all = list_stems(inspection.files, "strings", ".json");
  for (const std::string& language : only.empty() ? all : matching_languages(only, all)) {
    const std::string file = strings_file(language);
    const auto json = read_json(inspection.files, file);
    if (!json) continue;
    for (const std::string& key : unused_strings(*json, *texts)) {
      inspection.warning({ErrorCode::invalid, file, key,
                          "this string is unused: no scene or cutscene has it as a lid"});
    }
  }
}

}  // namespace flipbook::core
