// Demuxers pass over what is damaged without a word. It shows as a flag on a packet, as bytes that
// no packet accounts for, or as pictures that an index lists in vain.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "importer/video/demuxer.hpp"

namespace flipbook::core::importer {

struct Scars {
  std::vector<Time> times;  // on the file's clock; rising
  // Between the two stamps of each pair, a gap in the pictures is a loss.
  std::vector<std::pair<std::int64_t, std::int64_t>> wounds;
  Joins shifts;  // FFmpeg counts on across a hole in an AVI, and these put what follows back
};

// Is shown every packet of a file, in the file's order.
class ScarFinder {
 public:
  ScarFinder(const Demuxer& demuxer, int picture_stream)
      : demuxer_(demuxer), pictures_(demuxer.stream(picture_stream)) {}

  void add(const AVPacket& packet, Time end);  // `end` is the latest of any packet so far
  bool misses_last_pictures() const;
  Scars finish();

 private:
  bool skips_bytes(const AVPacket& packet, Time end);
  bool skips_index(const AVPacket& picture);
  bool starts_recording(const AVPacket& picture) const;
  void follow_picture(const AVPacket& picture);

  const Demuxer& demuxer_;
  AVStream& pictures_;
  std::string_view name_ = demuxer_.format_name();
  Scars scars_;
  std::map<int, std::int64_t> packets_;  // by stream
  Time end_{};
  std::int64_t start_ = -1;           // of the latest page or block
  std::int64_t payload_ = 0;          // since then
  int entry_ = 0;                     // of the index, for the next picture
  std::int64_t decoded_ = INT64_MAX;  // the stamp of the latest picture
  int wounded_ = 0;                   // how many more pictures the last wound takes in
  std::optional<Time> doubt_;         // a scar, unless a new recording starts there
};

}  // namespace flipbook::core::importer
