#pragma once

#include <functional>
#include <span>
#include <vector>

#include "importer/footage/footage.hpp"
#include "importer/video/demuxer.hpp"
#include "importer/video/downmix.hpp"
#include "importer/video/flac_writer.hpp"

extern "C" {
#include <libswresample/swresample.h>
}

namespace flipbook::core::importer {

// Decodes a stream into one format, whatever it changes to on the way, with each sample in its
// place in time. It notes what it could not decode.
class SoundReader {
 public:
  struct Setup {
    SoundFormat format;
    Time zero{};              // of sample 0, on the file's clock; other times here count from it
    bool everything = false;  // for plan_downmix
    std::span<const Time> scars;       // on the file's clock; a gap near one is a loss
    std::function<bool(Time)> wanted;  // which packets to decode
    std::function<bool()> cancelled;
  };

  // `demuxer` keeps only the stream that `decoder` is for.
  SoundReader(Demuxer demuxer, CodecPtr decoder, Setup setup)
      : demuxer_(std::move(demuxer)), decoder_(std::move(decoder)), setup_(std::move(setup)) {}

  // Adds what the stream has for `block`, which starts at sample `first`. Blocks must rise.
  void add_to(std::span<double> block, std::int64_t first);

  // These tell of the blocks so far.
  const std::vector<Stretch>& losses() const { return losses_; }  // in the stream's order
  bool is_barren() const { return ended_ && !placed_ && !skipped_; }
  bool may_be_all_in_omitted_channels() const { return omitted_ && peak_ < inaudible; }

 private:
  static constexpr double inaudible = 0.001;  // -60 dB

  std::int64_t piece_end() const { return start_ + std::ssize(piece_) / setup_.format.channels; }
  Time time_of(std::int64_t stamp) const;
  void next_piece();
  bool decode();
  void feed();
  bool adapt();
  bool convert(const AVFrame* frame);
  void place(std::int64_t carried);
  void judge_gap(Time from, Time to);
  void lose_packet();

  Demuxer demuxer_;
  CodecPtr decoder_;
  Setup setup_;
  FramePtr frame_{av_frame_alloc()};
  FramePtr adapted_to_;  // a frame of the kind that the converter takes
  AvOwner<SwrContext, swr_free> converter_;
  Downmix downmix_;

  std::vector<double> piece_;  // interleaved
  std::int64_t start_ = 0;     // of the piece
  std::int64_t covered_ = 0;   // by earlier pieces, up to here
  Stretch packet_;             // the last that was sent
  std::vector<Stretch> losses_;
  double peak_ = 0;
  bool omitted_ = false;
  bool placed_ = false;   // some piece has been
  bool skipped_ = false;  // some packet has been
  bool adrift_ = true;    // the next piece does not follow on from the last
  bool losing_ = false;   // the last loss lasts until the next piece
  bool draining_ = false;
  bool ended_ = false;
};

}  // namespace flipbook::core::importer
