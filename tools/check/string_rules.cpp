// Strings that a language lacks, that have gone stale, and that nothing uses.
#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "tools/check/rules.hpp"
#include "tools/translation/markup_match.hpp"
#include "tools/translation/translation_table.hpp"

namespace flipbook::core {
namespace {

std::shared_ptr<const TextCatalog> catalog_of(const Inspection& inspection) {
  const FileSource& files = inspection.files;
  return files.once("", [&] { return read_text_catalog(files, inspection.options.is_link); });
}

// The names of the strings files that serve the languages of this check.
std::vector<std::string> checked_files(const Inspection& inspection) {
  const std::string& only = inspection.options.language;
  const auto all = list_stems(inspection.files, "strings", ".json");
  return only.empty() ? all : matching_languages(only, all);
}

// Without the faults that the proofreader tells, and nothing if the row has only those.
std::optional<Error> untold_staleness(const TranslationTable& table, const TranslationRow& row) {
  const CatalogEntry& entry = *row.entry;
  std::vector<std::string> faults = table.markup_faults(row);
  const bool is_value = entry.lid_place().find(".values") != std::string::npos;
  if (faults.empty() || !entry.markup || entry.kind != AuthoredText::Kind::words || is_value)
    return table.staleness(row, faults);
  const Markup markup = parse_markup(row.translation);
  for (const std::string& told : plural_faults(markup, table.language())) std::erase(faults, told);
  if (entry.text) {
    for (const std::string& told : placeholder_differences(parse_markup(*entry.text), markup,
                                                           table.language(), "the source")) {
      std::erase(faults, told);
    }
  }
  return faults.empty() ? std::nullopt : std::optional(table.staleness(row, faults));
}

// What the records of sources reveal.
struct RecordedChanges {
  std::multimap<std::string, Error> stale;                              // by lid
  std::map<std::pair<std::string, std::string>, std::string> new_lids;  // by file and former lid
  std::set<std::pair<std::string, std::string>> awaited;  // each language and new lid of those
};

// A file of sources that is broken is an error.
RecordedChanges find_recorded_changes(Inspection& inspection) {
  const FileSource& files = inspection.files;
  RecordedChanges found;
  for (const std::string& language : checked_files(inspection)) {
    if (!files.size(sources_file(language))) continue;
    const auto table = TranslationTable::open(files, *catalog_of(inspection), language);
    if (!table) {
      if (table.error().file == sources_file(language)) inspection.error(table.error());
      continue;
    }
    for (const TranslationRow& row : table->rows()) {
      if (row.state != TranslationRow::State::stale) continue;
      if (auto stale = untold_staleness(*table, row))
        found.stale.emplace(row.entry->lid, std::move(*stale));
    }
    for (const CaptionMove& move : table->moves()) {
      found.new_lids[{table->file(), move.from}] = move.to;
      found.awaited.emplace(table->language(), move.to);
    }
  }
  return found;
}

std::shared_ptr<const RecordedChanges> recorded_changes(Inspection& inspection) {
  return inspection.files.once("", [&] { return find_recorded_changes(inspection); });
}

void check_stale(Inspection& inspection, const std::string& lid) {
  const auto changes = recorded_changes(inspection);
  for (auto [each, end] = changes->stale.equal_range(lid); each != end; ++each)
    inspection.warning(each->second);
}

Error unused_string(const RecordedChanges& changes, const std::string& file,
                    const std::string& key) {
  std::string why = key.starts_with("captions.") ? "no clip has a caption at that time"
                                                 : "no scene or cutscene has it as a lid";
  if (const auto moved = changes.new_lids.find({file, key}); moved != changes.new_lids.end())
    why = fmt::format("its caption is now {}; run sceneplay strings to move it", moved->second);
  return {ErrorCode::invalid, file, key, "this string is unused: " + why};
}

Error missing_string(const AuthoredText& text, const std::string& language) {
  return {ErrorCode::not_found, text.file, text.lid_place(),
          fmt::format(R"(the string "{}" is missing from {}{})", text.lid, strings_file(language),
                      text.text ? "" : ", and there is no text to show instead")};
}

// A language that translates no caption is taken to leave them as they are.
void check_caption_strings(Inspection& inspection, const TextCatalog& catalog) {
  const auto changes = recorded_changes(inspection);
  for (const auto& [language, strings] : inspection.languages) {
    std::vector<const CatalogEntry*> missing;
    bool translates_some = false;
    for (const CatalogEntry& entry : catalog.entries) {
      if (entry.kind != AuthoredText::Kind::caption || !entry.is_needed_in(language)) continue;
      const bool is_translated = strings.find(entry.lid) != nullptr;
      translates_some |= is_translated;
      if (!is_translated && !changes->awaited.contains({language, entry.lid}))
        missing.push_back(&entry);
    }
    if (!translates_some || strings.is_pseudo) continue;
    for (const CatalogEntry* entry : missing) inspection.warning(missing_string(*entry, language));
  }
}

}  // namespace

void check_translations(Inspection& inspection, const std::vector<AuthoredText>& texts) {
  for (const auto& [language, strings] : inspection.languages) {
    if (strings.is_pseudo) continue;
    const bool authored = serves(inspection.project.language, language);
    for (AuthoredText each : texts) {
      const Character* character = each.kind == AuthoredText::Kind::speaker
                                       ? inspection.project.character(each.speaker)
                                       : nullptr;
      if (character && !character->name.empty()) each.text = character->name;
      if (auto stale = stale_copy(strings, each)) inspection.warning(std::move(*stale));
      // A scene under locales/ is written in its language already.
      const bool is_written = authored || !locale_in(each.file).empty();
      if ((is_written && each.text) || strings.find(each.lid)) continue;
      inspection.warning(missing_string(each, language));
    }
  }
  // That reads the whole project, which is too much for each edit of one scene.
  if (!inspection.deep) return;
  for (const AuthoredText& each : texts) check_stale(inspection, each.lid);
}

void check_project_strings(Inspection& inspection) {
  const auto catalog = catalog_of(inspection);
  std::vector<AuthoredText> cast;
  std::ranges::copy_if(catalog->texts, std::back_inserter(cast), [](const AuthoredText& text) {
    return text.kind == AuthoredText::Kind::cast && !text.lid.empty();
  });
  check_translations(inspection, cast);
  check_caption_strings(inspection, *catalog);
  for (const CatalogEntry& entry : catalog->entries) check_stale(inspection, entry.lid);
  for (const Error& conflict : catalog->conflicts) inspection.warning(conflict);
  if (!catalog->all_lids_known()) return;
  for (const std::string& language : checked_files(inspection)) {
    const std::string file = strings_file(language);
    const auto json = read_json(inspection.files, file);
    if (!json) continue;
    for (const std::string& key : catalog->unused_strings(*json))
      inspection.warning(unused_string(*recorded_changes(inspection), file, key));
  }
}

}  // namespace flipbook::core
