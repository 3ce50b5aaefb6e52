// A sound's length reaches traces and saved games, so the way that each coding counts a last block
// which is not whole must never change.
#include "player/audio/sample_layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "formats/base/edition.hpp"
#include "player/audio/bit_reader.hpp"

namespace flipbook::core {
namespace {

constexpr int most_channels = 1024;

int small_number(double number) {
  return number >= 0 && number < 2e9 ? static_cast<int>(number) : 0;
}

int field(const Chunks& chunks, Chunk chunk, std::int64_t at, int bytes) {
  return small_number(static_cast<double>(chunks.number(chunk, at, bytes)));
}

Chunk without_first(std::int64_t bytes, Chunk chunk) {
  bytes = std::min(bytes, chunk.size);
  return {chunk.body + bytes, chunk.size - bytes};
}

std::int64_t blocks_begun(std::int64_t bytes, std::int64_t block_bytes) {
  return (bytes + block_bytes - 1) / block_bytes;
}

void set_blocks(SampleLayout& layout, std::int64_t bytes, std::int64_t frames) {
  layout.block_bytes = bytes;
  layout.block_frames = frames;
  layout.frames = blocks_begun(layout.data.size, bytes) * frames;
}

// False when its coding has no samples of that size.
bool set_plain_frames(SampleLayout& layout) {
  int bytes = (layout.bits + 7) / 8;
  if (layout.coding == Coding::a_law || layout.coding == Coding::mu_law) bytes = 1;
  if (layout.coding == Coding::unsigned_byte && bytes != 1) return false;
  if (layout.coding == Coding::floating_point ? bytes != 4 && bytes != 8 : bytes < 1 || bytes > 4)
    return false;
  layout.bits = 8 * bytes;
  layout.block_bytes = std::int64_t{bytes} * layout.channels;
  layout.frames = layout.data.size / layout.block_bytes;
  return true;
}

bool has_channels(const SampleLayout& layout) {
  return layout.channels >= 1 && layout.channels <= most_channels;
}

// WAV

void set_wav_coding(SampleLayout& layout, int tag) {
  using enum Coding;
  constexpr auto codings = std::to_array<std::pair<int, Coding>>({
      {0x01, signed_integer},
      {0x02, microsoft_adpcm},
      {0x03, floating_point},
      {0x06, a_law},
      {0x07, mu_law},
      {0x11, ima_adpcm},
      {0x31, microsoft_gsm},
      {0x40, g721},
      {0x50, mpeg},
      {0x55, mpeg},
  });
  constexpr auto others = std::to_array<std::pair<int, const char*>>({
      {0x20, "Yamaha ADPCM"},
      {0x38, "NMS ADPCM"},
      {0x45, "G.726"},
      {0xff, "AAC"},
      {0x160, "WMA"},
      {0x161, "WMA"},
      {0x166, "XMA"},
      {0x28f, "G.722"},
      {0x2000, "AC-3"},
  });
  layout.coding_name = fmt::format("WAV format 0x{:04x}", tag);
  for (const auto& [its_tag, name] : others) {
    if (its_tag == tag) layout.coding_name = name;
  }
  for (const auto& [its_tag, coding] : codings) {
    if (its_tag == tag) layout.coding = coding;
  }
  if (layout.coding == signed_integer && layout.bits <= 8) layout.coding = unsigned_byte;
}

// Samples of 24 bits in frames with room for 32 may lie at either end, or the room is misstated.
void place_24_bits(SampleLayout& layout, std::string_view opening) {
  bool in_high = true, in_low = true;
  for (; opening.size() >= 4; opening.remove_prefix(4)) {
    in_high = in_high && opening[0] == '\0';
    in_low = in_low && (opening[3] == '\0' || opening[3] == '\xff');
  }
  if (in_high || in_low) layout.bits = 32;
  if (in_low && !in_high) layout.coding = Coding::low_24_bits;
}

LoopPoints first_sampler_loop(const Chunks& wav) {
  // Offsets in the chunk.
  constexpr std::int64_t loop_count = 28, first_frame = 44, last_frame = 48, loop_end = 60;
  const auto sampler = wav.is_riff() ? wav.find("smpl") : std::nullopt;
  if (!sampler || sampler->size < loop_end) return {};
  const auto word = [&](std::int64_t at) { return wav.number(*sampler, at, 4); };
  // Editors write a loop from 0 to 0 to mean none.
  if (word(loop_count) == 0 || word(last_frame) == 0) return {};
  return {word(first_frame), word(last_frame) + 1};
}

bool read_wav(const Chunks& wav, SampleLayout& layout) {
  const auto format = wav.find("fmt "), data = wav.find("data");
  if (!format || !data || format->size < 16) return false;
  const int channels = layout.channels = field(wav, *format, 2, 2);
  const int block_bytes = field(wav, *format, 12, 2);
  if (!has_channels(layout)) return false;
  layout.rate = field(wav, *format, 4, 4);
  layout.bits = field(wav, *format, 14, 2);
  layout.data = *data;
  layout.loop = first_sampler_loop(wav);

  constexpr int extensible = 0xfffe;
  const int tag = field(wav, *format, 0, 2);
  set_wav_coding(layout, tag == extensible ? field(wav, *format, 24, 4) : tag);
  if (tag == extensible) layout.speakers = masked_speakers(wav.number(*format, 20, 4), channels);
  if (tag == 1 && layout.bits == 24 && block_bytes == 4 * channels)
    place_24_bits(layout, wav.text(*data, 0, 1 << 20));

  switch (layout.coding) {
    case Coding::ima_adpcm:
      if (layout.bits != 4 || block_bytes < 4 * channels) return false;
      set_blocks(layout, block_bytes, 2 * block_bytes / channels - 7);
      break;
    case Coding::microsoft_adpcm:
      if (layout.bits != 4 || block_bytes < 7 * channels) return false;
      layout.data.size -= data->size % block_bytes;
      set_blocks(layout, block_bytes, 2 * block_bytes / channels - 12);
      break;
    case Coding::microsoft_gsm:
      set_blocks(layout, 65, 320);
      // The byte that pads the chunk begins a block too.
      if (wav.is_riff()) layout.frames = blocks_begun(data->size + data->size % 2, 65) * 320;
      return channels == 1;
    case Coding::g721:
      set_blocks(layout, 60, 120);
      return channels == 1;
    default:
      break;
  }
  return true;
}

// AIFF and CAF

void set_apple_coding(SampleLayout& layout, const std::string& name) {
  using enum Coding;
  constexpr auto codings = std::to_array<std::pair<std::string_view, Coding>>({
      {"NONE twos in24 in32 sowt 42ni 23ni 42n1 lpcm", signed_integer},
      {"raw ", unsigned_byte},
      {"fl32 FL32 fl64 FL64", floating_point},
      {"alaw ALAW", a_law},
      {"ulaw ULAW", mu_law},
      {"ima4", apple_ima},
      {"alac", alac},
      {"GSM ", gsm},
      {"DWVW", dwvw},
  });
  for (const auto& [names, coding] : codings) {
    for (std::size_t at = 0; at < names.size(); at += 5) {
      if (names.substr(at, 4) == name) layout.coding = coding;
    }
  }
  std::string shown = name;
  std::erase_if(shown, [](char letter) { return letter <= ' ' || letter > '~'; });
  layout.coding_name = name == "aac " ? "AAC" : '"' + shown + '"';
  if (layout.coding == apple_ima) {
    set_blocks(layout, std::int64_t{34} * layout.channels, 64);  // 34 bytes for each in turn
    layout.frames = blocks_begun(layout.data.size, 34) * 64 / layout.channels;
  }
}

void read_apple_speakers(const Chunks& chunks, std::string_view name, SampleLayout& layout) {
  constexpr int see_the_mask = 1;
  const auto chunk = chunks.find(name);
  if (!chunk) return;
  const int tag = field(chunks, *chunk, 0, 2);
  layout.speakers = tag == see_the_mask
                        ? masked_speakers(chunks.number(*chunk, 4, 4), layout.channels)
                        : apple_speakers(tag, layout.channels);
}

bool read_aiff(const Chunks& aiff, SampleLayout& layout) {
  const auto common = aiff.find("COMM"), data = aiff.find("SSND");
  if (!common || !data) return false;
  layout.channels = field(aiff, *common, 0, 2);
  if (!has_channels(layout)) return false;
  layout.bits = field(aiff, *common, 6, 2);
  // A float of 80 bits.
  layout.rate = small_number(std::ldexp(static_cast<double>(aiff.number(*common, 10, 4)),
                                        field(aiff, *common, 8, 2) - 16383 - 31));
  layout.data = without_first(8 + aiff.number(*data, 0, 4), *data);
  read_apple_speakers(aiff, "CHAN", layout);

  const std::string name = common->size >= 22 ? aiff.text(*common, 18, 4) : "NONE";
  set_apple_coding(layout, name);
  if (name == "sowt" || name.starts_with("42n") || name == "23ni") layout.big_endian = false;
  const std::int64_t stated_frames = aiff.number(*common, 2, 4);
  switch (layout.coding) {
    case Coding::floating_point:
      layout.bits = name.ends_with("64") ? 64 : 32;
      break;
    case Coding::gsm:
      set_blocks(layout, 33, 160);
      layout.frames = std::min(blocks_begun(layout.data.size - 1, 33) * 160, stated_frames);
      return layout.channels == 1;
    case Coding::dwvw:
      layout.block_bytes = 4096;  // any will do
      layout.frames = std::min(8 * layout.data.size / layout.channels, stated_frames);
      return layout.bits >= 8 && layout.bits <= 24;
    case Coding::alac:
      layout.coding = Coding::unsupported;
      break;
    default:
      break;
  }
  return true;
}

bool read_amiga(const Chunks& iff, int bits, SampleLayout& layout) {
  constexpr int both_sides = 6;
  const auto voice = iff.find("VHDR"), data = iff.find("BODY"), sides = iff.find("CHAN");
  if (!voice || !data) return false;
  layout.coding = field(iff, *voice, 15, 1) == 0 ? Coding::signed_integer : Coding::unsupported;
  layout.coding_name = "Fibonacci deltas";
  layout.rate = field(iff, *voice, 12, 2);
  layout.channels = 1;
  layout.bits = bits;
  layout.data = *data;
  // All of the left side comes first, and it alone plays.
  if (sides && field(iff, *sides, 0, 4) == both_sides) layout.data.size /= 2;
  return true;
}

// Only the last block may be short, and then its own header says by how much.
bool read_alac_blocks(const Chunks& caf, SampleLayout& layout) {
  constexpr std::int64_t most_block_frames = 16'384, table_header_bytes = 24;
  const auto cookie = caf.find("kuki"), table = caf.find("pakt");
  if (!cookie || !table || layout.channels > 8) return false;
  layout.cookie = caf.text(*cookie, caf.text(*cookie, 4, 4) == "frma" ? 24 : 0, 24);
  layout.block_frames = static_cast<std::int64_t>(big_endian(layout.cookie.substr(0, 4)));
  if (layout.cookie.size() < 24 || layout.block_frames < 1 ||
      layout.block_frames > most_block_frames)
    return false;
  layout.speakers = alac_speakers(layout.channels);

  std::vector<std::int64_t>& starts = layout.block_starts = {layout.data.body};
  const std::int64_t most_block_bytes = 8 * layout.block_frames * layout.channels + 4096;
  for (std::int64_t at = table_header_bytes, size = 0; at < table->size; ++at) {
    const std::int64_t byte = caf.number(*table, at, 1);  // seven bits, and whether more follow
    size = size << 7 | (byte & 0x7f);
    if (size > most_block_bytes) return false;
    if (byte >= 0x80) continue;
    if (size == 0 || starts.back() + size > layout.data.end()) break;
    starts.push_back(starts.back() + std::exchange(size, 0));
  }
  if (starts.size() == 1) return true;
  const std::string last = caf.text(layout.data, starts.end()[-2] - layout.data.body, 7);
  BitReader header(last);
  const bool is_short = (header.take(23) & 8) != 0;
  layout.frames = (std::ssize(starts) - 2) * layout.block_frames +
                  std::min<std::int64_t>(is_short ? header.take(32) : never, layout.block_frames);
  return true;
}

bool read_caf(const Chunks& caf, SampleLayout& layout) {
  constexpr int float_flag = 1, little_endian_flag = 2;
  const auto format = caf.find("desc"), data = caf.find("data");
  if (!format || !data) return false;
  layout.channels = field(caf, *format, 24, 4);
  if (!has_channels(layout)) return false;
  layout.rate = small_number(std::rint(std::bit_cast<double>(big_endian(caf.text(*format, 0, 8)))));
  layout.bits = field(caf, *format, 28, 4);
  layout.data = without_first(4, *data);
  read_apple_speakers(caf, "chan", layout);

  set_apple_coding(layout, caf.text(*format, 8, 4));
  if (layout.coding == Coding::alac) return read_alac_blocks(caf, layout);
  if (!layout.blocks_stand_alone()) layout.coding = Coding::unsupported;
  if (layout.coding != Coding::signed_integer) return true;
  const int flags = field(caf, *format, 12, 4);
  if ((flags & float_flag) != 0) layout.coding = Coding::floating_point;
  layout.big_endian = (flags & little_endian_flag) == 0;
  return 8 * caf.number(*format, 16, 4) == std::int64_t{layout.bits} * layout.channels;
}

bool read_header(FileCursor& file, SampleLayout& layout) {
  const Chunks chunks(file);
  const std::string kind = file.bytes_at(8, 4);
  layout.big_endian = chunks.is_big_endian();
  if (plays_only_packs) return kind == "WAVE" && read_wav(chunks, layout);
  if (chunks.form() == "caff") return read_caf(chunks, layout);
  if (chunks.form() != "FORM")
    return (kind == "WAVE" || chunks.form() == "riff") && read_wav(chunks, layout);
  if (kind == "8SVX" || kind == "16SV") return read_amiga(chunks, kind == "8SVX" ? 8 : 16, layout);
  return kind.starts_with("AIF") && read_aiff(chunks, layout);
}

}  // namespace

std::optional<SampleLayout> read_sample_layout(FileCursor& file) {
  SampleLayout layout;
  if (!read_header(file, layout) || (layout.is_plain() && !set_plain_frames(layout)))
    return std::nullopt;
  if (layout.channels <= 2 || layout.speakers.empty())
    layout.speakers = usual_speakers(layout.channels);
  return layout;
}

}  // namespace flipbook::core
