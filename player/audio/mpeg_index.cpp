#include "player/audio/mpeg_index.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "formats/base/time.hpp"
#include "player/audio/bit_reader.hpp"

namespace flipbook::core {
namespace {

// An encoder's first frame may hold no sound, and say how much silence it added. All are samples.
struct GaplessHeader {
  std::int64_t total = 0;  // 0 when it does not say
  std::int64_t before = 0, after = 0;
};

std::optional<GaplessHeader> gapless_header_in(FileCursor& file, const MpegFrame& frame) {
  if (frame.header.layer() != 3) return std::nullopt;
  const std::string bytes = file.bytes_at(frame.offset, frame.bytes);
  const std::size_t name = bytes.find_first_not_of('\0', 6);  // after the header and its checksum
  if (std::cmp_not_equal(name, 4 + frame.header.side_info_bytes()) || name + 8 > bytes.size() ||
      (bytes.substr(name, 4) != "Xing" && bytes.substr(name, 4) != "Info"))
    return std::nullopt;

  BitReader bits(std::string_view(bytes).substr(name + 4));
  const std::int64_t fields = bits.take(32);
  const auto has = [fields](int field) { return fields >> field & 1; };
  GaplessHeader header{.total = has(0) == 1 ? bits.take(32) * frame.header.samples() : 0};
  bits.skip(8 * (4 * has(1) + 100 * has(2) + 4 * has(3)));
  // LAME's addition starts with the encoder's name.
  constexpr std::int64_t bytes_to_silence = 21;
  if (bits.left() < 8 * (bytes_to_silence + 3) || bits.take(8) == 0) return header;
  bits.skip(8 * (bytes_to_silence - 1));
  header.before = bits.take(12);
  header.after = bits.take(12);
  return header;
}

void leave_out(std::vector<MpegIndex::Stretch>& stretches, std::int64_t from, std::int64_t to) {
  if (from >= to) return;
  std::vector<MpegIndex::Stretch> rest;
  for (const auto& [rate, begin, end] : stretches) {
    if (begin < from) rest.push_back({rate, begin, std::min(end, from)});
    if (end > to) rest.push_back({rate, std::max(begin, to), end});
  }
  stretches = std::move(rest);
}

}  // namespace

std::int64_t MpegIndex::frames() const {
  std::int64_t count = 0;
  for (const auto& [rate, begin, end] : stretches)
    count += mul_div_floor(end - begin, first.header.rate(), rate);
  return count;
}

std::shared_ptr<const MpegIndex> index_mpeg(FileCursor& file, std::int64_t begin,
                                            std::int64_t end) {
  constexpr std::int64_t frames_per_landmark = 32;
  constexpr std::int64_t decoder_delay = 529;
  MpegFrames frames(begin, end), after_first = frames;
  const auto first = after_first.next(file);
  const auto gapless = first ? gapless_header_in(file, *first) : std::nullopt;
  if (gapless) frames = after_first;
  const auto [total, before, after] = gapless.value_or(GaplessHeader{});

  const auto index = std::make_shared<MpegIndex>();
  index->file_size = file.size();
  std::int64_t decoded = 0;
  for (std::int64_t count = 0;; ++count) {
    if (count % frames_per_landmark == 0) index->landmarks.push_back({decoded, frames});
    const auto frame = frames.next(file);
    if (!frame) break;
    if (count == 0) index->first = *frame;
    if (count == 0 || index->stretches.back().rate != frame->header.rate())
      index->stretches.push_back({frame->header.rate(), decoded, decoded});
    index->stretches.back().end = decoded += frame->header.samples();
  }
  // The header of a file that was cut no longer describes it.
  if (total > 0 && total <= decoded) {
    leave_out(index->stretches, 0, before + decoder_delay);
    leave_out(index->stretches, total - after + decoder_delay, total);
  }
  return decoded > 0 ? index : nullptr;
}

}  // namespace flipbook::core
