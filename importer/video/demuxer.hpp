#pragma once

#include <map>
#include <span>

#include "importer/video/av.hpp"
#include "importer/video/joins.hpp"
#include "importer/video/theora_clock.hpp"
#include "system/filesystem.hpp"

namespace flipbook::core::importer {

inline constexpr std::chrono::years latest_stamp{200};  // past it, a Time is near to overflowing

// Reads the packets of one local file from first to last. It never seeks, because where a seek
// lands differs from format to format; passing over packets undecoded is exact, and cheap.
class Demuxer {
 public:
  // Stamps are mended at `joins`. Errors carry only a message.
  static Result<Demuxer> open(const fs::path& file, Joins joins = {});
  // The same for a small file's content.
  static Result<Demuxer> open_text(std::string_view text);

  Demuxer(Demuxer&&) = default;
  Demuxer& operator=(Demuxer&&) = delete;  // it would close the input under its reader

  AVFormatContext& format() const { return *format_; }
  std::string_view format_name() const { return format_->iformat->name; }
  std::span<AVStream*> streams() const { return {format_->streams, format_->nb_streams}; }
  AVStream& stream(int index) const { return *format_->streams[index]; }

  // Whether the format lets one recording follow another.
  bool may_be_joined() const { return (format_->iformat->flags & AVFMT_TS_DISCONT) != 0; }

  void keep_only(int stream);
  // The next packet, which lasts until the next call; null at the end.
  AVPacket* read();
  // Whether that packet is its stream's first after a join.
  bool crossed_join() const { return crossed_join_; }
  // Whether the file ended in the middle of something.
  bool broke_off() const { return broke_off_; }
  // Whether it ended at a link of an Ogg chain that FFmpeg cannot follow.
  bool refused_link() const { return refused_link_; }

  // These two tell of what has been read, so ask at the end.
  Joins find_joins(int picture_stream) const { return finder_.joins(picture_stream); }
  // How many empty packets, each of which repeats a picture, end the stream.
  std::int64_t last_repeats(int stream) const;

 private:
  struct Tally {
    std::int64_t packets = 0;
    std::int64_t repeats = 0;
    Time offset{};
    TheoraClock theora;
  };
  Demuxer() = default;
  static void close_input(AVIOContext** input);
  bool is_ogg() const { return format_name() == "ogg"; }
  int open_input(const std::string& name);
  void mend_clock(AVPacket& packet);

  AvOwner<AVIOContext, close_input> input_;
  AvOwner<AVFormatContext, avformat_close_input> format_;
  PacketPtr packet_{av_packet_alloc()};
  Joins joins_;
  JoinFinder finder_;
  std::map<int, Tally> tallies_;  // by stream
  int only_ = -1;
  bool crossed_join_ = false;
  bool broke_off_ = false;
  bool refused_link_ = false;
};

// For a file that is opened again, and has lost a stream.
inline Error changed_while_read() {
  return {.code = ErrorCode::io, .message = "the file changed while it was being read"};
}

}  // namespace flipbook::core::importer
