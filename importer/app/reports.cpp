#include "importer/app/reports.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace flipbook::core::importer {
namespace {

std::string rate_text(FrameRate rate) {
  return fmt::format("{:.5g}", rate.per_second());
}

using Row = std::array<std::string, 8>;

std::string table_text(const std::vector<Row>& rows) {
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t i = 1; i + 1 < row.size(); ++i)
      text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += fmt::format("  {}\n", row.back());
  }
  return text;
}

std::string remarks(const ListedClip& clip) {
  std::string text =
      clip.used_by.empty() ? "unused" : fmt::to_string(fmt::join(clip.used_by, ", "));
  if (clip.hand_made) text += " (hand-made)";
  if (clip.summary.stream) text += " (streamed)";
  if (clip.summary.gate != Gate::green) text += fmt::format(" ({})", gate_name(clip.summary.gate));
  if (clip.missing) text += fmt::format(" ({} is missing)", *clip.missing);
  return text;
}

}  // namespace

std::string describe_clip(const ClipSummary& clip) {
  return fmt::format(
      "{}, {}x{}, {}, {}{}{}{}", format_count(clip.frames, "frame"), clip.size.width,
      clip.size.height,
      clip.own_durations ? "each with its own duration" : rate_text(clip.fps) + " fps",
      format_seconds(clip.length), clip.alpha ? ", alpha" : "", clip.sound ? ", sound" : "",
      clip.stream ? ", streamed" : "");
}

std::string report_text(const ImportReport& report) {
  const ClipSummary& clip = report.clip;
  if (report.outcome == ImportOutcome::up_to_date) return clip.id + ": up to date";
  if (report.outcome == ImportOutcome::baked) {
    return fmt::format("{}: {}; {} of RAM, {} on disk", clip.id, describe_clip(clip),
                       format_size(clip.ram_bytes), format_size(clip.disk_bytes));
  }
  return fmt::format(
      "{} (estimate)\n  source  {}x{}, {} fps, {}\n  clip    {}\n  RAM     {} ({})\n"
      "  disk    about {}, with {} free",
      clip.id, report.source_size.width, report.source_size.height, rate_text(report.source_fps),
      format_seconds(report.source_length), describe_clip(clip), format_size(clip.ram_bytes),
      gate_name(clip.gate), format_size(clip.disk_bytes), format_size(report.free_bytes));
}

std::string inventory_text(const Inventory& inventory) {
  if (inventory.clips.empty() && inventory.skipped.empty()) return "no clips";
  std::vector<Row> rows{{"clip", "frames", "size", "fps", "length", "RAM", "disk", "used by"}};
  std::uint64_t disk = 0;
  for (const ListedClip& listed : inventory.clips) {
    const ClipSummary& clip = listed.summary;
    rows.push_back({clip.id, std::to_string(clip.frames),
                    fmt::format("{}x{}", clip.size.width, clip.size.height),
                    clip.own_durations ? "own" : rate_text(clip.fps), format_seconds(clip.length),
                    format_size(clip.ram_bytes), format_size(clip.disk_bytes), remarks(listed)});
    disk += clip.disk_bytes;
  }
  std::string text = inventory.clips.empty() ? "" : table_text(rows);
  for (const StoredClip& stored : inventory.skipped) {
    text += fmt::format("skipped {}: {}\n", stored.id, describe(stored.reason));
  }
  return text + fmt::format("{}, {} on disk", format_count(std::ssize(inventory.clips), "clip"),
                            format_size(disk));
}

Json summary_json(const ClipSummary& clip) {
  return Json::Object{{"id", clip.id},
                      {"frames", clip.frames},
                      {"width", clip.size.width},
                      {"height", clip.size.height},
                      {"fps", clip.fps.per_second()},
                      {"duration", to_ms(clip.length)},
                      {"alpha", clip.alpha},
                      {"audio", clip.sound},
                      {"stream", clip.stream},
                      {"ramBytes", clip.ram_bytes},
                      {"diskBytes", clip.disk_bytes},
                      {"gate", gate_name(clip.gate)}};
}

Json report_json(const ImportReport& report) {
  Json json = summary_json(report.clip);
  json.set("freeBytes", report.free_bytes);
  json.set("source", Json::Object{{"width", report.source_size.width},
                                  {"height", report.source_size.height},
                                  {"fps", report.source_fps.per_second()},
                                  {"duration", to_ms(report.source_length)}});
  json.set("status", report.outcome == ImportOutcome::estimated ? "estimated"
                     : report.outcome == ImportOutcome::baked   ? "baked"
                                                                : "up to date");
  return json;
}

Json inventory_json(const Inventory& inventory) {
  Json::Array clips;
  for (const ListedClip& clip : inventory.clips) {
    Json& json = clips.emplace_back(summary_json(clip.summary));
    json.set("handMade", clip.hand_made);
    json.set("usedBy", Json::Array(clip.used_by.begin(), clip.used_by.end()));
    if (clip.missing) json.set("missing", *clip.missing);
  }
  Json::Array skipped;
  for (const StoredClip& stored : inventory.skipped) {
    skipped.emplace_back(Json::Object{{"id", stored.id}, {"reason", describe(stored.reason)}});
  }
  return Json::Object{{"clips", clips}, {"skipped", skipped}};
}

}  // namespace flipbook::core::importer
