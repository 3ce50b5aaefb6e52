// Only the frames are copied, with the first that holds the gapless header. Tags lie around them.
#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "importer/pack/media/byte_writing.hpp"
#include "importer/pack/media/sound_writers.hpp"
#include "player/audio/mpeg_frames.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view empty_id3{"ID3\4\0\0\0\0\0\x0a\0\0\0\0\0\0\0\0\0\0", 20};

// As between two files that were joined.
bool is_tag_or_padding(std::string_view head) {
  constexpr auto marks =
      std::to_array<std::string_view>({"ID3", "TAG", "APETAGEX", "LYRICS", {"\0\0\0\0", 4}});
  return std::ranges::any_of(marks, [&](std::string_view mark) { return head.starts_with(mark); });
}

}  // namespace

Status copy_mp3(FileCursor& file, Spool& out) {
  // Any bytes may look like a frame, but only real ones follow each other.
  constexpr int convincing_run = 3;
  int run = 0;
  std::int64_t run_end = 0;
  std::optional<std::int64_t> hole;
  MpegFrames frames(0, file.size());
  for (bool heard = true;;) {
    const auto frame = frames.next(file, heard ? MpegFrames::usual_reach : never);
    if (!frame) {
      // The player ends here, where it gave up looking for a frame. There may be more beyond.
      if (!std::exchange(heard, false)) return {};
      hole = run_end;
      continue;
    }
    if (frame->offset != run_end) {
      if (run >= convincing_run && !is_tag_or_padding(file.bytes_at(run_end, 8))) hole = run_end;
      run = 0;
    }
    if (++run >= convincing_run && hole) return damage_at(file, *hole);
    run_end = frame->end();
    if (!heard) continue;
    if (frame->follows_gap) out.append(as_bytes(empty_id3));  // where the decoder starts afresh
    out.append(as_bytes(file.bytes_at(frame->offset, frame->bytes)));
  }
}

}  // namespace flipbook::core::importer
