#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

#include <FLAC/stream_decoder.h>

#include "player/audio/block_decoders.hpp"
#include "player/audio/decoder.hpp"

namespace flipbook::core {
namespace {

// As they are in the file, which is how an Ogg holds them too.
std::string comments_in_flac(FileCursor& file) {
  constexpr int comment_block = 4, last_block = 0x80;
  for (std::int64_t at = 4;;) {
    const std::string header = file.bytes_at(at, 4);
    if (header.size() < 4) return {};
    const int type = static_cast<std::uint8_t>(header[0]);
    const auto size = static_cast<std::int64_t>(big_endian(header.substr(1)));
    if ((type & ~last_block) == comment_block) return file.bytes_at(at + 4, size);
    if ((type & last_block) != 0) return {};
    at += 4 + size;
  }
}

class FlacCodec final : public SoundCodec {
 public:
  explicit FlacCodec(FileCursor& file) : file_(file) {}

  bool open() {
    file_.seek(0, SEEK_SET);
    const bool is_open =
        flac_ &&
        FLAC__stream_decoder_init_stream(flac_.get(), on_read, on_seek, on_tell, on_length, on_eof,
                                         on_frame, on_stream_info, on_damage,
                                         this) == FLAC__STREAM_DECODER_INIT_STATUS_OK &&
        FLAC__stream_decoder_process_until_end_of_metadata(flac_.get()) && has_stream_info_;
    if (is_open) loop = loop_in_comments(comments_in_flac(file_), rate);
    return is_open;
  }

  // A FLAC that was written to a pipe has no length.
  std::optional<std::int64_t> measure() override { return stated_; }

  bool seek(std::int64_t frame) override {
    forget_frame();
    if (stated_ && frame >= *stated_) return true;
    return FLAC__stream_decoder_flush(flac_.get()) &&
           FLAC__stream_decoder_seek_absolute(flac_.get(), frame);
  }

  std::optional<std::int64_t> read(std::int64_t first, float* into, std::int64_t frames) override {
    frames = std::min(frames, stated_.value_or(never) - first);
    if (frames <= 0) return 0;
    if (given_ == std::ssize(samples_)) {
      FLAC__uint64 offset = 0;
      if (!FLAC__stream_decoder_get_decode_position(flac_.get(), &offset)) offset = file_.size();
      if (!stated_ && sound_ends_at(static_cast<std::int64_t>(offset))) return 0;
      forget_frame();
      if (!FLAC__stream_decoder_process_single(flac_.get()) || samples_.empty()) damaged_ = true;
    }
    if (damaged_) return std::nullopt;
    const std::int64_t count =
        std::min(frames * std::ssize(speakers), std::ssize(samples_) - given_);
    std::copy_n(samples_.begin() + given_, count, into);
    given_ += count;
    return count / std::ssize(speakers);
  }

 private:
  using Flac = const FLAC__StreamDecoder*;

  void forget_frame() {
    samples_.clear();
    given_ = 0;
    damaged_ = false;
  }

  // Anything else that is not a frame is damage.
  bool sound_ends_at(std::int64_t offset) {
    return !file_.bytes_at(offset, 1).starts_with('\xff') &&
           (tag_starts_at(file_, offset) || only_zeros_from(file_, offset));
  }

  static FlacCodec& self(void* user) { return *static_cast<FlacCodec*>(user); }

  static FLAC__StreamDecoderReadStatus on_read(Flac, FLAC__byte* into, std::size_t* count,
                                               void* user) {
    *count = self(user).file_.read(into, static_cast<std::int64_t>(*count));
    return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                      : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
  }
  static FLAC__StreamDecoderSeekStatus on_seek(Flac, FLAC__uint64 offset, void* user) {
    return self(user).file_.seek(static_cast<std::int64_t>(offset), SEEK_SET) < 0
               ? FLAC__STREAM_DECODER_SEEK_STATUS_ERROR
               : FLAC__STREAM_DECODER_SEEK_STATUS_OK;
  }
  static FLAC__StreamDecoderTellStatus on_tell(Flac, FLAC__uint64* offset, void* user) {
    *offset = self(user).file_.position();
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
  }
  static FLAC__StreamDecoderLengthStatus on_length(Flac, FLAC__uint64* size, void* user) {
    *size = self(user).file_.size();
    return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
  }
  static FLAC__bool on_eof(Flac, void* user) {
    return self(user).file_.position() >= self(user).file_.size();
  }
  static void on_damage(Flac, FLAC__StreamDecoderErrorStatus, void* user) {
    self(user).damaged_ = true;
  }

  static void on_stream_info(Flac, const FLAC__StreamMetadata* block, void* user) {
    FlacCodec& codec = self(user);
    if (std::exchange(codec.has_stream_info_, true)) return;
    const FLAC__StreamMetadata_StreamInfo& info = block->data.stream_info;
    codec.rate = static_cast<int>(info.sample_rate);
    codec.speakers = usual_speakers(static_cast<int>(info.channels));
    if (info.total_samples > 0) codec.stated_ = info.total_samples;
  }

  static FLAC__StreamDecoderWriteStatus on_frame(Flac, const FLAC__Frame* frame,
                                                 const FLAC__int32* const* channels, void* user) {
    FlacCodec& codec = self(user);
    const FLAC__FrameHeader& header = frame->header;
    if (codec.damaged_ || header.channels != codec.speakers.size() || header.bits_per_sample == 0)
      return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    for (std::uint32_t i = 0; i < header.blocksize; ++i) {
      for (std::uint32_t c = 0; c < header.channels; ++c)
        codec.samples_.push_back(
            level_of(channels[c][i], static_cast<int>(header.bits_per_sample)));
    }
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
  }

  FileCursor& file_;
  bool has_stream_info_ = false;
  std::optional<std::int64_t> stated_;  // frames
  std::vector<float> samples_;          // of the frame last decoded
  std::int64_t given_ = 0;              // of those
  bool damaged_ = false;
  std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> flac_{
      FLAC__stream_decoder_new(), FLAC__stream_decoder_delete};
};

}  // namespace

std::unique_ptr<SoundCodec> open_flac(FileCursor& file) {
  auto codec = std::make_unique<FlacCodec>(file);
  return codec->open() ? std::move(codec) : nullptr;
}

}  // namespace flipbook::core
