// One pass over a file's packets. Headers lie about rate and length; timestamps do not.
#pragma once

#include <optional>
#include <vector>

#include "importer/footage/observer.hpp"
#include "importer/video/demuxer.hpp"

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
  std::vector<EntryPoint> entries;  // rising
  bool cut_short = false;
  std::optional<Time> promised;  // the length in the header, where the file falls short of it
};

Result<Scan> scan_packets(Demuxer& demuxer, int stream, const Observer& observer);

}  // namespace flipbook::core::importer
