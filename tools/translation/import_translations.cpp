#include "tools/translation/import_translations.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/markup.hpp"
#include "player/platform/disk.hpp"
#include "tools/translation/exchange/decoding.hpp"
#include "tools/translation/file_language.hpp"
#include "tools/translation/markup_match.hpp"
#include "tools/translation/row_matcher.hpp"

namespace flipbook::core {
namespace {

// Whether a player would see tags as typed, or miss a value or an icon.
bool loses_meaning(const CatalogEntry& entry, std::string_view source, std::string_view text) {
  // Without markup, only a scene's placeholders are ever filled.
  if (!entry.markup && !entry.file.starts_with("scenes/")) return false;
  const auto read = [&](std::string_view words) {
    return entry.markup ? parse_markup(words) : as_typed(words);
  };
  const auto parts_of = [](const Markup& markup) {
    std::set<std::string> parts(markup.images.begin(), markup.images.end());
    for (const auto& placeholder : markup.placeholders) parts.emplace(markup.name(placeholder));
    return parts;
  };
  const Markup before = read(source), after = read(text);
  if (!before.fault.empty()) return false;
  return !after.fault.empty() || !std::ranges::includes(parts_of(after), parts_of(before));
}

// Gettext refuses such a pair, so an export marks it fuzzy whatever its state.
bool differs_in_outer_newlines(std::string_view a, std::string_view b) {
  return a.starts_with('\n') != b.starts_with('\n') || a.ends_with('\n') != b.ends_with('\n');
}

class TranslationImport {
 public:
  TranslationImport(const TranslatorFile& file, TranslationTable& table)
      : file_(file), table_(table) {}

  ImportReport run() && {
    const std::vector<ExchangeRow>& rows = file_.content.rows;
    const RowMatcher matcher(table_);
    std::vector<std::optional<std::size_t>> matches(rows.size());
    std::map<std::size_t, Claim> claims;  // by the table's row
    for (std::size_t i = 0; i < rows.size(); ++i) {
      matches[i] = matcher.find(rows[i]);
      if (!matches[i] || is_blank(rows[i].translation)) continue;
      Claim& claim = claims.try_emplace(*matches[i], Claim{&rows[i]}).first->second;
      if (rows[i].translation != claim.first->translation) claim.rival = &rows[i];
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const ExchangeRow& row = rows[i];
      if (!matches[i]) report_unknown(row);
      if (!matches[i] || is_blank(row.translation)) continue;
      const Claim& claim = claims[*matches[i]];
      if (claim.rival) {
        const bool agrees_with_first = row.translation == claim.first->translation;
        leave_out(row, fmt::format("{} has another translation at {}", in_quotes(row.id),
                                   (agrees_with_first ? claim.rival : claim.first)->place));
      } else if (claim.first == &row) {
        take(row, *matches[i]);
      }
    }
    return std::move(report_);
  }

 private:
  struct Claim {
    const ExchangeRow* first = nullptr;
    const ExchangeRow* rival = nullptr;  // one that disagrees with it
  };

  void warn(const ExchangeRow& row, std::string message) {
    report_.warnings.push_back({ErrorCode::invalid, file_.name, row.place, std::move(message)});
  }

  void leave_out(const ExchangeRow& row, const std::string& why, std::string_view advice = {}) {
    if (is_blank(row.translation)) return warn(row, fmt::format("{}{}", why, advice));
    ++report_.left_out;
    warn(row, fmt::format("{}, so it was left out{}", why, advice));
  }

  void report_unknown(const ExchangeRow& row) {
    if (is_blank(row.id)) {
      if (!is_blank(row.translation)) leave_out(row, "this translation has no id");
      return;
    }
    if (table_.catalog().entry_of.contains(row.id)) {
      return leave_out(row, fmt::format("{} is of a clip that has its own captions in {}",
                                        in_quotes(row.id), table_.language()));
    }
    if (!lids_) {
      std::vector<std::string> lids;
      lids.reserve(table_.rows().size());
      for (const TranslationRow& each : table_.rows()) lids.push_back(each.entry->lid);
      lids_.emplace(lids);
    }
    leave_out(row, fmt::format("the id {} is unknown", in_quotes(row.id)),
              lids_->did_you_mean(row.id));
  }

