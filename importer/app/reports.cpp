#include "importer/app/reports.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace flipbook::core::importer {
namespace {

std::string rate_text(FrameRate rate) {
  return fmt::format("{:.5g}", rate.per_second());
}

using Row = std::vector<std::string>;

// The first and last columns are text, and those between are figures.
std::string table_text(const std::vector<Row>& rows) {
  const auto columns_of = [](const std::string& text) -> std::size_t {
    return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
  };
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], columns_of(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t i = 1; i + 1 < row.size(); ++i)
      text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += fmt::format("  {}", row.back());
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

const char* quality_text(Quality quality) {
  return quality_names[static_cast<int>(quality)];
}

const char* cache_status(const PackedEntry& entry) {
  return *entry.reused ? "reused" : "encoded";
}

// Rounded down, since it is a floor.
double floor_psnr(double psnr) {
  return std::floor(psnr * 100) / 100;
}

std::string entries_text(const PackReport& report) {
  std::vector<Row> rows{{"entry", "size", "share", "from", ""}};
  for (const PackedEntry& entry : report.entries) {
    std::string note;
    if (entry.pictures) {
      const std::optional<double> worst = entry.pictures->worst_frame;
      note = fmt::format("{}{}, ", quality_text(entry.pictures->quality),
                         worst ? fmt::format(", worst frame {:.2f} dB", floor_psnr(*worst)) : "");
    }
    if (entry.reused) note += cache_status(entry);
    const double share = 100 * static_cast<double>(entry.bytes) / static_cast<double>(report.bytes);
    rows.push_back({entry.path, format_size(entry.bytes),
                    share < 0.5 ? "" : fmt::format("{:.0f}%", share),
                    entry.reused ? format_size(entry.source_bytes) : "", note});
  }
  return table_text(rows);
}

// By reason, and the largest first. What is past the first few of a reason takes one line.
std::string left_out_text(std::vector<LeftOut> items) {
  constexpr std::ptrdiff_t most_lines = 12;
  std::ranges::stable_sort(items, std::greater(), &LeftOut::bytes);
  std::ranges::stable_sort(items, std::greater(), &LeftOut::reason);
  std::vector<Row> rows{{"left out", "files", "size", "why"}};
  for (auto item = items.begin(); item != items.end();) {
    const std::string reason = item->reason;
    const auto end = std::ranges::find_if(item, items.end(),
                                          [&](const LeftOut& one) { return one.reason != reason; });
    const std::ptrdiff_t lines = reason == "checksums" ? 1 : most_lines;
    for (std::ptrdiff_t line = 1; item != end; ++line) {
      LeftOut shown = *item++;
      if (line == lines && item != end) {
        shown.path += fmt::format(" and {} more", end - item);
        for (; item != end; ++item) {
          shown.files += item->files;
          shown.bytes += item->bytes;
        }
      }
      const bool is_counted = shown.files > 0;
      rows.push_back({shown.path, is_counted ? std::to_string(shown.files) : "",
                      is_counted ? format_size(shown.bytes) : "", reason});
    }
  }
  std::string text = table_text(rows);
  if (std::ranges::count(items, "unused", &LeftOut::reason) > 0) {
    text += R"(To ship what only the game's code uses, list it under "keep" or "pack.include" in )"
            "flipbook.json.\n";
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

std::string report_text(const PackReport& report) {
  std::string text = entries_text(report) + '\n';
  if (!report.left_out.empty()) text += left_out_text(report.left_out) + '\n';
  const double ratio = static_cast<double>(report.source_bytes) / static_cast<double>(report.bytes);
  return text + fmt::format("{}: {} in {} {}, at {} quality{}", report.output.string(),
                            format_size(report.bytes), report.entries.size(),
                            report.loose ? "files" : "entries", quality_text(report.quality),
                            ratio < 1.1 ? ""
                                        : fmt::format("; {:.1f} times smaller than their {}", ratio,
                                                      format_size(report.source_bytes)));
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

Json report_json(const PackReport& report) {
  Json::Array entries;
  for (const PackedEntry& entry : report.entries) {
    Json& json = entries.emplace_back(Json::Object{{"path", entry.path},
                                                   {"kind", entry.kind},
                                                   {"bytes", entry.bytes},
                                                   {"sourceBytes", entry.source_bytes}});
    if (entry.reused) json.set("status", cache_status(entry));
    if (!entry.pictures) continue;
    const auto& [id, quality, worst_frame, worst_tile] = *entry.pictures;
    json.set("clip", id);
    json.set("quality", quality_text(quality));
    if (worst_frame) json.set("psnr", floor_psnr(*worst_frame));
    if (worst_tile) json.set("tilePsnr", floor_psnr(*worst_tile));
  }
  Json::Array left_out;
  for (const LeftOut& item : report.left_out) {
    Json& json = left_out.emplace_back(Json::Object{{"path", item.path}, {"reason", item.reason}});
    if (item.files == 0) continue;
    json.set("files", item.files);
    json.set("bytes", item.bytes);
  }
  return Json::Object{{"output", report.output.string()},
                      {"loose", report.loose},
                      {"quality", quality_text(report.quality)},
                      {"bytes", report.bytes},
                      {"sourceBytes", report.source_bytes},
                      {"entries", entries},
                      {"leftOut", left_out}};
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
