// Making the file that a translator gets.
#pragma once

#include <string>
#include <vector>

#include "tools/translation/exchange/exchange.hpp"
#include "tools/translation/translation_table.hpp"

namespace flipbook::core {

// "Undetermined", which has no strings and no captions of its own: its export is a template.
inline constexpr const char* template_language = "und";

// Every row, with what helps to translate it. `project` is a name for PO's header.
Exchange exchange_of(const TranslationTable& table, ExchangeFormat format,
                     const std::string& project);

struct ExportPlan {
  std::vector<FileChange> changes;
  std::vector<Error> warnings;  // of texts that have no lid, and of a file that is set aside
};

// What exporting the project at `root` to `output` writes.
//
// A file that is there already may hold a translator's work. If it has translations that the
// project lacks, it is refused; or, if the strings have changed since it did, and so may only have
// outdated it, it is kept under another name.
Result<ExportPlan> plan_export(const TranslationTable& table, const fs::path& root,
                               const fs::path& output);

}  // namespace flipbook::core
