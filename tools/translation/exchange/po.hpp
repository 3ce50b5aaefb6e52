// Texts as the entries of a PO file, with the id as msgctxt. Errors name no file.
#pragma once

#include <string>
#include <string_view>

#include "tools/translation/exchange/exchange.hpp"

namespace flipbook::core {

Result<std::string> write_po(const Exchange& exchange);
Result<Exchange> read_po(std::string_view bytes, const std::string& encoding);

}  // namespace flipbook::core
