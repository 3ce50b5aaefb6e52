// WAV and FLAC.
#include <algorithm>
#include <cstdio>

#include <sndfile.h>

#include "player/audio/decoder.hpp"
#include "player/audio/wav_header.hpp"

namespace flipbook::core {
namespace {

char speaker_of_position(int position) {
  const auto is = [position](auto... any) { return ((position == any) || ...); };
  if (is(SF_CHANNEL_MAP_LEFT, SF_CHANNEL_MAP_FRONT_LEFT, SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER))
    return 'L';
  if (is(SF_CHANNEL_MAP_RIGHT, SF_CHANNEL_MAP_FRONT_RIGHT, SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER))
    return 'R';
  if (is(SF_CHANNEL_MAP_REAR_LEFT, SF_CHANNEL_MAP_SIDE_LEFT)) return 'l';
  if (is(SF_CHANNEL_MAP_REAR_RIGHT, SF_CHANNEL_MAP_SIDE_RIGHT)) return 'r';
  return is(SF_CHANNEL_MAP_LFE) ? 'E' : 'C';
}

// libsndfile keeps only the comments that it knows.
std::string comments_in_flac(FileCursor& file) {
  constexpr int comment_block = 4, last_block = 0x80;
  for (std::int64_t at = 4;;) {
    std::string header = file.bytes_at(at, 4);
    if (header.size() < 4) return {};
    const int type = static_cast<std::uint8_t>(header[0]);
    std::ranges::reverse(header);
    const auto size = static_cast<std::int64_t>(little_endian(header.substr(0, 3)));
    if ((type & ~last_block) == comment_block) return file.bytes_at(at + 4, size);
    if ((type & last_block) != 0) return {};
    at += 4 + size;
  }
}

FileCursor& cursor_of(void* user) {
  return *static_cast<FileCursor*>(user);
}

class SndfileCodec final : public SoundCodec {
 public:
  explicit SndfileCodec(FileCursor& file) : file_(file) {
    SF_VIRTUAL_IO io{.get_filelen = [](void* user) -> sf_count_t { return cursor_of(user).size(); },
                     .seek = [](sf_count_t offset, int whence, void* user) -> sf_count_t {
                       return cursor_of(user).seek(offset, whence);
                     },
                     .read = [](void* into, sf_count_t count, void* user) -> sf_count_t {
                       return cursor_of(user).read(into, count);
                     },
                     .tell = [](void* user) -> sf_count_t { return cursor_of(user).position(); }};
    handle_.reset(sf_open_virtual(&io, SFM_READ, &info_, &file));
    if (!handle_) return;
    rate = info_.samplerate;
    speakers = usual_speakers(info_.channels);
    std::vector<int> positions(speakers.size());
    if (speakers.size() > 2 &&
        sf_command(handle_.get(), SFC_GET_CHANNEL_MAP_INFO, positions.data(),
                   static_cast<int>(positions.size() * sizeof(int))) == SF_TRUE)
      std::ranges::transform(positions, speakers.begin(), speaker_of_position);
  }

  bool is_open() const { return handle_ != nullptr; }

  // A FLAC that was written to a pipe has no length.
  std::optional<std::int64_t> measure() override {
    if (info_.frames == SF_COUNT_MAX) return std::nullopt;
    return info_.frames;
  }

  Result<LoopPoints> loop_points() override {
    return is_flac() ? loop_in_comments(comments_in_flac(file_), rate) : loop_in_wav(file_);
  }

  bool seek(std::int64_t frame) override {
    return sf_seek(handle_.get(), frame, SEEK_SET) == frame;
  }

  std::optional<std::int64_t> read(std::int64_t first, float* into, std::int64_t frames) override {
    const sf_count_t count = sf_readf_float(handle_.get(), into, frames);
    if (is_flac() && count < frames && first + count < measure().value_or(0)) return std::nullopt;
    return count;
  }

 private:
  bool is_flac() const { return (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC; }

  FileCursor& file_;
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
};

}  // namespace

std::unique_ptr<SoundCodec> open_sndfile(FileCursor& file) {
  finish_wav_header(file);
  auto codec = std::make_unique<SndfileCodec>(file);
  return codec->is_open() ? std::move(codec) : nullptr;
}

}  // namespace flipbook::core
