// Texts as the rows of a spreadsheet, in CSV. Errors name no file.
#pragma once

#include <string>
#include <string_view>

#include "tools/translation/exchange/exchange.hpp"

namespace flipbook::core {

std::string write_sheet(const Exchange& exchange, char separator);
Result<Exchange> read_sheet(std::string_view bytes, std::string_view language,
                            const std::string& encoding);

}  // namespace flipbook::core
