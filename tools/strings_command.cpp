// sceneplay strings: its options, and what it says. The work is done in tools/translation/.
#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "importer/footage/text_encoding.hpp"
#include "importer/outputs.hpp"
#include "player/platform/disk.hpp"
#include "tools/check/frozen_files.hpp"
#include "tools/common/units/units.hpp"
#include "tools/locate.hpp"
#include "tools/project_commands.hpp"
#include "tools/translation/assign_lids.hpp"
#include "tools/translation/export_translations.hpp"
#include "tools/translation/import_translations.hpp"
#include "tools/translation/markup_match.hpp"
#include "tools/translation/unrecorded.hpp"

namespace flipbook::core {
namespace {

class StringsCommand {
 public:
  StringsCommand(const PlayArguments& arguments, const fs::path& root)
      : arguments_(arguments), root_(root), files_(root), catalog_(catalog_of(files_)) {}

  // Nothing is said until all is saved, apart from why an import took no row.
  Status run(Console& console) {
    std::vector<std::string> languages = arguments_.names;
    if (!arguments_.run.language.empty()) languages.push_back(arguments_.run.language);
    if (to_lower(arguments_.export_file.value_or("")).ends_with(".pot"))
      languages = {template_language};
    if (Status usable = check_encoding(); !usable) return usable;
    if (Status usable = check_usage(languages); !usable) return usable;
    if (Status known = catalog_.all_lids_known(); !known) return known;
    if (Status known = check_accepted_lids(); !known) return known;
    if (Status done = arguments_.assign ? assign_all() : Status(); !done) return done;

    // --assign alone adds no entries, but any run notes the sources of new translations.
    const bool only_records = arguments_.assign && languages.empty();
    if (languages.empty()) languages = translated_languages(files_);
    for (const std::string& language : languages) {
      Status done = work_on(language, only_records);
      if (done) continue;
      for (const Error& warning : refused_rows_) console.warn(warning);
      return done;
    }
    if (Status saved = save_together(root_, changes_); !saved) return saved;

    for (const auto* list : {&catalog_.faults, &catalog_.conflicts, &warnings_}) {
      for (const Error& warning : *list) console.warn(warning);
    }
    for (const std::string& note : notes_) console.note(note);
    if (arguments_.json) lines_ = {format_json_line(results_)};
    for (const std::string& line : lines_) console.print(line);
    return {};
  }

 private:
  TextCatalog catalog_of(const FileSource& files) const {
    return read_text_catalog(files, [&](const std::string& path) {
      std::error_code unknown;
      return fs::is_symlink(root_ / path, unknown);
    });
  }

  Status check_encoding() const {
    if (!arguments_.encoding) return {};
    if (arguments_.encoding->empty())
      return Error{ErrorCode::usage, "", "--encoding", "name one, such as windows-1252"};
    const auto known = importer::to_utf8("", *arguments_.encoding);
    return known ? Status() : Error{ErrorCode::usage, "", "--encoding", known.error().message};
  }

  Status check_usage(const std::vector<std::string>& languages) const {
    const std::optional<std::string>& exchanged =
        arguments_.export_file ? arguments_.export_file : arguments_.import_file;
    if (exchanged && languages.size() != 1) {
      return usage_error(fmt::format("name one language, as in: sceneplay strings de --{} de.po",
                                     arguments_.export_file ? "export" : "import"));
    }
    if (arguments_.accept && languages.empty())
      return usage_error("name a language first, as in: sceneplay strings de --accept");
    if (exchanged) {
      if (const auto format = exchange_format_of(*exchanged); !format) return format.error();
    }
    if (languages.empty() && !arguments_.assign && translated_languages(files_).empty())
      return usage_error("name a language, as in: sceneplay strings de");
    for (const std::string& language : languages) {
      const auto has = [&](const char* folder) {
        return bool(files_.size(fmt::format("{}/{}.json", folder, language)));
      };
      if (has("strings") || (!has("scenes") && !has("cutscenes"))) continue;
      return usage_error(
          fmt::format("\"{}\" is a target, but strings covers the whole project; name a "
                      "language, as in: sceneplay strings de",
                      language));
    }
    return arguments_.export_file ? importer::check_output({root_}, *arguments_.export_file)
                                  : Status();
  }

