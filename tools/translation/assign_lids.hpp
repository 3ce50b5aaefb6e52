// Giving a lid to each text that has none.
#pragma once

#include <vector>

#include "formats/write/save_together.hpp"
#include "tools/translation/text_catalog.hpp"

namespace flipbook::core {

struct AssignedFile {
  FileChange change;
  int lids = 0;  // that it gains
};

// The files that gain a lid, with nothing else in them changed. A lid is made of its file's name
// and its first words, as in "gate.the_password", and is one that no text, string or source record
// has. All lines of one speaker share theirs. It fails if any of the files is broken.
Result<std::vector<AssignedFile>> assign_lids(const FileSource& files, const TextCatalog& catalog);

}  // namespace flipbook::core
