#include "player/audio/wav_header.hpp"

#include <algorithm>
#include <array>

namespace flipbook::core {
namespace {

constexpr std::int64_t chunk_header_bytes = 8;
constexpr std::int64_t largest_chunk = 0xFFFF'FFFF;
constexpr std::int64_t most_padding_bytes = 4096;  // an archive may round a file up to a sector

// RIFF, its big-endian form RIFX, or its 64-bit form RF64.
class WavChunks {
 public:
  // A number in the file that gives a size.
  struct Field {
    std::int64_t offset = 0;
    int bytes = 4;
  };
  struct Chunk {
    std::int64_t body = 0;  // its offset
    Field size;
  };

  explicit WavChunks(FileCursor& file) : file_(file), form_(file.bytes_at(0, 4)) {}

  Chunk whole() const { return {chunk_header_bytes, form_ == "RF64" ? Field{20, 8} : Field{4}}; }

  std::optional<Chunk> find(std::string_view name) const {
    if (form_ != "RIFF" && form_ != "RIFX" && form_ != "RF64") return std::nullopt;
    for (std::int64_t at = 12; at + chunk_header_bytes <= file_.size();) {
      const std::string found = file_.bytes_at(at, 4);
      const Chunk chunk{at + chunk_header_bytes,
                        form_ == "RF64" && found == "data" ? Field{28, 8} : Field{at + 4}};
      if (found == name) return chunk;
      at = end_of(chunk);
    }
    return std::nullopt;
  }

  // With the byte that pads it to an even size.
  std::int64_t end_of(Chunk chunk) const {
    const std::int64_t size = std::min(get(chunk.size), file_.size());
    return chunk.body + size + size % 2;
  }

  bool chunk_starts_at(std::int64_t at) const {
    const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    return std::ranges::all_of(file_.bytes_at(at, 4), is_printable) &&
           get({at + 4}) <= file_.size() - at - chunk_header_bytes;
  }

  std::int64_t get(Field field) const {
    std::string bytes = file_.bytes_at(field.offset, field.bytes);
    if (form_ == "RIFX") std::ranges::reverse(bytes);
    return static_cast<std::int64_t>(std::min<std::uint64_t>(little_endian(bytes), never));
  }

  void extend_to_end(Chunk chunk) const {
    std::int64_t size = file_.size() - chunk.body;
    if (chunk.size.bytes == 4) size = std::min(size, largest_chunk);
    for (int i = 0; i < chunk.size.bytes; ++i) {
      const int place = form_ == "RIFX" ? chunk.size.bytes - 1 - i : i;
      file_.amend(chunk.size.offset + place, static_cast<std::uint8_t>(size >> 8 * i));
    }
  }

 private:
  FileCursor& file_;
  std::string form_;
};

bool tag_starts_at(FileCursor& file, std::int64_t at) {
  const std::string head = file.bytes_at(at, 8);
  return head.starts_with("ID3") || head.starts_with("TAG") || head == "APETAGEX";
}

bool only_zeros_from(FileCursor& file, std::int64_t at) {
  for (; at < file.size() && !file.failure(); at += most_padding_bytes) {
    if (file.bytes_at(at, most_padding_bytes).find_first_not_of('\0') != std::string::npos)
      return false;
  }
  return true;
}

}  // namespace

bool is_chunked(std::string_view head) {
  constexpr std::array forms{"RIFF", "RIFX", "RF64", "riff", "FORM", "caff"};
  return std::ranges::count(forms, head.substr(0, 4)) > 0;
}

void finish_wav_header(FileCursor& file) {
  const WavChunks wav(file);
  const auto data = wav.find("data");
  if (!data) return;
  const std::int64_t stated = wav.get(data->size);
  const std::int64_t end = wav.end_of(*data);
  if (end >= file.size()) return;
  for (const std::int64_t next : {end, end - stated % 2}) {  // some writers leave the padding out
    if (wav.chunk_starts_at(next) || tag_starts_at(file, next)) return;
  }
  // Some recorders bring both sizes up to date now and then. After any other size comes junk.
  if (stated > 0 && (wav.end_of(wav.whole()) > end || file.size() - end <= most_padding_bytes ||
                     only_zeros_from(file, end)))
    return;
  wav.extend_to_end(wav.whole());
  wav.extend_to_end(*data);
}

LoopPoints loop_in_wav(FileCursor& file) {
  // Offsets in the chunk.
  constexpr std::int64_t loop_count = 28, first_frame = 44, last_frame = 48, loop_end = 60;
  const WavChunks wav(file);
  const auto sampler = wav.find("smpl");
  if (!sampler || wav.get(sampler->size) < loop_end) return {};
  const auto field = [&](std::int64_t offset) { return wav.get({sampler->body + offset}); };
  // Editors write a loop from 0 to 0 to mean none.
  if (field(loop_count) == 0 || field(last_frame) == 0) return {};
  return {field(first_frame), field(last_frame) + 1};
}

}  // namespace flipbook::core