  // The source that the translator saw, spelt as the project does where it is one that it knows.
  static std::string source_seen(const ExchangeRow& row, const TranslationRow& present) {
    const std::string& source = present.entry->source;
    if (!row.source || is_blank(*row.source) || source.empty()) return source;
    if (reads_as_source(*row.source, source)) return source;
    return reads_as_source(*row.source, present.made_from) ? present.made_from : *row.source;
  }

  void take(const ExchangeRow& row, std::size_t index) {
    const TranslationRow& present = table_.rows()[index];
    const CatalogEntry& entry = *present.entry;
    const std::string lid = in_quotes(entry.lid);
    const std::string seen = source_seen(row, present);
    const bool is_new = !reads_as_translation(row.translation, present.translation);
    const std::string text = is_new ? with_line_feeds(row.translation) : present.translation;
    const bool is_current = present.state == TranslationRow::State::translated;
    if (is_new && is_current && present.was_recorded && seen != entry.source) {
      return leave_out(row, fmt::format("{} translates {}, but the project has a translation of "
                                        "its present text, {}",
                                        lid, in_quotes(seen), in_quotes(entry.source)));
    }
    // The translation of a stale row is known not to fit.
    const auto differences = seen.empty() || (!is_new && present.is_outdated())
                                 ? std::vector<std::string>()
                                 : markup_differences(seen, text, table_.language(), entry.markup);
    if (!differences.empty()) {
      const std::string all = fmt::format("{}: {}", lid, join_faults(differences));
      if (is_new && loses_meaning(entry, seen, text)) return leave_out(row, all);
      warn(row, is_new ? all + ", so it was imported as stale" : all);
    }
    ++(is_new ? report_.imported : report_.unchanged);
    if (!is_new) return reconsider(row, index, seen);
    if (!present.translation.empty()) ++report_.replaced;
    if (present.is_by_hand) {
      warn(row, fmt::format("{} replaces a translation that was written by hand: {}", lid,
                            in_quotes(present.translation)));
    }
    const bool stays_outdated = row.fuzzy && present.is_outdated();
    table_.translate(index, text, stays_outdated ? present.made_from : seen,
                     row.fuzzy || !differences.empty());
  }

  // The translation is the one that the project has, but its standing may have changed.
  void reconsider(const ExchangeRow& row, std::size_t index, const std::string& seen) {
    const TranslationRow& present = table_.rows()[index];
    const std::string& source = present.entry->source;
    if (seen != source) {
      if (!present.was_recorded) table_.translate(index, present.translation, seen);
    } else if (file_.format == ExchangeFormat::po && !row.fuzzy) {
      table_.accept(index);
    } else if (row.fuzzy && present.state != TranslationRow::State::stale &&
               row.old_source.empty() && !differs_in_outer_newlines(source, present.translation)) {
      // The translator set the flag. With an old source, an export did, and is out of date.
      table_.translate(index, present.translation, source, /*review=*/true);
    }
  }

  const TranslatorFile& file_;
  TranslationTable& table_;
  std::optional<NameIndex> lids_;
  ImportReport report_;
};

}  // namespace

Result<TranslatorFile> read_translator_file(const fs::path& path, const std::string& language,
                                            const std::string& encoding) {
  TranslatorFile file{path.string()};
  Bytes bytes;
  Status read = assign(file.format, exchange_format_of(file.name));
  if (read) read = read_file(DiskSource({}), file.name, max_exchange_bytes, bytes);
  if (read)
    read = assign(file.content,
                  read_exchange(as_letters(bytes), file.format, file.name, language, encoding));
  if (!read) return read.error();
  return file;
}

Result<ImportReport> import_translations(const TranslatorFile& file, const FileSource& files,
                                         TranslationTable& table) {
  if (const Status whole = table.catalog().complete(); !whole) return whole.error();
  if (const Status fits = check_file_language(file, files, table); !fits) return fits.error();
  return TranslationImport(file, table).run();
}

}  // namespace flipbook::core
