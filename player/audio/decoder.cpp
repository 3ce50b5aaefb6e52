#include "player/audio/decoder.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "formats/base/edition.hpp"
#include "player/audio/mpeg_index.hpp"
#include "player/audio/ogg_index.hpp"
#include "player/audio/sample_layout.hpp"

namespace flipbook::core {
namespace {

constexpr int slowest_sample_rate = 1000;
constexpr int fastest_sample_rate = 384'000;
constexpr std::int64_t frames_per_read = 4096;

// Formats that get taken for playable sound. Some hold MP3 frames, between which the MP3 decoder
// would play their own bytes.
std::string_view foreign_format(std::string_view head) {
  struct Signature {
    std::size_t offset;
    std::string_view magic, name;
  };
  static constexpr auto signatures = std::to_array<Signature>({
      {0, "\xff\xf1", "AAC"},
      {0, "\xff\xf9", "AAC"},
      {0, "\xff\xf0", "AAC"},
      {0, "\xff\xf8", "AAC"},
      {0, "ADIF", "AAC"},
      {0, ".snd", "Sun AU"},
      {0, "dns.", "Sun AU"},
      {4, "ftyp", "MP4 or M4A"},
      {0, "\x1a\x45\xdf\xa3", "Matroska or WebM"},
      {0, "\x30\x26\xb2\x75", "WMA or WMV"},
      {8, "AVI ", "AVI"},
      {0, "FLV\1", "Flash video"},
      {0, {"\0\0\1\xba", 4}, "MPEG video"},
      {0, "\x0b\x77", "AC-3"},
      {0, "#!AMR", "AMR"},
      {0, "wvpk", "WavPack"},
      {0, "MThd", "MIDI"},
      {0, "PK\3\4", "a zip archive"},
      {29, "FLAC", "Ogg FLAC"},
      {28, "Speex ", "Speex"},
  });
  for (const auto& [offset, magic, name] : signatures) {
    if (head.substr(std::min(offset, head.size())).starts_with(magic)) return name;
  }
  return {};
}

Status check_sample_rate(int rate, const std::string& path) {
  if (rate >= slowest_sample_rate && rate <= fastest_sample_rate) return {};
  return Error{ErrorCode::limit, path, "",
               fmt::format("the sample rate is {} Hz, outside the limits of {} to {} Hz", rate,
                           slowest_sample_rate, fastest_sample_rate)};
}

// `known` where it is of this file, or else what `make` gives, which `known` then becomes.
template <class Index>
std::shared_ptr<const Index> index_of(const FileCursor& file,
                                      std::shared_ptr<const SoundIndex>& known, const auto& make) {
  auto index = std::dynamic_pointer_cast<const Index>(known);
  if (!index || index->file_size != file.size()) known = index = make();
  return index;
}

OpenedCodec open_codec(FileCursor& file, std::string_view head,
                       std::shared_ptr<const SoundIndex>& known) {
  const auto open_frames = [&](std::int64_t begin, std::int64_t end) -> OpenedCodec {
    const auto index =
        index_of<MpegIndex>(file, known, [&] { return index_mpeg(file, begin, end); });
    return index ? open_mpeg(file, index) : OpenedCodec(nullptr);
  };
  if (head.starts_with("fLaC")) return open_flac(file);
  if (head.starts_with("OggS")) {
    const auto index = index_of<OggIndex>(file, known, [&] { return index_ogg(file); });
    if (!index) return {nullptr};
    for (const OggLink& link : index->links) {
      if (Status fits = check_sample_rate(link.rate, file.path()); !fits) return fits.error();
    }
    return open_ogg(file, index);
  }
  if (!is_chunked(head)) {
    if (!foreign_format(head).empty() || !has_mpeg_frames(file)) return {nullptr};
    return open_frames(0, file.size());
  }

  const std::optional<SampleLayout> layout = read_sample_layout(file);
  if (!layout) return {nullptr};
  if (plays_only_packs && !layout->is_plain()) return not_as_packed(file.path());
  if (layout->coding == Coding::unsupported) {
    return Error{ErrorCode::invalid, file.path(), "",
                 fmt::format("its samples are coded as {}, which cannot be played; convert it to "
                             "plain WAV or FLAC",
                             layout->coding_name)};
  }
  OpenedCodec codec = layout->coding == Coding::mpeg
                          ? open_frames(layout->data.body, layout->data.end())
                          : open_blocks(file, *layout);
  if (codec && *codec) (*codec)->loop = layout->loop;
  return codec;
}

}  // namespace

Decoder::Decoder(std::unique_ptr<FileCursor> file, std::unique_ptr<SoundCodec> codec,
                 std::shared_ptr<const SoundIndex> index)
    : file_(std::move(file)),
      codec_(std::move(codec)),
      index_(std::move(index)),
      fold_(codec_->speakers),
      interleaved_(frames_per_read * fold_.channels()) {}

Result<Decoder> Decoder::open(const FileSource& files, const std::string& path,
                              std::shared_ptr<const SoundIndex> index) {
  const auto size = files.size(path);
  if (!size) return size.error();
  if (*size == 0) return Error{ErrorCode::invalid, path, "", "the file is empty"};
  auto file = std::make_unique<FileCursor>(files, path, *size);
  drop_id3_tags(*file);
  const std::string head = file->bytes_at(0, 64);
  OpenedCodec codec = open_codec(*file, head, index);
  if (file->failure()) return *file->failure();
  if (!codec) return codec.error();
  if (!*codec) {
    const std::string_view foreign = foreign_format(head);
    constexpr std::string_view playable = "not a WAV, FLAC, Ogg Vorbis, Opus or MP3 file";
    return Error{ErrorCode::invalid, path, "",
                 foreign.empty() ? fmt::format("this is {}, or it is damaged", playable)
                                 : fmt::format("this is {}, {}", foreign, playable)};
  }
  if (Status status = check_sample_rate((*codec)->rate, path); !status) return status.error();
  return Decoder(std::move(file), std::move(*codec), std::move(index));
}

Result<LoopPoints> Decoder::loop_points(std::int64_t frames) {
  const auto unusable = [this](const std::string& reason) {
    return Error{ErrorCode::invalid, file_->path(), "", reason + ", so a loop repeats all of it"};
  };
  const Result<LoopPoints>& stated = codec_->loop;
  if (!stated) return unusable(stated.error().message);
  const LoopPoints loop{stated->begin, std::min(stated->end, frames)};
  if (loop.begin == 0 || loop.begin < loop.end) return loop;
  return unusable(fmt::format("its loop starts at sample {}, but {} ends at {}", loop.begin,
                              loop.end == frames ? "the sound" : "the loop", loop.end));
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
    const auto count =
        codec_->read(next_frame_, interleaved_.data(), std::min(left, frames_per_read));
    if (!count || file_->failure()) return failure();
    if (*count == 0) break;
    fold_.apply(std::span(interleaved_).first(*count * fold_.channels()), out);
    out += 2 * *count;
    next_frame_ += *count;
    left -= *count;
  }
  return next_frame_ - first;
}

}  // namespace flipbook::core
