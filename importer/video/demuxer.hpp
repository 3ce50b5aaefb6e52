#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "importer/video/av.hpp"

namespace flipbook::core::importer {

// Reads the packets of a local file from first to last. It never seeks, because where a seek lands
// differs from format to format; passing over packets undecoded is exact, and cheap.
class Demuxer {
 public:
  // Errors carry only a message.
  static Result<Demuxer> open(const std::filesystem::path& file);
  // The same for a small file's content, in a format that FFmpeg knows by that name.
  static Result<Demuxer> open_text(std::string_view text, const char* format_name);

  AVFormatContext& format() const { return *format_; }
  std::span<AVStream*> streams() const { return {format_->streams, format_->nb_streams}; }
  AVStream& stream(int index) const { return *format_->streams[index]; }

  void keep_only(int stream);
  // The next packet, which lasts until the next call; null at the end.
  AVPacket* read();
  // Whether the file ended in the middle of something.
  bool broke_off() const { return broke_off_; }

 private:
  // Joined recordings start their clocks again, and players run on across the join.
  struct Clock {
    std::int64_t offset = 0;
    std::int64_t last = AV_NOPTS_VALUE;
    std::int64_t step = 0;
  };
  void mend_clock(AVPacket& packet);

  AvOwner<AVFormatContext, avformat_close_input> format_;
  PacketPtr packet_{av_packet_alloc()};
  std::vector<Clock> clocks_;
  int only_ = -1;
  bool broke_off_ = false;
};

}  // namespace flipbook::core::importer
