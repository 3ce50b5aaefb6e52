// Sound files to stereo frames at the file's own rate.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "player/audio/file_cursor.hpp"

namespace flipbook::core {

// How much of one channel goes to the left and to the right.
using Pan = std::array<float, 2>;

// One codec library, reading through a FileCursor.
class Codec {
 public:
  virtual ~Codec() = default;

  virtual int rate() const = 0;
  virtual std::vector<Pan> channels() const = 0;
  // The exact number of frames, where the format records it. May read the whole file.
  virtual std::optional<std::int64_t> measure() = 0;
  virtual bool seek(std::int64_t frame) = 0;
  // Interleaved. Gives fewer frames at the end, and nothing where the data is damaged.
  virtual std::optional<std::int64_t> read(float* into, std::int64_t frames) = 0;
};

// Null when the file is not of its kind. `file` must outlive the codec.
std::unique_ptr<Codec> open_sndfile(FileCursor& file);
std::unique_ptr<Codec> open_mp3(FileCursor& file);

// One thread at a time.
class Decoder {
 public:
  // `files` must outlive the decoder.
  static Result<Decoder> open(const FileSource& files, const std::string& path);

  int rate() const { return codec_->rate(); }
  std::optional<std::int64_t> measure() { return codec_->measure(); }

  // Fills `stereo` from frame `first` on, and returns how many frames there were.
  Result<std::int64_t> read(std::int64_t first, std::span<float> stereo);

 private:
  Decoder(std::unique_ptr<FileCursor> file, std::unique_ptr<Codec> codec);

  std::unique_ptr<FileCursor> file_;
  std::unique_ptr<Codec> codec_;
  std::vector<Pan> pans_;
  std::vector<float> interleaved_;
  std::int64_t next_frame_ = 0;
};

}  // namespace flipbook::core
