#include "tools/translation/translation_table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/paths.hpp"
#include "formats/pseudo.hpp"
#include "tools/translation/markup_match.hpp"

namespace flipbook::core {

Result<TranslationTable> TranslationTable::open(const FileSource& files, const TextCatalog& catalog,
                                                std::string_view spelling) {
  const std::string language = language_tag(spelling);
  if (const Status valid = check_id(language); !valid) return usage_error(valid.error().message);
  if (is_pseudo(language)) {
    return usage_error(
        "pseudo is made from the authored text, and has no strings; to see it, play a scene with "
        "--lang pseudo");
  }
  Diagnostics found;
  const Strings served = read_strings(files, language, catalog.project.language, found);
  if (!found.errors.empty()) return found.errors[0];

  // "pt_br" is the file that is spelt "pt-BR", but not the one for "pt".
  const auto present = matching_languages(language, list_stems(files, "strings", ".json"));
  const bool exists = !present.empty() && is_same_language(present[0], language);
  const std::string& stem = exists ? present[0] : language;
  std::string text = "{\n}\n";
  if (Bytes bytes; exists) {
    if (Status read = read_file(files, strings_file(stem), max_json_bytes, bytes); !read)
      return read.error();
    text = as_letters(bytes);
  }
  auto editor = JsonEditor::open(text, strings_file(stem));
  if (!editor) return editor.error();
  auto records = read_source_records(files, sources_file(stem));
  if (!records) return records.error();

  TranslationTable table(catalog, std::move(*editor));
  table.language_ = language_tag(stem);
  table.file_ = strings_file(stem);
  table.sources_file_ = sources_file(stem);
  table.is_authored_ = is_same_language(language, catalog.project.language);
  if (exists) table.saved_text_ = std::move(text);
  table.records_ = table.saved_records_ = std::move(*records);
  table.fill(served);
  return table;
}

void TranslationTable::fill(const Strings& served) {
  Listed listed;
  for (const auto& [lid, value] : editor_.json().fields()) listed[lid] = value.text();
  std::erase_if(records_, [&](const auto& record) {
    return !listed.contains(record.first) && !catalog_->entry_of.contains(record.first);
  });
  move_captions(listed);
  for (const std::string& key : catalog_->unused_strings(editor_.json())) {
    if (!listed.contains(key)) continue;
    warnings_.push_back({ErrorCode::invalid, file_, key, "nothing uses this string; it was kept"});
  }

  for (const CatalogEntry& entry : catalog_->entries) {
    if (!entry.is_needed_in(language_)) continue;
    row_of_[entry.lid] = rows_.size();
    TranslationRow& row = rows_.emplace_back(TranslationRow{&entry});
    const auto own = listed.find(entry.lid);
    row.is_listed = own != listed.end();
    if (row.is_listed) row.translation = own->second;
    const std::string* shown = served.find(entry.lid);
    if (shown && row.translation.empty()) row.inherited = *shown;
    translates_captions_ |= shown && entry.kind == AuthoredText::Kind::caption;
    const auto record = records_.find(entry.lid);
    row.was_recorded = record != records_.end();
    settle(row);
    if (auto copy = is_authored_ ? stale_copy(served, entry) : std::nullopt)
      warnings_.push_back(std::move(*copy));
  }
}

void TranslationTable::move_captions(Listed& listed) {
  std::vector<std::string> unused = catalog_->unused_strings(editor_.json());
  // By time, so that captions which read alike keep their order.
  std::ranges::sort(unused, {}, [](std::string_view lid) { return std::pair(lid.size(), lid); });
  std::multimap<std::pair<std::string_view, std::string>, std::string> orphans;  // by stem, source
  for (const std::string& lid : unused) {
    const auto record = records_.find(lid);
    if (record != records_.end() && !listed.at(lid).empty())
      orphans.emplace(std::pair(caption_stem(lid), record->second.source), lid);
  }
  for (const CatalogEntry& entry : catalog_->entries) {
    if (entry.kind != AuthoredText::Kind::caption || !entry.is_needed_in(language_)) continue;
    const auto own = listed.find(entry.lid);
    const auto [orphan, end] = orphans.equal_range({caption_stem(entry.lid), entry.source});
    if (orphan == end || (own != listed.end() && !own->second.empty())) continue;
    const std::string& from = moves_.emplace_back(CaptionMove{orphan->second, entry.lid}).from;
    listed[entry.lid] = std::move(listed.extract(from).mapped());
    records_[entry.lid] = std::move(records_.extract(from).mapped());
    orphans.erase(orphan);
    makes_file_ = translates_captions_ = true;
  }
}

// Gives the row its state, and a translation that is new to the records its record.
void TranslationTable::settle(TranslationRow& row) {
  using State = TranslationRow::State;
  const CatalogEntry& entry = *row.entry;
  row.made_from = entry.source;
  if (row.translation.empty()) {
    const bool has_text = entry.text || entry.kind == AuthoredText::Kind::hint;
    const bool reads_as_authored = has_text && serves(catalog_->project.language, language_);
    row.state = reads_as_authored || !row.inherited.empty() ? State::served : State::missing;
    return;
  }
  row.state = State::translated;
  if (is_authored_) return;
  SourceRecord& record = records_[entry.lid];
  if (record.translation != row.translation) {
    row.is_assumed = true;
    if (!entry.source.empty() && record.source != entry.source) row.former_source = record.source;
    record = {.source = entry.source, .translation = row.translation, .by_hand = true};
  }
  row.is_by_hand = record.by_hand;
  // A lid may have no text until the project's own language gets a file.
  if (record.source.empty()) record.source = entry.source;
  if (!entry.source.empty()) row.made_from = record.source;
  if (record.review || row.made_from != entry.source) row.state = State::stale;
}

std::optional<std::size_t> TranslationTable::find(std::string_view lid) const {
  const auto found = row_of_.find(lid);
  return found == row_of_.end() ? std::nullopt : std::optional(found->second);
}

bool TranslationTable::should_list(const TranslationRow& row) const {
  return row.entry->kind == AuthoredText::Kind::caption
             ? translates_captions_
             : row.entry->kind != AuthoredText::Kind::hint;
}

void TranslationTable::translate(std::size_t row, std::string translation, std::string made_from,
                                 bool review) {
  TranslationRow& changed = rows_[row];
  changed.is_by_hand &= translation == changed.translation;
  if (!is_authored_ && !translation.empty())
    records_[changed.entry->lid] = {std::move(made_from), translation, review, changed.is_by_hand};
  changed.translation = std::move(translation);
  changed.is_assumed = false;
  changed.former_source.clear();
  changed.is_listed = changed.was_recorded = makes_file_ = true;
  translates_captions_ |= changed.entry->kind == AuthoredText::Kind::caption;
  settle(changed);
}

void TranslationTable::accept(std::size_t row) {
  if (rows_[row].state == TranslationRow::State::stale)
    translate(row, rows_[row].translation, rows_[row].entry->source);
}

int TranslationTable::list_all() {
  makes_file_ = true;
  int added = 0;
  for (TranslationRow& row : rows_) {
    if (row.is_listed || !should_list(row)) continue;
    row.is_listed = true;
    if (is_authored_) row.translation = row.entry->text.value_or("");
    settle(row);
    ++added;
  }
  return added;
}

Error TranslationTable::staleness(const TranslationRow& row,
                                  const std::vector<std::string>& faults) const {
  const CatalogEntry& entry = *row.entry;
  const std::string in_file = entry.text ? " in " + entry.file : "";
  return {ErrorCode::invalid, file_, entry.lid,
          row.is_outdated()
              ? fmt::format("this translation is stale: {} has become {}{}",
                            in_quotes(row.made_from), in_quotes(entry.source), in_file)
              : fmt::format(
                    "this translation of {} is stale: {}", in_quotes(entry.source),
                    faults.empty() ? "it was imported as needing review" : join_faults(faults))};
}

std::vector<std::string> TranslationTable::markup_faults(const TranslationRow& row) const {
  const CatalogEntry& entry = *row.entry;
  if (row.state != TranslationRow::State::stale || row.is_outdated() || entry.source.empty())
    return {};
  return markup_differences(entry.source, row.translation, language_, entry.markup);
}

Result<std::vector<FileChange>> TranslationTable::changes() {
  std::vector<FileChange> files;
  if (makes_file_) {
    for (const TranslationRow& row : rows_) {
      // The file's own "version" is a number, though a lid may have that name.
      if (!row.is_listed || (row.translation.empty() && row.entry->lid == "version")) continue;
      if (const Status set = editor_.set({}, row.entry->lid, row.translation); !set)
        return set.error();
    }
    for (const CaptionMove& move : moves_) {
      const std::string& translation = rows_[row_of_.at(move.to)].translation;
      if (const Status set = editor_.set({}, move.to, translation, move.from); !set)
        return set.error();
      editor_.erase(move.from);
    }
    if (std::string text = editor_.text(); text != saved_text_) {
      if (Status fits = assign(files.emplace_back(), json_change(file_, std::move(text))); !fits)
        return fits.error();
    }
  }
  if (records_ == saved_records_) return files;
  const Status fits =
      assign(files.emplace_back(), json_change(sources_file_, format_source_records(records_)));
  if (!fits) return fits.error();
  return files;
}

std::vector<std::string> translated_languages(const FileSource& files) {
  std::vector<std::string> languages = list_stems(files, "strings", ".json");
  // "de.old" is a copy of a file, which the player never reads.
  std::erase_if(languages, [](const std::string& name) {
    return name.find('.') != std::string::npos || is_pseudo(name);
  });
  return languages;
}

Result<FileChange> json_change(std::string path, std::string content) {
  if (content.size() <= max_json_bytes) return FileChange{std::move(path), std::move(content)};
  return of_file(path, limit_error(fmt::format("the file would grow past the limit of {} MiB",
                                               max_json_bytes / mebibyte)));
}

}  // namespace flipbook::core
