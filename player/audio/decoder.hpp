// Sound files to stereo frames at the file's own rate.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "player/audio/file_cursor.hpp"
#include "player/audio/loop_points.hpp"
#include "player/audio/sound_index.hpp"
#include "player/audio/speakers.hpp"

namespace flipbook::core {

struct MpegIndex;
struct OggIndex;
struct SampleLayout;

// One kind of file, read through a FileCursor.
class SoundCodec {
 public:
  virtual ~SoundCodec() = default;

  // The exact number of frames, where the format records it.
  virtual std::optional<std::int64_t> measure() = 0;
  virtual bool seek(std::int64_t /*frame*/) { return true; }
  // Interleaved, from `first`, which is where the last read or seek left off. May give fewer
  // frames; 0 at the end, and nothing where the data is damaged.
  virtual std::optional<std::int64_t> read(std::int64_t first, float* into,
                                           std::int64_t frames) = 0;

  int rate = 0;
  Speakers speakers = "LR";
  bool doubles_mono = false;               // the file has one channel, which is read as two
  Result<LoopPoints> loop = LoopPoints{};  // as the file states it
};

// `file` must outlive the codec, which is null when the file is not of its kind.
using OpenedCodec = Result<std::unique_ptr<SoundCodec>>;
std::unique_ptr<SoundCodec> open_blocks(FileCursor& file, SampleLayout layout);
std::unique_ptr<SoundCodec> open_flac(FileCursor& file);
std::unique_ptr<SoundCodec> open_ogg(FileCursor& file, std::shared_ptr<const OggIndex> index);
OpenedCodec open_mpeg(FileCursor& file, std::shared_ptr<const MpegIndex> index);

// One thread at a time.
class Decoder {
 public:
  // `files` must outlive the decoder. An earlier decoder's `index` saves reading the file through.
  static Result<Decoder> open(const FileSource& files, const std::string& path,
                              std::shared_ptr<const SoundIndex> index = nullptr);

  int rate() const { return codec_->rate; }
  bool is_mono() const { return codec_->speakers.size() == 1 || codec_->doubles_mono; }
  std::optional<std::int64_t> measure() { return codec_->measure(); }
  const std::shared_ptr<const SoundIndex>& index() const { return index_; }

  // Within the sound's `frames`, or why the file's own cannot be used.
  Result<LoopPoints> loop_points(std::int64_t frames);

  // Fills `stereo` from frame `first` on, and returns how many frames there were.
  Result<std::int64_t> read(std::int64_t first, std::span<float> stereo);

 private:
  Decoder(std::unique_ptr<FileCursor> file, std::unique_ptr<SoundCodec> codec,
          std::shared_ptr<const SoundIndex> index);

  std::unique_ptr<FileCursor> file_;
  std::unique_ptr<SoundCodec> codec_;
  std::shared_ptr<const SoundIndex> index_;
  StereoFold fold_;
  std::vector<float> interleaved_;
  std::int64_t next_frame_ = 0;
};

}  // namespace flipbook::core
