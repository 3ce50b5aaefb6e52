// WAV, FLAC, Vorbis and Opus.
#include <algorithm>
#include <cstdio>

#include <sndfile.h>

#include "player/audio/decoder.hpp"

namespace flipbook::core {
namespace {

// Speakers are letters: L and R in front, l and r to the side or behind, C centre, E bass effects.
Pan pan_of_speaker(char speaker) {
  constexpr float half_power = 0.70710678F;
  switch (speaker) {
    case 'L':
      return {1, 0};
    case 'R':
      return {0, 1};
    case 'l':
      return {half_power, 0};
    case 'r':
      return {0, half_power};
    case 'E':
      return {0, 0};
    default:
      return {half_power, half_power};
  }
}

char speaker_of_position(int position) {
  switch (position) {
    case SF_CHANNEL_MAP_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT:
    case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER:
      return 'L';
    case SF_CHANNEL_MAP_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT:
    case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER:
      return 'R';
    case SF_CHANNEL_MAP_REAR_LEFT:
    case SF_CHANNEL_MAP_SIDE_LEFT:
      return 'l';
    case SF_CHANNEL_MAP_REAR_RIGHT:
    case SF_CHANNEL_MAP_SIDE_RIGHT:
      return 'r';
    case SF_CHANNEL_MAP_LFE:
      return 'E';
    default:
      return 'C';
  }
}

// For three to eight channels, in a file that does not name them.
constexpr std::array usual_speakers{"LRC", "LRlr", "LRClr", "LRCElr", "LRCEClr", "LRCElrlr"};
constexpr std::array ogg_speakers{"LCR", "LRlr", "LCRlr", "LCRlrE", "LCRlrCE", "LCRlrlrE"};

FileCursor& cursor_of(void* user) {
  return *static_cast<FileCursor*>(user);
}

class SndfileCodec final : public Codec {
 public:
  explicit SndfileCodec(FileCursor& file) {
    SF_VIRTUAL_IO io{.get_filelen = [](void* user) -> sf_count_t { return cursor_of(user).size(); },
                     .seek = [](sf_count_t offset, int whence, void* user) -> sf_count_t {
                       return cursor_of(user).seek(offset, whence);
                     },
                     .read = [](void* into, sf_count_t count, void* user) -> sf_count_t {
                       return cursor_of(user).read(into, count);
                     },
                     .tell = [](void* user) -> sf_count_t { return cursor_of(user).position(); }};
    handle_.reset(sf_open_virtual(&io, SFM_READ, &info_, &file));
  }

  bool is_open() const { return handle_ != nullptr; }
  int rate() const override { return info_.samplerate; }

  std::vector<Pan> channels() const override {
    const std::size_t count = info_.channels;
    if (count == 1) return {{1, 1}};
    if (count == 2) return {{1, 0}, {0, 1}};
    std::vector<int> positions(count);
    const bool named = sf_command(handle_.get(), SFC_GET_CHANNEL_MAP_INFO, positions.data(),
                                  static_cast<int>(count * sizeof(int))) == SF_TRUE;
    const bool is_ogg = (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    const auto& orders = is_ogg ? ogg_speakers : usual_speakers;
    std::vector<Pan> pans(count);
    for (std::size_t i = 0; i < count; ++i) {
      const char usual = count - 3 < orders.size() ? orders[count - 3][i] : 'C';
      pans[i] = pan_of_speaker(named ? speaker_of_position(positions[i]) : usual);
    }
    return pans;
  }

  // A FLAC that was written to a pipe has no length.
  std::optional<std::int64_t> measure() override {
    if (info_.frames == SF_COUNT_MAX) return std::nullopt;
    return info_.frames;
  }

  bool seek(std::int64_t frame) override {
    std::int64_t landing = frame;
    if ((info_.format & SF_FORMAT_SUBMASK) == SF_FORMAT_VORBIS) {
      // libsndfile 1.2 lands on the wrong sample when it seeks from the middle of a file, or into
      // its last page. That page holds at most 255 packets.
      constexpr std::int64_t longest_page = 255 * 2048;
      sf_seek(handle_.get(), 0, SEEK_SET);
      landing = std::max<std::int64_t>(0, std::min(frame, info_.frames - longest_page));
    }
    position_ = sf_seek(handle_.get(), landing, SEEK_SET);
    constexpr std::int64_t stride = 4096;
    std::vector<float> passed(stride * info_.channels);
    while (position_ >= 0 && position_ < frame) {
      if (read(passed.data(), std::min(stride, frame - position_)).value_or(0) == 0) break;
    }
    return position_ == frame;
  }

  std::optional<std::int64_t> read(float* into, std::int64_t frames) override {
    const sf_count_t count = sf_readf_float(handle_.get(), into, frames);
    position_ += count;
    const bool is_flac = (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC;
    if (is_flac && count < frames && position_ < measure().value_or(0)) return std::nullopt;
    return count;
  }

 private:
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle_{nullptr, sf_close};
  std::int64_t position_ = 0;
};

}  // namespace

std::unique_ptr<Codec> open_sndfile(FileCursor& file) {
  auto codec = std::make_unique<SndfileCodec>(file);
  return codec->is_open() ? std::move(codec) : nullptr;
}

}  // namespace flipbook::core
