// What to say of translations that were typed or edited in a strings file. Until their sources are
// recorded, nothing can tell when they go stale.
#pragma once

#include <string>
#include <vector>

#include "tools/translation/translation_table.hpp"

namespace flipbook::core {

// For a command that saves no records: a line for each file that has such translations, of those
// that serve `language`, or of all when that is empty.
std::vector<std::string> notes_of_unrecorded(const FileSource& files, const std::string& language,
                                             const LinkTest& is_link);

// For one that saves the table's: a line that counts them, or an empty one.
std::string note_of_recording(const TranslationTable& table);

// And a warning for each whose source has changed too, since which came first cannot be known.
std::vector<Error> warnings_of_recording(const TranslationTable& table);

}  // namespace flipbook::core
