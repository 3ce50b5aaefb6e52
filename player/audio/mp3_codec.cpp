#include <cstdio>

#include <mpg123.h>

#include "player/audio/decoder.hpp"

namespace flipbook::core {
namespace {

class Mp3Codec final : public Codec {
 public:
  bool open(FileCursor& file) {
    mpg123_handle* handle = handle_.get();
    if (!handle) return false;
    mpg123_param(handle, MPG123_ADD_FLAGS,
                 MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_FORCE_STEREO, 0);
    // Enough to refill the bit reservoir, so that a seek gives the samples of playing through.
    mpg123_param(handle, MPG123_PREFRAMES, 10, 0);
    mpg123_replace_reader_handle(
        handle,
        [](void* user, void* into, std::size_t count) -> mpg123_ssize_t {
          return static_cast<FileCursor*>(user)->read(into, static_cast<std::int64_t>(count));
        },
        [](void* user, off_t offset, int whence) -> off_t {
          return static_cast<FileCursor*>(user)->seek(offset, whence);
        },
        nullptr);
    int channels = 0;
    int encoding = 0;
    return mpg123_open_handle(handle, &file) == MPG123_OK &&
           mpg123_getformat(handle, &rate_, &channels, &encoding) == MPG123_OK &&
           encoding == MPG123_ENC_FLOAT_32 &&
           // Files that were joined may change their rate midway; the library then converts.
           mpg123_format_none(handle) == MPG123_OK &&
           mpg123_format(handle, rate_, MPG123_STEREO, encoding) == MPG123_OK;
  }

  int rate() const override { return static_cast<int>(rate_); }
  std::vector<Pan> channels() const override { return {{1, 0}, {0, 1}}; }

  std::optional<std::int64_t> measure() override {
    if (mpg123_scan(handle_.get()) != MPG123_OK) return std::nullopt;
    return mpg123_length(handle_.get());
  }

  bool seek(std::int64_t frame) override {
    return mpg123_seek(handle_.get(), frame, SEEK_SET) == frame;
  }

  std::optional<std::int64_t> read(float* into, std::int64_t frames) override {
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
  std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle_{mpg123_new(nullptr, nullptr),
                                                                   mpg123_delete};
  long rate_ = 0;
};

}  // namespace

std::unique_ptr<Codec> open_mp3(FileCursor& file) {
  auto codec = std::make_unique<Mp3Codec>();
  return codec->open(file) ? std::move(codec) : nullptr;
}

}  // namespace flipbook::core
