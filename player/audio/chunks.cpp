#include "player/audio/chunks.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "player/audio/samples.hpp"

namespace flipbook::core {
namespace {

struct ChunkShape {
  std::int64_t first;  // offset
  int name_bytes, size_bytes;
  int alignment;
};

ChunkShape shape_of(std::string_view form) {
  if (form == "riff") return {40, 16, 8, 8};  // Wave64
  return form == "caff" ? ChunkShape{8, 4, 8, 1} : ChunkShape{12, 4, 4, 2};
}

std::int64_t rounded_up(std::int64_t size, int unit) {
  return (size + unit - 1) / unit * unit;
}

}  // namespace

bool is_chunked(std::string_view head) {
  constexpr std::array forms{"RIFF", "RIFX", "RF64", "riff", "FORM", "caff"};
  return std::ranges::count(forms, head.substr(0, 4)) > 0;
}

Chunks::Chunks(FileCursor& file) : file_(file), form_(file.bytes_at(0, 4)) {}

std::optional<Chunk> Chunks::find(std::string_view name) const {
  const auto [first, name_bytes, size_bytes, alignment] = shape_of(form_);
  for (std::int64_t at = first; at + name_bytes + size_bytes <= file_.size() && !file_.failure();) {
    const bool is_it = file_.bytes_at(at, 4) == name;
    const Chunk chunk = chunk_at(at);
    if (is_it) return chunk;
    at = chunk.body + rounded_up(chunk.size, alignment);
  }
  // Some writers misstate the size of a chunk in front of the samples.
  constexpr std::int64_t longest_header = 4096;
  const std::size_t found = is_riff() && name == "data"
                                ? file_.bytes_at(0, longest_header).find(name)
                                : std::string::npos;
  if (found == std::string::npos || std::cmp_greater(found + 8, file_.size())) return std::nullopt;
  return chunk_at(static_cast<std::int64_t>(found));
}

std::string Chunks::text(Chunk chunk, std::int64_t at, std::int64_t bytes) const {
  return file_.bytes_at(chunk.body + at, std::clamp<std::int64_t>(chunk.size - at, 0, bytes));
}

std::int64_t Chunks::number(Chunk chunk, std::int64_t at, int bytes) const {
  return at + bytes <= chunk.size ? number_at(chunk.body + at, bytes) : 0;
}

std::int64_t Chunks::number_at(std::int64_t offset, int bytes) const {
  const std::string digits = file_.bytes_at(offset, bytes);
  const std::uint64_t number = is_big_endian() ? big_endian(digits) : little_endian(digits);
  return static_cast<std::int64_t>(std::min<std::uint64_t>(number, never));
}

Chunk Chunks::chunk_at(std::int64_t offset) const {
  const ChunkShape shape = shape_of(form_);
  const std::string name = file_.bytes_at(offset, 4);
  const std::int64_t body = offset + shape.name_bytes + shape.size_bytes;
  const Chunk to_the_end{body, file_.size() - body};

  std::int64_t size = number_at(offset + shape.name_bytes, shape.size_bytes);
  if (form_ == "RF64" && name == "data") size = number_at(28, 8);
  if (form_ == "riff") size = rounded_up(size, shape.alignment) - (body - offset);
  if (size < (name == "SSND" ? 8 : 0) || size >= to_the_end.size) return to_the_end;
  const Chunk stated{body, size};
  return name == "data" && is_riff() && samples_go_on_after(stated) ? to_the_end : stated;
}

bool Chunks::chunk_starts_at(std::int64_t offset) const {
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  return std::ranges::all_of(file_.bytes_at(offset, 4), is_printable) &&
         number_at(offset + 4, 4) <= file_.size() - offset - 8;
}

bool Chunks::samples_go_on_after(Chunk data) const {
  constexpr std::int64_t most_padding_bytes = 4096;  // an archive may round a file up to a sector
  const std::int64_t end = data.body + rounded_up(data.size, 2);
  if (end >= file_.size()) return false;
  for (const std::int64_t next : {end, data.end()}) {  // some writers leave the padding out
    if (chunk_starts_at(next) || tag_starts_at(file_, next)) return false;
  }
  // Some recorders bring both sizes up to date now and then. After any other size comes junk.
  const std::int64_t whole = form_ == "RF64" ? number_at(20, 8) : number_at(4, 4);
  return data.size == 0 ||
         (8 + rounded_up(whole, 2) <= end && file_.size() - end > most_padding_bytes &&
          !only_zeros_from(file_, end));
}

}  // namespace flipbook::core
