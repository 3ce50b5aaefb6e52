#include "tools/translation/file_language.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "tools/translation/markup_match.hpp"
#include "tools/translation/row_matcher.hpp"

namespace flipbook::core {
namespace {

constexpr std::size_t fewest_telling_rows = 3;  // any two languages may share a word or two

// de-AT may start from de, or from de-CH.
bool are_kin(std::string_view a, std::string_view b) {
  return is_same_language(a.substr(0, a.find_first_of("-_")), b.substr(0, b.find_first_of("-_")));
}

// A PO file says what it is in. Of another, its name may: fr.csv.
Status check_label(const TranslatorFile& file, const std::vector<std::string>& languages,
                   const TranslationTable& table) {
  const std::string& wanted = table.language();
  const bool has_header = !file.content.language.empty();
  const std::string said = has_header ? file.content.language : fs::path(file.name).stem().string();
  const bool has_own_file = std::ranges::any_of(
      languages, [&](const std::string& language) { return is_same_language(language, said); });
  // Poedit offers "de_DE" for German.
  const bool is_kin = serves(wanted, said) || serves(language_tag(said), wanted);
  const bool fits = has_header
                        ? is_kin && !has_own_file
                        : is_kin || !has_own_file || serves(table.catalog().project.language, said);
  if (fits || is_same_language(said, wanted)) return {};
  return Error{ErrorCode::invalid, file.name, "",
               fmt::format("its {} says that it is in {}, not {}; import it into that language, or "
                           "correct the {}",
                           has_header ? "Language header" : "name", said, wanted,
                           has_header ? "header" : "name")};
}

Status check_notes(const TranslatorFile& file, const std::string& wanted) {
  for (const ExchangeRow& row : file.content.rows) {
    const std::string said = language_of_advice(row.where);
    if (said.empty() || are_kin(said, wanted)) continue;
    return Error{
        ErrorCode::invalid, file.name, row.place,
        fmt::format(R"(its notes are for the language "{}", not "{}"; import it into that )"
                    "language, or delete the column \"where\"",
                    said, wanted)};
  }
  return {};
}

Status check_wording(const TranslatorFile& file, const FileSource& files,
                     const std::vector<std::string>& languages, const TranslationTable& table) {
  const RowMatcher matcher(table);
  std::map<std::string_view, std::string_view> changes;  // by lid
  for (const ExchangeRow& row : file.content.rows) {
    const auto index = matcher.find(row);
    if (!index || is_blank(row.translation)) continue;
    const TranslationRow& present = table.rows()[*index];
    // A name that is left as it was authored is the same in every language.
    if (!reads_as_translation(row.translation, present.translation) &&
        !reads_as_translation(row.translation, present.entry->source)) {
      changes.emplace(present.entry->lid, row.translation);
    }
  }
  for (const std::string& language : languages) {
    if (are_kin(language, table.language()) || !has_language_code(language)) continue;
    const auto strings = read_json(files, strings_file(language));
    if (!strings) continue;  // which is no fault of this import
    std::size_t alike = 0;
    for (const auto& [lid, text] : strings->fields()) {
      const auto change = changes.find(lid);
      if (change != changes.end() && reads_as_translation(change->second, text.text())) ++alike;
    }
    if (alike < fewest_telling_rows || alike * 2 <= changes.size()) continue;
    return Error{
        ErrorCode::invalid, file.name, "",
        fmt::format(R"(it seems to be in the language "{}": {} of its {} new translations )"
                    "are those of {}; if they are right here too, type them into {}",
                    language, alike, changes.size(), strings_file(language), table.file())};
  }
  return {};
}

}  // namespace

Status check_file_language(const TranslatorFile& file, const FileSource& files,
                           const TranslationTable& table) {
  const std::vector<std::string> languages = translated_languages(files);
  if (Status fits = check_label(file, languages, table); !fits) return fits;
  if (Status fits = check_wording(file, files, languages, table); !fits) return fits;
  return check_notes(file, table.language());
}

}  // namespace flipbook::core
