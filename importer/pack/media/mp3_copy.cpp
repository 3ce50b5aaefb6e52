// Only the frames are copied, with the first that holds the gapless header. Tags lie around them.
#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <utility>

#include <mpg123.h>

#include "importer/pack/media/byte_writing.hpp"
#include "importer/pack/media/sound_writers.hpp"
#include "player/audio/mp3_handle.hpp"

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
  const Mp3Handle owner = open_mp3_handle(file, MPG123_IGNORE_INFOFRAME);
  if (!owner) return damage_at(file, 0);
  mpg123_handle* mp3 = owner.get();

  // Any bytes may look like a frame, but only real ones follow each other.
  constexpr int convincing_run = 3;
  int run = 0;
  std::int64_t run_end = 0;
  std::optional<std::int64_t> hole;
  for (bool heard = true;;) {
    const int status = mpg123_framebyframe_next(mp3);
    std::size_t body_bytes = 0;
    if ((status != MPG123_OK && status != MPG123_NEW_FORMAT) ||
        mpg123_framedata(mp3, nullptr, nullptr, &body_bytes) != MPG123_OK) {
      // The player ends here, where it gave up looking for a frame. There may be more beyond.
      if (status == MPG123_DONE || !std::exchange(heard, false)) return {};
      mpg123_param(mp3, MPG123_RESYNC_LIMIT, -1, 0);
      hole = run_end;
      continue;
    }
    const std::int64_t start = mpg123_framepos(mp3);
    if (start != run_end) {
      if (run >= convincing_run && !is_tag_or_padding(file.bytes_at(run_end, 8))) hole = run_end;
      // The decoder starts afresh after any gap but a tag of ID3's first version.
      const bool is_id3v1 = start - run_end == 128 && file.bytes_at(run_end, 3) == "TAG";
      if (heard && run > 0 && !is_id3v1) out.append(as_bytes(empty_id3));
      run = 0;
    }
    if (++run >= convincing_run && hole) return damage_at(file, *hole);
    run_end = start + 4 + static_cast<std::int64_t>(body_bytes);
    if (heard) out.append(as_bytes(file.bytes_at(start, run_end - start)));
  }
}

}  // namespace flipbook::core::importer
