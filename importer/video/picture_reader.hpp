#pragma once

#include <optional>

#include "importer/footage/observer.hpp"
#include "importer/video/demuxer.hpp"
#include "importer/video/scan.hpp"

namespace flipbook::core::importer {

// A picture between its neighbours, which deinterlacing needs. Those are null at the ends.
struct PictureWindow {
  FramePtr previous;
  FramePtr current;
  FramePtr next;
};

// Decodes a video stream. Each frame's `pts` is its stamp, which never falls.
class PictureReader {
 public:
  struct Setup {
    fs::path file;
    int stream = 0;
    const AVCodec* codec = nullptr;  // null for FFmpeg's choice
    int threads = 1;
    Joins joins;
  };

  explicit PictureReader(Setup setup) : setup_(std::move(setup)) {}

  // Onto the first picture, with the file newly opened. Call it first.
  Status start(Result<Demuxer> demuxer);

  Status restart();             // onto the first picture again
  Status restart(Joins joins);  // the same, once the scan has found these
  bool advance();               // false at the last picture
  // Moves onto the latest picture that is stamped `stamp` or earlier. Everything from `needed` on
  // is decoded on the way; what comes before may be passed over, through one of `entries`.
  Status move_to(std::int64_t stamp, std::int64_t needed, std::span<const EntryPoint> entries,
                 const Observer& observer);

  const PictureWindow& window() const { return window_; }

 private:
  FramePtr decode();
  bool enter_at(const EntryPoint& entry);

  Setup setup_;
  std::optional<Demuxer> demuxer_;
  CodecPtr decoder_;
  PictureWindow window_;
  std::int64_t packets_read_ = 0;
  std::optional<std::int64_t> last_stamp_;
  std::int64_t usual_duration_ = 1;
  bool draining_ = false;
  bool entries_are_false_ = false;
};

}  // namespace flipbook::core::importer
