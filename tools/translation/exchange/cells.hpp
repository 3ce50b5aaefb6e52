// What spreadsheet programs do to a text, and how to keep them from it.
#pragma once

#include <string>
#include <string_view>

namespace flipbook::core {

// Puts an apostrophe before what would be taken for a formula, a number, a date or a truth value.
// Some programs keep a cell's first apostrophe when they save it and some drop it, so those that
// the text itself starts with are doubled: 'Tis is written ''Tis, and =1 is written '=1.
std::string guard_cell(std::string_view text);

// The text again, with or without that first apostrophe, and with line feeds for its line ends.
std::string unguard_cell(std::string_view cell);

// Such as #NAME?, #WERT! or Err:509, which a program saves in place of a formula that failed.
bool is_error_value(std::string_view cell);

// Whether question marks stand where a code page had no letters.
bool has_lost_letters(std::string_view translation, std::string_view source);

}  // namespace flipbook::core
