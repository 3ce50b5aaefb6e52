// One language's translations beside their sources, to look at and to change.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/write/json_editor.hpp"
#include "formats/write/save_together.hpp"
#include "tools/translation/source_records.hpp"
#include "tools/translation/text_catalog.hpp"

namespace flipbook::core {

struct TranslationRow {
  enum class State {
    missing,
    served,  // a more general language's file has it, or the authored text is in this language
    translated,
    stale,  // its source has changed since, or it is in doubt
  };

  const CatalogEntry* entry = nullptr;
  std::string translation;  // in the language's own file
  std::string inherited;    // what shows without that, from a more general language's
  State state = State::missing;
  std::string made_from;      // the source of `translation`
  bool was_recorded = false;  // else that is only assumed, since it was typed into the file
  bool is_listed = false;     // the file has an entry for it, even an empty one
  bool is_by_hand = false;    // it was typed or edited in the file, however long ago

  bool is_assumed = false;  // it was typed or edited in the file, and its record is yet to be saved
  std::string former_source;  // of such a one, when its last record has another source too

  bool is_outdated() const { return state == State::stale && made_from != entry->source; }
};

// A caption's translation that has followed it to the lid that a new bake gave it.
struct CaptionMove {
  std::string from, to;
};

// Changes stay in memory until those of `changes` are saved.
class TranslationTable {
 public:
  // The language may be spelt as the system does, and need have no file yet. The catalog must
  // outlive the table.
  static Result<TranslationTable> open(const FileSource& files, const TextCatalog& catalog,
                                       std::string_view spelling);

  const TextCatalog& catalog() const { return *catalog_; }
  const std::string& language() const { return language_; }
  const std::string& file() const { return file_; }
  bool has_file() const { return saved_text_.has_value(); }
  std::span<const TranslationRow> rows() const { return rows_; }  // in story order
  std::optional<std::size_t> find(std::string_view lid) const;

  // Made on opening, from each unused lid whose recorded source is that of an untranslated caption
  // of its clip.
  const std::vector<CaptionMove>& moves() const { return moves_; }

  // Whether the file should have an entry for it. The skip hint needs none, nor does a caption
  // until the language has translated one.
  bool should_list(const TranslationRow& row) const;

  // It is stale unless it was `made_from` the row's source and needs no `review`.
  void translate(std::size_t row, std::string translation, std::string made_from,
                 bool review = false);
  void accept(std::size_t row);  // as right for the source that it has now

  // Gives the file the entries that it lacks, and makes it if need be: each is empty or, in the
  // project's own language, the authored text. Returns how many.
  int list_all();

  // A sentence for a stale row: its old source and its new, or why it is in doubt.
  Error staleness(const TranslationRow& row) const { return staleness(row, markup_faults(row)); }
  Error staleness(const TranslationRow& row, const std::vector<std::string>& faults) const;
  // What is wrong with the markup of a stale row whose source has not changed. Often nothing is.
  std::vector<std::string> markup_faults(const TranslationRow& row) const;
  // Unused strings and, in the project's own language, copies that differ from their text.
  const std::vector<Error>& warnings() const { return warnings_; }

  // The strings file, with all else in it as it was, and its sources: those of them that differ.
  Result<std::vector<FileChange>> changes();

 private:
  TranslationTable(const TextCatalog& catalog, JsonEditor editor)
      : catalog_(&catalog), editor_(std::move(editor)) {}

  using Listed = std::map<std::string_view, std::string>;  // the file's texts, by lid

  void fill(const Strings& served);
  void move_captions(Listed& listed);
  void settle(TranslationRow& row);

  const TextCatalog* catalog_;
  std::string language_, file_, sources_file_;
  bool is_authored_ = false;  // the project's own language, whose entries are copies
  bool translates_captions_ = false;
  JsonEditor editor_;
  std::optional<std::string> saved_text_;  // none while there is no file
  bool makes_file_ = false;
  SourceRecords records_, saved_records_;
  std::vector<TranslationRow> rows_;
  std::map<std::string_view, std::size_t> row_of_;
  std::vector<CaptionMove> moves_;
  std::vector<Error> warnings_;
};

// Those that have a strings file.
std::vector<std::string> translated_languages(const FileSource& files);

// A changed file as it may be saved. One that could not be read again is refused.
Result<FileChange> json_change(std::string path, std::string content);

}  // namespace flipbook::core
