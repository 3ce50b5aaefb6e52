#include "formats/image/png_file.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include <fmt/core.h>

#include "formats/image/bytes.hpp"
#include "formats/image/crc.hpp"

namespace flipbook::core {
namespace {

struct PngChunk {
  enum class State { whole, cut, corrupt };

  std::string_view type;
  ByteView data;  // as much as there is
  State state = State::whole;

  bool critical() const { return type[0] < 'a'; }
};

// None at the end of the file, and at bytes that are no chunk.
std::optional<PngChunk> take_chunk(ByteView& rest) {
  if (rest.size() < 8) return {};
  const std::uint64_t length = big_endian_32(rest.data());
  PngChunk chunk{as_letters(rest.subspan(4, 4)), part_of(rest, 8, length)};
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  if (!std::ranges::all_of(chunk.type, is_letter)) return {};
  if (length + 12 > rest.size()) {
    chunk.state = PngChunk::State::cut;
  } else if (crc32_of(part_of(rest, 4, 4 + length)) != big_endian_32(&rest[8 + length])) {
    chunk.state = PngChunk::State::corrupt;
  }
  rest = part_of(rest, length + 12);
  return chunk;
}

bool has_valid_depth(const PngHeader& header) {
  if (!std::has_single_bit<unsigned>(header.depth) || header.depth > 16) return false;
  if (header.type == PngType::grey) return true;
  return header.type == PngType::palette ? header.depth <= 8 : header.depth >= 8;
}

Result<PngHeader> take_png_header(ByteView& rest) {
  const auto chunk = take_chunk(rest);
  if (!chunk || chunk->type != "IHDR" || chunk->data.size() != 13) {
    return damaged_png("it has no header");
  }
  if (chunk->state == PngChunk::State::corrupt) return damaged_png("IHDR has a wrong checksum");
  const ByteView data = chunk->data;
  const auto size = checked_image_size(big_endian_32(&data[0]), big_endian_32(&data[4]), "");
  if (!size) return size.error();
  const PngHeader header{*size, data[8], PngType{data[9]}, data[12] == 1};
  if (header.channels() == 0 || !has_valid_depth(header) || data[10] || data[11] || data[12] > 1) {
    return damaged_png("its header names a kind of picture that PNG does not have");
  }
  return header;
}

// Follows the chunks of an animation, up to the first that is damaged or out of order.
class AnimationChunks {
 public:
  explicit AnimationChunks(PngFile& png) : png_(png) {}

  void take(const PngChunk& chunk) {
    if (png_.claimed_frames == 0 || stopped_) return;
    stopped_ = chunk.state == PngChunk::State::corrupt || chunk.data.size() < 4 ||
               big_endian_32(chunk.data.data()) != sequence_++ ||
               !(chunk.type == "fcTL" ? start_frame(chunk.data) : add_data(chunk.data.subspan(4)));
  }

 private:
  bool start_frame(ByteView data) {
    if (data.size() != 26 || data[24] > 2 || data[25] > 1) return false;
    const std::int64_t width = big_endian_32(&data[4]), height = big_endian_32(&data[8]);
    const std::int64_t x = big_endian_32(&data[12]), y = big_endian_32(&data[16]);
    const Size canvas = png_.header.size;
    if (!width || !height || x + width > canvas.width || y + height > canvas.height) return false;
    const Size size{static_cast<int>(width), static_cast<int>(height)};
    const bool is_still = png_.still.deflated.empty();
    if (is_still && (size != canvas || !png_.frames.empty())) return false;
    if (png_.frames.empty()) png_.still_is_first = is_still;
    png_.frames.push_back({size, static_cast<int>(x), static_cast<int>(y), big_endian_16(&data[20]),
                           big_endian_16(&data[22]), PngDispose{data[24]}, data[25] == 1});
    return true;
  }

  bool add_data(ByteView data) {
    if (png_.frames.size() < (png_.still_is_first ? 2 : 1)) return false;
    png_.frames.back().deflated.push_back(data);
    return true;
  }

  PngFile& png_;
  std::uint32_t sequence_ = 0;
  bool stopped_ = false;
};

// A whole chunk that says something about the pixels.
void note_chunk(const PngChunk& chunk, PngFile& png) {
  const auto keep_first = [&](std::string_view type, ByteView& into) {
    if (chunk.type == type && into.empty()) into = chunk.data;
  };
  keep_first("PLTE", png.palette);
  keep_first("tRNS", png.transparency);
  if (chunk.type == "eXIf") png.orientation = Orientation::of_exif(chunk.data);
  if (!png.still.deflated.empty()) return;  // the rest count only before the pixels
  keep_first("cICP", png.cicp);
  keep_first("iCCP", png.iccp);
  keep_first("sRGB", png.srgb);
  keep_first("gAMA", png.gama);
  keep_first("cHRM", png.chrm);
  if (chunk.type == "acTL" && chunk.data.size() == 8) {
    png.claimed_frames = big_endian_32(chunk.data.data());
  }
}

}  // namespace

int PngHeader::channels() const {
  switch (type) {
    case PngType::grey:
    case PngType::palette:
      return 1;
    case PngType::grey_alpha:
      return 2;
    case PngType::rgb:
      return 3;
    case PngType::rgba:
      return 4;
  }
  return 0;
}

ColourModel PngHeader::model() const {
  return type == PngType::grey || type == PngType::grey_alpha ? ColourModel::grey
                                                              : ColourModel::rgb;
}

Result<PngFile> read_png_chunks(ByteView file) {
  ByteView rest = part_of(file, png_signature.size());
  const Result<PngHeader> header = take_png_header(rest);
  if (!header) return header.error();
  PngFile png{.header = *header, .still = {.size = header->size}};
  AnimationChunks animation(png);
  while (const auto chunk = take_chunk(rest)) {
    const std::string_view type = chunk->type;
    if (type == "IEND") {
      png.ended = chunk->state != PngChunk::State::cut;
      break;
    }
    if (type == "fcTL" || type == "fdAT") {
      animation.take(*chunk);
    } else if (chunk->state == PngChunk::State::corrupt) {
      if (chunk->critical()) {
        png.damage = fmt::format("{} has a wrong checksum", type);
        return png;
      }
      if (png.flaws.empty()) {
        png.flaws.push_back(fmt::format("its {} chunk is damaged, and was passed over", type));
      }
    } else if (type == "IDAT") {
      png.still.deflated.push_back(chunk->data);
    } else if (chunk->state == PngChunk::State::whole) {
      note_chunk(*chunk, png);
      if (chunk->critical() && type != "PLTE") png.damage = fmt::format("{} is unexpected", type);
    }
  }
  if (!png.frames.empty() && png.still_is_first) png.frames[0].deflated = png.still.deflated;
  if (!png.frames.empty() && png.frames.back().deflated.empty()) png.frames.pop_back();
  if (png.frames.empty()) png.still_is_first = true;
  if (!png.ended) {
    png.flaws.emplace_back("the PNG has no IEND chunk at its end, so other programs may refuse it");
  }
  return png;
}

Error damaged_png(std::string_view cause) {
  return {.message = fmt::format("the PNG is damaged ({})", cause)};
}

}  // namespace flipbook::core
