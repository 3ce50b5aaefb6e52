// One pass over a file's packets. Headers lie about rate and length; timestamps do not.
#pragma once

#include <optional>
#include <vector>

#include "importer/footage/cadence.hpp"
#include "importer/footage/observer.hpp"
#include "importer/video/closed_captions.hpp"
#include "importer/video/demuxer.hpp"
#include "importer/video/scars.hpp"

namespace flipbook::core::importer {

// A place where decoding can start.
struct EntryPoint {
  std::int64_t stamp = 0;
  std::int64_t packet = 0;  // counted among its stream's
};

// Times are in the stream's ticks.
struct Scan {
  std::vector<std::int64_t> stamps;  // of each picture, rising; none when a packet lacks its own
  std::int64_t last_duration = 0;
  // Theora and AVI have a fixed rate, and leave out the pictures that repeat.
  std::optional<Time> fixed_interval;
  Time last_held{};                 // how much longer that makes the last picture show
  std::vector<EntryPoint> entries;  // rising
  Joins joins;
  Scars scars;
  ClosedCaptions closed_captions;  // from inside the pictures
  bool has_unread_parts = false;   // recordings that follow, in streams of their own
  bool cut_short = false;
  std::optional<Time> promised;  // the length in the header, where the file falls short of it
};

// `demuxer` is newly opened on `file`, and is used up.
Result<Scan> scan_packets(const fs::path& file, Demuxer& demuxer, int stream,
                          const Observer& observer);

// `starts` are those of the pictures, from 0.
Cadence cadence_of_scan(const Scan& scan, std::vector<Time> starts, const AVStream& stream);
// How long a player runs before it shows the first picture, which is given on the file's clock.
Time lead_of(const AVFormatContext& format, Time first_picture);

}  // namespace flipbook::core::importer
