#include <cstdio>

#include <mpg123.h>

#include "player/audio/decoder.hpp"
#include "player/audio/mp3_handle.hpp"

namespace flipbook::core {

Mp3Handle open_mp3_handle(FileCursor& file, long flags) {
  Mp3Handle handle(mpg123_new(nullptr, nullptr), mpg123_delete);
  if (!handle) return handle;
  mpg123_param(handle.get(), MPG123_ADD_FLAGS, MPG123_QUIET | flags, 0);
  // Enough to refill the bit reservoir, so that a seek gives the samples of playing through.
  mpg123_param(handle.get(), MPG123_PREFRAMES, 10, 0);
  mpg123_replace_reader_handle(
      handle.get(),
      [](void* user, void* into, std::size_t count) -> mpg123_ssize_t {
        return static_cast<FileCursor*>(user)->read(into, static_cast<std::int64_t>(count));
      },
      [](void* user, off_t offset, int whence) -> off_t {
        return static_cast<FileCursor*>(user)->seek(offset, whence);
      },
      nullptr);
  file.seek(0, SEEK_SET);
  if (mpg123_open_handle(handle.get(), &file) != MPG123_OK) handle.reset();
  return handle;
}

namespace {

// An MP3 has no signature, and the library finds what looks like a frame's header in any file. But
// only real frames follow each other without a gap.
bool has_mp3_frames(FileCursor& file) {
  constexpr int frames_to_try = 200;
  constexpr int convincing_run = 12;
  constexpr int convincing_run_at_an_end = 3;
  const Mp3Handle handle = open_mp3_handle(file, MPG123_IGNORE_INFOFRAME);
  const std::int64_t last_byte =
      file.size() - (file.size() > 128 && file.bytes_at(file.size() - 128, 3) == "TAG" ? 128 : 0);
  std::int64_t run = 0, run_start = 0, run_end = 0;
  for (int tried = 0; handle && tried < frames_to_try; ++tried) {
    const int status = mpg123_framebyframe_next(handle.get());
    unsigned long header = 0;
    std::size_t body_bytes = 0;
    if ((status != MPG123_OK && status != MPG123_NEW_FORMAT) ||
        mpg123_framedata(handle.get(), &header, nullptr, &body_bytes) != MPG123_OK)
      break;
    const std::int64_t start = mpg123_framepos(handle.get());
    if (start != run_end) {
      run = 0;
      run_start = start;
    }
    // A steady tone in plain samples passes for Layer I, or for frames that state no size.
    const bool is_layer_1 = (header >> 17 & 3) == 3;
    const bool is_free_format = (header >> 12 & 15) == 0;
    if (is_layer_1 || (is_free_format && run_start > 0)) continue;
    ++run;
    run_end = start + 4 + static_cast<std::int64_t>(body_bytes);
    const bool from_start = run_start == 0, to_end = run_end == last_byte;
    if ((from_start && to_end) ||
        run >= (from_start || to_end ? convincing_run_at_an_end : convincing_run))
      return true;
  }
  return false;
}

class Mp3Codec final : public SoundCodec {
 public:
  Mp3Codec(Mp3Handle handle, int its_rate) : handle_(std::move(handle)) { rate = its_rate; }

  std::optional<std::int64_t> measure() override {
    if (mpg123_scan(handle_.get()) != MPG123_OK) return std::nullopt;
    return mpg123_length(handle_.get());
  }

  bool seek(std::int64_t frame) override {
    return mpg123_seek(handle_.get(), frame, SEEK_SET) == frame;
  }

  std::optional<std::int64_t> read(std::int64_t /*first*/, float* into,
                                   std::int64_t frames) override {
    constexpr std::size_t frame_bytes = 2 * sizeof(float);
    std::size_t bytes = 0;
    int status = MPG123_NEW_FORMAT;
    while (status == MPG123_NEW_FORMAT && bytes == 0) {
      status = mpg123_read(handle_.get(), into, frames * frame_bytes, &bytes);
    }
    // Anything may follow the last frame: tags, lyrics, a cover. So an error is only the end.
    return bytes / frame_bytes;
  }

 private:
  Mp3Handle handle_;
};

}  // namespace

std::unique_ptr<SoundCodec> open_mp3(FileCursor& file) {
  if (!has_mp3_frames(file)) return nullptr;
  Mp3Handle handle =
      open_mp3_handle(file, MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_FORCE_STEREO);
  long rate = 0;
  int channels = 0, encoding = 0;
  if (!handle || mpg123_getformat(handle.get(), &rate, &channels, &encoding) != MPG123_OK ||
      encoding != MPG123_ENC_FLOAT_32 ||
      // Files that were joined may change their rate midway; the library then converts.
      mpg123_format_none(handle.get()) != MPG123_OK ||
      mpg123_format(handle.get(), rate, MPG123_STEREO, encoding) != MPG123_OK)
    return nullptr;
  return std::make_unique<Mp3Codec>(std::move(handle), static_cast<int>(rate));
}

}  // namespace flipbook::core
