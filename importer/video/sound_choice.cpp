#include "importer/video/sound_choice.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "importer/video/downmix.hpp"
#include "importer/video/streams.hpp"

namespace flipbook::core::importer {
namespace {

constexpr int most_channels = 64;  // swresample's

// Fails when the stream cannot be decoded.
Result<SoundFormat> format_of(const AVStream& stream, bool mixed) {
  const AVCodecParameters& codec = *stream.codecpar;
  if (const auto decoder = open_decoder(stream, nullptr, 1); !decoder) return decoder.error();
  if (codec.sample_rate <= 0 || codec.ch_layout.nb_channels <= 0) {
    return Error{.message = "the stream holds no samples"};
  }
  if (codec.ch_layout.nb_channels > most_channels) {
    return Error{.message = fmt::format("its {} channels are over the limit of {}",
                                        codec.ch_layout.nb_channels, most_channels)};
  }
  const bool stereo = mixed ? has_sides(codec.ch_layout) : codec.ch_layout.nb_channels > 1;
  const bool deep =
      std::max(codec.bits_per_raw_sample, av_get_exact_bits_per_sample(codec.codec_id)) > 16;
  return SoundFormat{codec.sample_rate, stereo ? 2 : 1, deep ? 24 : 16};
}

std::string layout_name(const AVChannelLayout& layout) {
  if (layout.nb_channels == 1 && !has_sides(layout)) return "mono";
  const AVChannel first = av_channel_layout_channel_from_index(&layout, 0);
  std::array<char, 64> name{};
  layout.nb_channels == 1 ? av_channel_description(name.data(), name.size(), first)
                          : av_channel_layout_describe(&layout, name.data(), name.size());
  return name.data();
}

// As `"Mic", en, mono`.
std::string describe_stream(const AVStream& stream) {
  std::vector<std::string> facts;
  for (const char* key : {"title", "name"}) {
    const AVDictionaryEntry* title = av_dict_get(stream.metadata, key, nullptr, 0);
    if (title != nullptr && facts.empty()) facts.push_back(fmt::format("\"{}\"", title->value));
  }
  if (const std::string code = language_of(stream); !code.empty()) facts.push_back(code);
  facts.push_back(layout_name(stream.codecpar->ch_layout));
  return fmt::format("{}", fmt::join(facts, ", "));
}

std::string note_on_others(std::span<const SoundTrack> all) {
  std::string own;
  std::vector<std::string> others;
  for (std::size_t i = 0; i < all.size(); ++i) {
    (all[i].is_default ? own : others.emplace_back()) =
        fmt::format("{} ({})", i, all[i].description);
  }
  std::vector<int> numbers(all.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  return fmt::format(
      "took audio stream {} and left out {}; choose with --audio-stream N, or mix with "
      "--audio-stream {}",
      own, fmt::join(others, ", "), fmt::join(numbers, ","));
}

}  // namespace

std::vector<SoundTrack> list_sound_tracks(const Demuxer& demuxer) {
  const AVStream* usual = *choose_audio_stream(demuxer, std::nullopt);
  std::vector<SoundTrack> tracks;
  std::vector<AVStream*> streams = streams_of(demuxer, AVMEDIA_TYPE_AUDIO);
  // Those of a later recording in the same file are announced, but cannot be chosen.
  while (!streams.empty() && streams.back() != usual &&
         streams.back()->codecpar->ch_layout.nb_channels == 0) {
    streams.pop_back();
  }
  tracks.reserve(streams.size());
  for (const AVStream* stream : streams) {
    tracks.push_back({describe_stream(*stream), stream == usual});
  }
  return tracks;
}

Result<SoundSource> choose_sound(const fs::path& file, const Demuxer& demuxer,
                                 std::span<const int> numbers, const Observer& observer) {
  const std::vector<SoundTrack> all = list_sound_tracks(demuxer);
  std::vector<std::optional<int>> asked(numbers.begin(), numbers.end());
  if (asked.empty() && !all.empty()) asked.emplace_back();
  SoundSource source{.file = file};
  for (const std::optional<int> number : asked) {
    const auto stream = choose_audio_stream(demuxer, number);
    if (!stream) return stream.error();
    if (!number && all.size() > 1) {
      observer.note(fmt::format("{}: {}", file.string(), note_on_others(all)));
    }
    const bool mixed = asked.size() > 1;
    const std::string name = mixed ? fmt::format("audio stream {}", *number) : "its sound";
    const auto format = format_of(**stream, mixed);
    if (!format) {
      observer.warn({.file = file.string(),
                     .message = fmt::format("{} is left out: {}", name, format.error().message)});
      continue;
    }
    source.streams.push_back({(*stream)->index, name});
    source.format = {std::max(source.format.rate, format->rate),
                     std::max(source.format.channels, format->channels),
                     std::max(source.format.bits, format->bits)};
  }
  return source;
}

}  // namespace flipbook::core::importer
