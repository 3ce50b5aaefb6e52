#include "tools/translation/export_translations.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "player/platform/disk.hpp"
#include "tools/common/units/units.hpp"
#include "tools/translation/import_translations.hpp"
#include "tools/translation/markup_match.hpp"
#include "tools/translation/row_matcher.hpp"

namespace flipbook::core {
namespace {

std::string note_of(const TranslationTable& table, const TranslationRow& row,
                    ExchangeFormat format) {
  const CatalogEntry& entry = *row.entry;
  std::string note;
  const auto add = [&](const std::string& part) {
    if (!part.empty()) note.append(note.empty() ? "" : "; ").append(part);
  };
  // PO has a flag and a field for these.
  if (row.state == TranslationRow::State::stale && format != ExchangeFormat::po) {
    add(row.is_outdated() ? "STALE: it was translated from " + in_quotes(row.made_from)
                          : "STALE: it needs review");
  }
  add(join_faults(table.markup_faults(row)));
  add(entry.note);
  if (entry.source.empty()) add("the project has no text for it");
  if (!row.inherited.empty()) add("left empty, it shows " + in_quotes(row.inherited));
  if (entry.markup && table.language() != template_language)
    add(plural_advice(entry.source, table.language()));
  return note;
}

void warn_of_texts_left_out(const TextCatalog& catalog, std::vector<Error>& warnings) {
  std::set<std::string_view> speakers;
  std::vector<const AuthoredText*> unnamed, plain;
  for (const AuthoredText& text : catalog.texts) {
    if (text.kind == AuthoredText::Kind::plain_value) plain.push_back(&text);
    const bool is_name = text.kind != AuthoredText::Kind::words;
    if (text.needs_lid() && (!is_name || speakers.insert(text.speaker).second))
      unnamed.push_back(&text);
  }
  const auto warn = [&](const auto& texts, const char* noun, const char* kind, const char* advice) {
    if (texts.empty()) return;
    warnings.push_back(
        {ErrorCode::invalid, texts[0]->file, place_of(texts[0]->path),
         fmt::format("the export lacks {} {}{}; {}", format_count(std::ssize(texts), noun), kind,
                     texts.size() > 1 ? ", such as this one" : "", advice)});
  };
  warn(unnamed, "text", "with no lid", "run sceneplay strings --assign, and export again");
  warn(plain, "value", "given as a plain string",
       R"(to translate one, write { "text": ... } and run --assign)");
}

// Its rows that the project would lose with it: the file may have been for any language.
std::vector<const ExchangeRow*> unimported_rows(const TranslatorFile& file,
                                                const TranslationTable& table,
                                                const FileSource& files) {
  std::multimap<std::string, std::string> held;
  for (const std::string& language : translated_languages(files)) {
    const auto strings = read_json(files, strings_file(language));
    if (!strings) continue;  // which leaves more rows to count as work
    for (const auto& [lid, text] : strings->fields()) held.emplace(lid, text.text());
  }
  const RowMatcher matcher(table);
  std::vector<const ExchangeRow*> work;
  for (const ExchangeRow& row : file.content.rows) {
    if (is_blank(row.translation)) continue;
    const auto index = matcher.find(row);
    const TranslationRow* present = index ? &table.rows()[*index] : nullptr;
    const auto [first, last] = held.equal_range(present ? present->entry->lid : row.id);
    // A caption may have moved to its lid in this very run.
    const bool is_own = present && reads_as_translation(row.translation, present->translation);
    const bool is_held = is_own || std::any_of(first, last, [&](const auto& entry) {
                           return reads_as_translation(row.translation, entry.second);
                         });
    const bool was_reviewed = file.format == ExchangeFormat::po && !row.fuzzy && is_own &&
                              present->is_outdated() && row.source == present->entry->source;
    if (!is_held || was_reviewed) work.push_back(&row);
  }
  return work;
}

// "de.po" gives "de.old.po", then "de.old2.po".
fs::path spare_name(const fs::path& path) {
  std::error_code unknown;
  for (int count = 1;; ++count) {
    fs::path spare = path.parent_path() / fmt::format("{}.old{}{}", path.stem().string(),
                                                      count > 1 ? std::to_string(count) : "",
                                                      path.extension().string());
    if (!fs::exists(spare, unknown)) return spare;
  }
}

Status protect_work(const TranslationTable& table, const fs::path& root, const fs::path& output,
                    ExportPlan& plan) {
  std::error_code unknown;
  if (!fs::is_regular_file(output, unknown)) return {};
  Bytes bytes;
  if (Status read = read_file(DiskSource({}), output.string(), max_exchange_bytes, bytes); !read)
    return read;
  if (is_blank(as_letters(bytes)) || as_letters(bytes) == plan.changes[0].content) return {};
  const auto file = read_translator_file(output, table.language());
  if (!file) {
    Error refusal = file.error();
    refusal.message += "; it may hold a translator's work, so delete it or export to another name";
    return refusal;
  }
  const auto work = unimported_rows(*file, table, DiskSource(root));
  if (work.empty()) return {};
  const std::string what = fmt::format("it holds {} that {} lacks, such as {}",
                                       format_count(std::ssize(work), "translation"), table.file(),
                                       in_quotes(work[0]->id));
  const auto written = fs::last_write_time(output, unknown);
  const auto strings_written = fs::last_write_time(root / table.file(), unknown);
  if (unknown || strings_written < written) {
    return Error{ErrorCode::invalid, file->name, work[0]->place,
                 what + "; import it first, delete it, or export to another name"};
  }
  const fs::path spare = spare_name(output);
  plan.changes.insert(plan.changes.begin(),
                      {fs::absolute(spare, unknown).string(), std::string(as_letters(bytes))});
  plan.warnings.push_back({ErrorCode::invalid, file->name, work[0]->place,
                           fmt::format("{}, so it was kept as {}", what, spare.string())});
  return {};
}

}  // namespace

Exchange exchange_of(const TranslationTable& table, ExchangeFormat format,
                     const std::string& project) {
  Exchange exchange{table.language(), language_tag(table.catalog().project.language), project};
  if (exchange.language == template_language) exchange.language.clear();
  exchange.rows.reserve(table.rows().size());
  for (const TranslationRow& row : table.rows()) {
    const CatalogEntry& entry = *row.entry;
    exchange.rows.push_back(
        {.id = entry.lid,
         .source = entry.source,
         .translation = row.translation,
         .speaker = entry.speaker_name,
         .where = entry.file.empty() ? "" : fmt::format("{} {}", entry.file, place_of(entry.path)),
         .note = note_of(table, row, format),
         .fuzzy = row.state == TranslationRow::State::stale,
         .old_source = row.is_outdated() ? row.made_from : ""});
  }
  return exchange;
}

Result<ExportPlan> plan_export(const TranslationTable& table, const fs::path& root,
                               const fs::path& output) {
  const auto format = exchange_format_of(output.string());
  if (!format) return format.error();
  if (const Status whole = table.catalog().complete(); !whole) return whole.error();
  auto content = write_exchange(exchange_of(table, *format, root.filename().string()), *format);
  if (!content) return of_file(output.string(), content.error());
  std::error_code unknown;
  ExportPlan plan{{{fs::absolute(output, unknown).string(), std::move(*content)}}};
  if (const Status safe = protect_work(table, root, output, plan); !safe) return safe.error();
  warn_of_texts_left_out(table.catalog(), plan.warnings);
  return plan;
}

}  // namespace flipbook::core
