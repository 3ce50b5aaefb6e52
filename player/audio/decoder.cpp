#include "player/audio/decoder.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

constexpr int slowest_sample_rate = 1000;
constexpr int fastest_sample_rate = 384'000;
constexpr std::int64_t frames_per_read = 4096;
constexpr float loudest_sample = 1e6;  // a float file may hold anything, NaN included

// Taggers put ID3 in front of any format, and some pad it with more zeros than it declares.
void drop_id3_tags(FileCursor& file) {
  std::array<unsigned char, 10> header{};
  while (file.read(header.data(), std::ssize(header)) == std::ssize(header) && header[0] == 'I' &&
         header[1] == 'D' && header[2] == '3') {
    std::int64_t size = 0;
    for (const unsigned char seven_bits : std::span(header).last(4)) size = size << 7 | seven_bits;
    const bool has_footer = (header[5] & 0x10) != 0;
    file.drop_prefix(size + std::ssize(header) * (has_footer ? 2 : 1));
    for (char byte = 0; file.read(&byte, 1) == 1 && byte == 0;) file.drop_prefix(1);
    file.seek(0, SEEK_SET);
  }
  file.seek(0, SEEK_SET);
}

// libsndfile is never shown an MP3: it cuts some short, and lets libmpg123 print.
std::unique_ptr<Codec> open_codec(FileCursor& file) {
  drop_id3_tags(file);
  std::array<char, 8> head{};
  file.read(head.data(), std::ssize(head));
  file.seek(0, SEEK_SET);
  const std::string_view magic(head.data(), head.size());
  for (const char* known : {"RIFF", "RIFX", "RF64", "riff", "FORM", "caff", "OggS", "fLaC"}) {
    if (magic.starts_with(known)) return open_sndfile(file);
  }
  const bool is_container = magic.ends_with("ftyp") || magic.starts_with("\x1a\x45\xdf\xa3");
  return is_container ? nullptr : open_mp3(file);
}

// Scaled so that full-scale channels cannot clip either side.
std::vector<Pan> normalise_pans(std::vector<Pan> pans) {
  Pan sum{};
  for (const Pan& pan : pans) sum = {sum[0] + pan[0], sum[1] + pan[1]};
  const float most = std::max({sum[0], sum[1], 1.0F});
  for (Pan& pan : pans) pan = {pan[0] / most, pan[1] / most};
  return pans;
}

}  // namespace

Decoder::Decoder(std::unique_ptr<FileCursor> file, std::unique_ptr<Codec> codec)
    : file_(std::move(file)),
      codec_(std::move(codec)),
      pans_(normalise_pans(codec_->channels())),
      interleaved_(frames_per_read * pans_.size()) {}

Result<Decoder> Decoder::open(const FileSource& files, const std::string& path) {
  const auto size = files.size(path);
  if (!size) return size.error();
  if (*size == 0) return Error{ErrorCode::invalid, path, "", "the file is empty"};
  auto file = std::make_unique<FileCursor>(files, path, *size);
  auto codec = open_codec(*file);
  if (file->failure()) return *file->failure();
  if (!codec) {
    return Error{ErrorCode::invalid, path, "",
                 "this is not a WAV, FLAC, Ogg Vorbis, Opus or MP3 file, or it is damaged"};
  }
  if (codec->rate() < slowest_sample_rate || codec->rate() > fastest_sample_rate) {
    return Error{ErrorCode::limit, path, "",
                 fmt::format("the sample rate is {} Hz, outside the limits of {} to {} Hz",
                             codec->rate(), slowest_sample_rate, fastest_sample_rate)};
  }
  return Decoder(std::move(file), std::move(codec));
}

Result<std::int64_t> Decoder::read(std::int64_t first, std::span<float> stereo) {
  const auto failure = [this] {
    const double seconds = static_cast<double>(next_frame_) / rate();
    return file_->failure().value_or(
        Error{ErrorCode::invalid, file_->path(), "",
              fmt::format("the sound is damaged or cut short after {:.1f} s", seconds)});
  };
  if (std::exchange(next_frame_, first) != first && !codec_->seek(first)) return failure();

  float* out = stereo.data();
  for (std::int64_t left = std::ssize(stereo) / 2; left > 0;) {
    const auto count = codec_->read(interleaved_.data(), std::min(left, frames_per_read));
    if (!count || file_->failure()) return failure();
    if (*count == 0) break;
    const float* in = interleaved_.data();
    for (std::int64_t i = 0; i < *count; ++i, out += 2) {
      out[0] = out[1] = 0;
      for (const Pan& pan : pans_) {
        const float sample = std::abs(*in) < loudest_sample ? *in : 0;
        out[0] += sample * pan[0];
        out[1] += sample * pan[1];
        ++in;
      }
    }
    next_frame_ += *count;
    left -= *count;
  }
  return next_frame_ - first;
}

}  // namespace flipbook::core
