// How the dialogs speak of clips and their costs.
#pragma once

#include <fmt/core.h>

#include "importer/importer.hpp"
#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

inline ImU32 gate_color(importer::Gate gate, ImU32 when_green) {
  return std::array{when_green, ui::hue::warning, ui::hue::error}[static_cast<int>(gate)];
}

inline std::string clip_facts(const importer::ClipSummary& clip) {
  return fmt::format("{} × {}  ·  {:.5g} fps  ·  {}  ·  {}", clip.size.width, clip.size.height,
                     clip.fps.per_second(), format_count(clip.frames, "frame"),
                     ui::clock_text(clip.length));
}

inline void announce_clip(Workbench& bench, const importer::ClipSummary& clip,
                          const std::vector<Error>& warnings) {
  std::string words =
      fmt::format("Made clips/{}, {} on disk", clip.id, format_size(clip.disk_bytes));
  for (const Error& warning : warnings) words += "; " + warning.message;
  bench.notify(words, warnings.empty() ? Tone::good : Tone::warning);
  bench.rescan();
}

}  // namespace flipbook::core::editor