  Status assign_all() {
    auto assigned = assign_lids(files_, catalog_);
    if (!assigned) return assigned.error();
    FrozenFiles::Patches patches;
    for (auto& [change, lids] : *assigned) {
      lines_.push_back(fmt::format("{}: {} assigned", change.path, format_count(lids, "lid")));
      results_.emplace_back(Json::Object{{"file", change.path}, {"assigned", lids}});
      patches[change.path] = change.content;
      changes_.push_back(std::move(change));
    }
    if (assigned->empty()) lines_.emplace_back("every text has a lid");
    catalog_ = catalog_of(FrozenFiles(std::make_shared<DiskSource>(root_), patches));
    return {};
  }

  Status work_on(const std::string& language, bool only_records) {
    auto table = TranslationTable::open(files_, catalog_, language);
    if (!table) return table.error();
    if (!visited_.insert(to_lower(table->file())).second) return {};
    if (!table->has_file() && !has_language_code(table->language())) {
      warnings_.push_back(
          {ErrorCode::invalid, "", "",
           fmt::format("{} is no language code, so no player's system will ask for it; a code "
                       "starts with 2 or 3 letters, as de and pt-BR do",
                       in_quotes(table->language()))});
    }
    for (const CaptionMove& move : table->moves()) {
      notes_.push_back(fmt::format("{}: moved {} to {}, where that caption is now", table->file(),
                                   move.from, move.to));
    }
    if (!only_records) {
      Json result;
      const auto summary = act_on(*table, result);
      if (!summary) return summary.error();
      summarise(*table, *summary, std::move(result));
    }
    std::ranges::move(warnings_of_recording(*table), std::back_inserter(warnings_));
    if (std::string note = note_of_recording(*table); !note.empty())
      notes_.push_back(std::move(note));
    auto changes = table->changes();
    if (!changes) return changes.error();
    std::ranges::move(*changes, std::back_inserter(changes_));
    return {};
  }

  // Gives the start of the line that sums it up.
  Result<std::string> act_on(TranslationTable& table, Json& result) {
    result.set("file", table.file());
    if (arguments_.export_file) {
      auto plan = plan_export(table, root_, *arguments_.export_file);
      if (!plan) return plan.error();
      std::ranges::move(plan->changes, std::back_inserter(changes_));
      std::ranges::move(plan->warnings, std::back_inserter(warnings_));
      result.set("file", *arguments_.export_file);
      result.set("exported", table.rows().size());
      return fmt::format("{}: {} exported", *arguments_.export_file, table.rows().size());
    }
    if (arguments_.import_file) {
      const auto file = read_translator_file(*arguments_.import_file, table.language(),
                                             arguments_.encoding.value_or(""));
      auto report = file ? import_translations(*file, files_, table) : file.error();
      if (!report) return report.error();
      if (report->left_out > 0 && report->imported + report->unchanged == 0) {
        refused_rows_ = std::move(report->warnings);
        return Error{ErrorCode::invalid, *arguments_.import_file, "",
                     "every row with a translation was left out, so nothing was changed"};
      }
      std::ranges::move(report->warnings, std::back_inserter(warnings_));
      result.set("imported", report->imported);
      if (report->replaced > 0) result.set("replaced", report->replaced);
      result.set("leftOut", report->left_out);
      if (!table.has_file() && report->imported == 0) {
        result.set("file", file->name);
        notes_.push_back(fmt::format("{} has no translations, so nothing was written", file->name));
        return fmt::format("{}: 0 imported", file->name);
      }
      return fmt::format(
          "{}: {} imported{}{}", table.file(), report->imported,
          report->replaced > 0 ? fmt::format(", {} replaced", report->replaced) : "",
          report->left_out > 0 ? fmt::format(", {} left out", report->left_out) : "");
    }
    if (arguments_.accept) {
      if (!table.has_file())
        return Error{ErrorCode::not_found, table.file(), "", "there is no such file"};
      const Json::Array accepted = accept_in(table);
      result.set("accepted", accepted.size());
      result.set("acceptedLids", accepted);
      return fmt::format("{}: {} accepted", table.file(), accepted.size());
    }
    const int added = table.list_all();
    std::ranges::copy(table.warnings(), std::back_inserter(warnings_));
    result.set("added", added);
    return fmt::format("{}: {} added", table.file(), added);
  }

