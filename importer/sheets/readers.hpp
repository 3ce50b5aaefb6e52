// One for each way to describe a sheet. They start from `builder.file`, and open no picture.
#pragma once

#include "importer/sheets/builder.hpp"

namespace flipbook::core::importer {

void read_json_sheet(SheetBuilder& builder);
void read_xml_sheet(SheetBuilder& builder);

}  // namespace flipbook::core::importer
