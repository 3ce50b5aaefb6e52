#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include <FLAC/stream_encoder.h>

#include "importer/pack/media/byte_writing.hpp"
#include "importer/pack/media/ogg_writer.hpp"
#include "importer/pack/media/sound_writers.hpp"

namespace flipbook::core::importer {
namespace {

// libFLAC goes back to finish its header.
struct FlacOutput {
  Spool& spool;
  std::uint64_t position = 0;

  static FLAC__StreamEncoderWriteStatus write(const FLAC__StreamEncoder*, const FLAC__byte* bytes,
                                              std::size_t count, std::uint32_t, std::uint32_t,
                                              void* user) {
    FlacOutput& output = *static_cast<FlacOutput*>(user);
    output.spool.write(output.position, {bytes, count});
    output.position += count;
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
  }
  static FLAC__StreamEncoderSeekStatus seek(const FLAC__StreamEncoder*, FLAC__uint64 offset,
                                            void* user) {
    static_cast<FlacOutput*>(user)->position = offset;
    return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
  }
  static FLAC__StreamEncoderTellStatus tell(const FLAC__StreamEncoder*, FLAC__uint64* offset,
                                            void* user) {
    *offset = static_cast<FlacOutput*>(user)->position;
    return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
  }
};

Status write_flac(const SoundFile& sound, const Hearing& heard, int channels, Spool& out) {
  std::vector<std::string> tags = loop_tags(heard.loop);
  std::vector<FLAC__StreamMetadata_VorbisComment_Entry> entries;
  entries.reserve(tags.size());
  FLAC__StreamMetadata comments{.type = FLAC__METADATA_TYPE_VORBIS_COMMENT, .length = 8};
  for (std::string& tag : tags) {
    entries.push_back(
        {static_cast<std::uint32_t>(tag.size()), reinterpret_cast<FLAC__byte*>(tag.data())});
    comments.length += 4 + entries.back().length;
  }
  comments.data.vorbis_comment = {{}, static_cast<std::uint32_t>(entries.size()), entries.data()};
  FLAC__StreamMetadata* metadata = &comments;

  FlacOutput output{out};
  const std::unique_ptr<FLAC__StreamEncoder, void (*)(FLAC__StreamEncoder*)> owner(
      FLAC__stream_encoder_new(), FLAC__stream_encoder_delete);
  FLAC__StreamEncoder* flac = owner.get();
  bool sound_so_far =
      flac && FLAC__stream_encoder_set_compression_level(flac, 8) &&
      FLAC__stream_encoder_set_streamable_subset(flac, false) &&  // which lacks some rates
      FLAC__stream_encoder_set_channels(flac, channels) &&
      FLAC__stream_encoder_set_bits_per_sample(flac, heard.bits) &&
      FLAC__stream_encoder_set_sample_rate(flac, heard.rate) &&
      FLAC__stream_encoder_set_metadata(flac, &metadata, 1) &&
      FLAC__stream_encoder_init_stream(flac, FlacOutput::write, FlacOutput::seek, FlacOutput::tell,
                                       nullptr, &output) == FLAC__STREAM_ENCODER_INIT_STATUS_OK;
  const auto full_scale = static_cast<float>(1 << (heard.bits - 1));
  std::vector<FLAC__int32> samples;
  Status played = play_through(sound, heard, [&](std::span<const float> stereo) {
    samples.clear();
    for (std::size_t i = 0; i < stereo.size(); i += 2 / channels)
      samples.push_back(static_cast<FLAC__int32>(stereo[i] * full_scale));
    const auto frames = static_cast<std::uint32_t>(stereo.size() / 2);
    sound_so_far =
        sound_so_far && FLAC__stream_encoder_process_interleaved(flac, samples.data(), frames);
  });
  if (!played || (sound_so_far && FLAC__stream_encoder_finish(flac))) return played;
  return of_file(sound.path, unsupported_error("libFLAC cannot code this sound"));
}

std::string riff_chunk(std::string_view name, std::initializer_list<std::int64_t> words) {
  std::string chunk = std::string(name) + low_byte_first(4 * words.size(), 4);
  for (const std::int64_t word : words) chunk += low_byte_first(word, 4);
  return chunk;
}

Status write_float_wav(const SoundFile& sound, const Hearing& heard, int channels, Spool& out) {
  constexpr std::int64_t float_format = 3, middle_c = 60;
  const std::int64_t frame_bytes = 4 * channels, data_bytes = frame_bytes * heard.frames;
  std::string chunks =
      "WAVE" + riff_chunk("fmt ", {float_format | channels << 16, heard.rate,
                                   frame_bytes * heard.rate, frame_bytes | 32 << 16});
  if (heard.loop != LoopPoints{}) {
    const std::int64_t last = std::min(heard.loop.end, heard.frames) - 1;
    chunks += riff_chunk("smpl", {0, 0, 0, middle_c, 0, 0, 0, 1, 0,  // one loop, which follows
                                  0, 0, heard.loop.begin, last, 0, 0});
  }
  chunks += "data" + low_byte_first(data_bytes, 4);
  const std::uint64_t riff_bytes = chunks.size() + data_bytes;
  if (riff_bytes > UINT32_MAX) {
    return of_file(sound.path,
                   limit_error("kept exactly, its samples are over a WAV's limit of 4 GiB; "
                               "convert it to FLAC in stereo, or to Ogg"));
  }
  out.append(as_bytes("RIFF" + low_byte_first(riff_bytes, 4) + chunks));
  return play_through(sound, heard, [&](std::span<const float> stereo) {
    std::string samples;
    for (std::size_t i = 0; i < stereo.size(); i += 2 / channels)
      samples += low_byte_first(std::bit_cast<std::uint32_t>(stereo[i]), 4);
    out.append(as_bytes(samples));
  });
}

}  // namespace

Status write_lossless(const SoundFile& sound, const Hearing& heard, int channels, Spool& out) {
  // To FLAC, a length of 0 means that it is unknown.
  const bool fits_flac = heard.bits < 32 && heard.frames > 0;
  return (fits_flac ? write_flac : write_float_wav)(sound, heard, channels, out);
}

}  // namespace flipbook::core::importer
