// Laying frames out, so that a pivot stays in one place.
#pragma once

#include "importer/sheets/builder.hpp"

namespace flipbook::core::importer {

// Gives the sheet its `canvas`, unless it has no pivots but the frames' centres.
void share_canvas(SheetBuilder& builder);

SheetCanvas canvas_of(const Sheet& sheet, const SheetSequence& sequence);

// Where on `canvas` the frame goes.
Region place_frame(const SheetFrame& frame, const SheetCanvas& canvas);

}  // namespace flipbook::core::importer
