// The options of a bake, as the controls of a dialog. Only those that apply to the footage show.
#pragma once

#include "tools/editor/footage_probe.hpp"

namespace flipbook::core::editor {

class Workbench;

// `options` must outlive the file chooser that this may open.
void import_form(Workbench& bench, const FootageProbe& probe, importer::BakeOptions& options);

}  // namespace flipbook::core::editor
