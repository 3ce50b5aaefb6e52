// Chooses a sound's form, and lets none through that the player's decoder has not heard.
#include <algorithm>
#include <optional>
#include <utility>

#include "formats/base/limits.hpp"
#include "importer/pack/media/media.hpp"
#include "importer/pack/media/sound_writers.hpp"
#include "player/audio/chunks.hpp"

namespace flipbook::core::importer {
namespace {

struct Take {
  Spool file;
  std::uint64_t bytes = 0;
  Hearing heard;
};

Result<Take> record(const SoundFile& sound, const std::function<Status(Spool&)>& write) {
  Take take;
  if (Status written = write(take.file); !written) return written.error();
  if (Status sized = assign(take.bytes, take.file.size(sound.path)); !sized) return sized.error();
  if (Status heard = assign(take.heard, hear({take.file, sound.path, sound.observer})); !heard)
    return heard.error();
  return take;
}

Error changed_by_packing(const SoundFile& sound) {
  return {.file = sound.path,
          .message =
              "the sound would play differently in a pack; it may be damaged, or have "
              "changed while it was read"};
}

Result<Take> lossless_take(const SoundFile& sound, const Hearing& heard, int channels) {
  Result<Take> take =
      record(sound, [&](Spool& out) { return write_lossless(sound, heard, channels, out); });
  if (take && !take->heard.same_sound(heard)) return changed_by_packing(sound);
  return take;
}

// Coding errs differently at the two ends of a loop, and in a smooth sound that step is a click.
// Its height is a matter of chance, so the first tries cost hardly any more bytes.
Result<Take> vorbis_take(const SoundFile& sound, const Hearing& heard, int channels,
                         Quality quality) {
  constexpr float unheard_step = 0.002F;  // -54 dB
  constexpr int retries = 12;
  const float least = quality == Quality::high ? 0.5F : quality == Quality::medium ? 0.3F : 0.1F;
  std::optional<Take> best;
  for (int tries = 0; tries <= retries; ++tries) {
    const float extra = (1 - least) * static_cast<float>(tries * tries) / (retries * retries);
    Result<Take> take = record(sound, [&](Spool& out) {
      return write_vorbis(sound, heard, channels, least + extra, out);
    });
    if (!take) return take;
    if (!take->heard.same_timing(heard)) return changed_by_packing(sound);
    if (!best || take->heard.click < best->heard.click) best = std::move(*take);
    if (best->heard.click <= 2 * heard.click + unheard_step) break;
  }
  return std::move(*best);
}

// The player takes what there is of such a file for all of it.
bool is_cut_wav(FileCursor& file) {
  constexpr std::int64_t slack = 64;                 // some writers count the header too
  constexpr std::int64_t placeholder = 0x7fff'0000;  // and up, from those that cannot go back
  const auto stated = static_cast<std::int64_t>(little_endian(file.bytes_at(4, 4)));
  return file.bytes_at(0, 4) == "RIFF" && stated > file.size() + slack && stated < placeholder;
}

Result<Take> take_of_samples(const SoundFile& sound, const Hearing& heard, FileCursor& file,
                             Quality quality) {
  constexpr float loudest_for_vorbis = 4;  // floats may pass full scale by any amount
  if (is_cut_wav(file)) return Error{.file = sound.path, .message = "the sound is cut short"};
  const int channels = heard.is_mono ? 1 : 2;
  if (quality == Quality::exact || heard.frames == 0 || heard.peak > loudest_for_vorbis)
    return lossless_take(sound, heard, channels);
  Result<Take> vorbis = vorbis_take(sound, heard, channels, quality);
  if (!vorbis || std::cmp_less(vorbis->bytes, file.size())) return vorbis;
  Result<Take> lossless = lossless_take(sound, heard, channels);
  return std::move(lossless && lossless->bytes > vorbis->bytes ? vorbis : lossless);
}

Result<Take> best_take(const SoundFile& sound, Quality quality) {
  const Result<Hearing> heard = hear(sound);
  if (!heard) return heard.error();
  const Result<std::uint64_t> size = sound.files.size(sound.path);
  if (!size) return size.error();
  FileCursor file(sound.files, sound.path, static_cast<std::int64_t>(*size));
  drop_id3_tags(file);
  const std::string form = file.bytes_at(0, 4);
  if (is_chunked(form) || form == "fLaC") return take_of_samples(sound, *heard, file, quality);

  Result<Take> copy = record(sound, [&](Spool& out) {
    return form == "OggS" ? copy_ogg(file, *heard, out) : copy_mp3(file, out);
  });
  if (file.failure()) return *file.failure();
  if (copy && !copy->heard.same_sound(*heard)) return changed_by_packing(sound);
  return copy;
}

}  // namespace

Status pack_sound(const FileSource& files, const std::string& path, Quality quality,
                  const Observer& observer, const ByteSink& write) {
  const Result<Take> take = best_take({files, path, observer}, quality);
  if (!take) return take.error();
  Bytes piece;
  for (std::uint64_t offset = 0; offset < take->bytes; offset += piece.size()) {
    piece.resize(std::min(take->bytes - offset, mebibyte));
    if (Status read = take->file.read(path, offset, piece); !read) return read;
    if (Status written = write(piece); !written) return written;
  }
  return {};
}

}  // namespace flipbook::core::importer