  Json::Array accept_in(TranslationTable& table) {
    const std::set<std::string> named(arguments_.accept->begin(), arguments_.accept->end());
    Json::Array accepted;
    for (std::size_t i = 0; i < table.rows().size(); ++i) {
      const TranslationRow& row = table.rows()[i];
      if (row.state != TranslationRow::State::stale) continue;
      if (!named.empty() && !named.contains(row.entry->lid)) continue;
      table.accept(i);
      accepted.emplace_back(row.entry->lid);
      lines_.push_back(fmt::format("{}: {}: accepted {} for {}", table.file(), row.entry->lid,
                                   in_quotes(row.translation), in_quotes(row.entry->source)));
    }
    return accepted;
  }

  Status check_accepted_lids() const {
    for (const std::string& lid : arguments_.accept.value_or(std::vector<std::string>())) {
      if (catalog_.entry_of.contains(lid)) continue;
      std::vector<std::string> lids;
      lids.reserve(catalog_.entries.size());
      for (const CatalogEntry& entry : catalog_.entries) lids.push_back(entry.lid);
      return Error{
          ErrorCode::not_found, "", "--accept",
          fmt::format("no text has the lid {}{}", in_quotes(lid), did_you_mean(lid, lids))};
    }
    return {};
  }

  void summarise(const TranslationTable& table, const std::string& start, Json result) {
    const bool counts_all = arguments_.export_file || arguments_.import_file;
    int untranslated = 0;
    Json::Array stale;
    for (const TranslationRow& row : table.rows()) {
      if (row.state == TranslationRow::State::missing && (counts_all || table.should_list(row)))
        ++untranslated;
      if (row.state != TranslationRow::State::stale) continue;
      lines_.push_back(describe(table.staleness(row)));
      stale.emplace_back(Json::Object{
          {"lid", row.entry->lid}, {"oldSource", row.made_from}, {"source", row.entry->source}});
    }
    lines_.push_back(fmt::format("{}, {} to translate{}", start, untranslated,
                                 stale.empty() ? "" : fmt::format(", {} stale", stale.size())));
    result.set("untranslated", untranslated);
    if (!stale.empty()) result.set("stale", std::move(stale));
    results_.push_back(std::move(result));
  }

  const PlayArguments& arguments_;
  const fs::path root_;
  const DiskSource files_;
  TextCatalog catalog_;
  std::set<std::string> visited_;  // strings files, since a language may be named twice
  std::vector<FileChange> changes_;
  std::vector<Error> warnings_, refused_rows_;
  std::vector<std::string> notes_, lines_;
  Json::Array results_;
};

}  // namespace

int strings_command(const PlayArguments& arguments, Console& console) {
  const auto located = locate_target("", arguments.project);
  if (!located) return console.fail(located.error());
  if (const Status editable = refuse_pack(located->root, "strings"); !editable)
    return console.fail(editable.error());
  if (!is_project_folder(located->root)) {
    return console.fail({ErrorCode::not_found, located->root.string(), "",
                         "there is no project here; name one with --project"});
  }
  const Status done = StringsCommand(arguments, located->root).run(console);
  return done ? 0 : console.fail(done.error());
}

}  // namespace flipbook::core
