#pragma once

#include <string>
#include <vector>

#include <ogg/ogg.h>

#include "importer/pack/media/spool.hpp"
#include "player/audio/loop_points.hpp"

namespace flipbook::core::importer {

// One stream of packets, as pages.
class OggWriter {
 public:
  OggWriter(int serial, Spool& out) : out_(out) { ogg_stream_init(&stream_, serial); }
  OggWriter(const OggWriter&) = delete;
  OggWriter& operator=(const OggWriter&) = delete;
  ~OggWriter() { ogg_stream_clear(&stream_); }

  void put(ogg_packet& packet);
  void end_page();
  // A finished page of another file, which takes this `number`.
  void put_page(ogg_page& page, long number);
  long pages() const { return stream_.pageno; }  // that were made of packets

 private:
  void write(const ogg_page& page);

  Spool& out_;
  ogg_stream_state stream_{};
};

// The comments that mark `loop` in Vorbis, Opus and FLAC.
std::vector<std::string> loop_tags(LoopPoints loop);

}  // namespace flipbook::core::importer
