#include "tools/translation/unrecorded.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "formats/base/language.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core {
namespace {

std::string note_of_unrecorded(const TranslationTable& table) {
  int typed = 0, edited = 0;
  std::vector<std::string> doubtful;
  for (const TranslationRow& row : table.rows()) {
    if (row.is_assumed) ++(row.was_recorded ? edited : typed);
    if (!row.former_source.empty()) doubtful.push_back(in_quotes(row.entry->lid));
  }
  std::vector<std::string> parts;
  if (typed > 0) parts.push_back(format_count(typed, "translation") + " with no recorded source");
  if (edited > 0)
    parts.push_back(format_count(edited, "translation") + " edited since the last record");
  if (parts.empty()) return "";
  std::string note = fmt::format(
      "{} has {}; run sceneplay strings to record {}, or a change of source goes unseen",
      table.file(), fmt::join(parts, " and "), typed + edited > 1 ? "them" : "it");
  if (!doubtful.empty()) {
    note += fmt::format("; review {}, where the source has changed too", fmt::join(doubtful, ", "));
  }
  return note;
}

}  // namespace

std::vector<std::string> notes_of_unrecorded(const FileSource& files, const std::string& language,
                                             const LinkTest& is_link) {
  std::vector<std::string> languages = translated_languages(files), notes;
  if (!language.empty()) languages = matching_languages(language, languages);
  if (languages.empty()) return notes;
  const TextCatalog catalog = read_text_catalog(files, is_link);
  for (const std::string& each : languages) {
    // A file that is broken is a finding of its own.
    const auto table = TranslationTable::open(files, catalog, each);
    std::string note = table ? note_of_unrecorded(*table) : "";
    if (!note.empty()) notes.push_back(std::move(note));
  }
  return notes;
}

std::string note_of_recording(const TranslationTable& table) {
  const auto count = std::ranges::count(table.rows(), true, &TranslationRow::is_assumed);
  if (count == 0) return "";
  return fmt::format("{}: recorded the source of {}", table.file(),
                     format_count(count, "translation"));
}

std::vector<Error> warnings_of_recording(const TranslationTable& table) {
  std::vector<Error> warnings;
  for (const TranslationRow& row : table.rows()) {
    if (row.former_source.empty()) continue;
    warnings.push_back({ErrorCode::invalid, table.file(), row.entry->lid,
                        fmt::format("this translation was edited, and {} has become {}; it now "
                                    "counts as up to date, so see that it fits",
                                    in_quotes(row.former_source), in_quotes(row.entry->source))});
  }
  return warnings;
}

}  // namespace flipbook::core
