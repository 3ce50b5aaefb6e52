// Taking in the file that a translator sends back.
#pragma once

#include <string>
#include <vector>

#include "tools/translation/exchange/exchange.hpp"
#include "tools/translation/translation_table.hpp"

namespace flipbook::core {

struct TranslatorFile {
  std::string name;  // for messages
  ExchangeFormat format = ExchangeFormat::po;
  Exchange content;
};

// `language` is the one that it should be in. `encoding` is empty unless the user has named one.
Result<TranslatorFile> read_translator_file(const fs::path& path, const std::string& language,
                                            const std::string& encoding = {});

struct ImportReport {
  int imported = 0;   // translations that are new or changed
  int replaced = 0;   // of those, the ones that took the place of another
  int unchanged = 0;  // those that the project has already
  int left_out = 0;   // rows whose translation could not be taken
  std::vector<Error> warnings;
};

// An empty translation changes nothing. A row is left out, with a warning, when its id is unknown,
// when another of its id disagrees, when it has bad markup or has lost a placeholder or an icon,
// and when it is of an older source than the translation that it would replace. One whose markup
// differs in another way, or that is fuzzy, is taken as stale. One that replaces a translation
// that was written by hand is taken, with a warning that quotes the old one.
//
// It fails, and leaves `table` alone, when the file is for another language. `files` are the
// project's.
Result<ImportReport> import_translations(const TranslatorFile& file, const FileSource& files,
                                         TranslationTable& table);

}  // namespace flipbook::core
