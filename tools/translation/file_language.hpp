// Whether a translator's file is in the language that it is imported into.
#pragma once

#include "tools/translation/import_translations.hpp"

namespace flipbook::core {

// Fails when its header, its name or its notes say otherwise, or when most of what it would change
// is what another language of the project in `files` has.
Status check_file_language(const TranslatorFile& file, const FileSource& files,
                           const TranslationTable& table);

}  // namespace flipbook::core
