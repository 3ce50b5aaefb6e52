#include "importer/pack/assembler.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/pack/manifest.hpp"
#include "formats/shape.hpp"
#include "formats/write/documents.hpp"
#include "importer/crew.hpp"
#include "importer/footage/digest.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {
namespace {

constexpr const char* pictures_file = "frames.fbclip";

const char* name_of_quality(Quality quality) {
  return quality_names[static_cast<int>(quality)];
}

std::uint64_t size_or_zero(const FileSource& files, const std::string& path) {
  const auto size = files.size(path);
  return size ? *size : 0;
}

// Made anew from the model, so that nothing else of the file comes along.
std::string packed_description(const ReachedClip& reached) {
  const Sequence& sequence = reached.sequence;
  Clip clip = reached.clip;
  clip.width = sequence.size.width;
  clip.height = sequence.size.height;
  clip.packed = {.file = pictures_file, .from = sequence.source_from};
  clip.source.reset();
  clip.origin = {};
  for (std::size_t i = 0; i < clip.frames.size(); ++i)
    clip.frames[i] = {std::to_string(sequence.picture_of[i]), clip.frames[i].duration};
  for (auto& [language, captions] : clip.captions) {
    for (Caption& caption : captions) caption.origin = {};
  }
  return format_json_line(write_clip(clip));
}

std::string manifest_text(Quality quality, std::span<const PackedEntry> entries) {
  Manifest manifest{.quality = quality};
  manifest.files.reserve(entries.size());
  for (const PackedEntry& entry : entries) {
    manifest.files.push_back(entry.path);
    if (entry.pictures)
      manifest.clips.emplace_back(parent_path(entry.path), entry.pictures->quality);
  }
  return format_json_line(codec::write({codec::manifest_shape(), &manifest}));
}

// The hash of a frame's file, once its outline is found to be whole and of the clip's size.
Result<std::string> frame_hash(const FileSource& files, const ClipReader& pictures,
                               std::size_t index, Bytes& file) {
  const std::string path = pictures.name(index);
  if (const Status read = read_file(files, path, max_image_file_bytes, file); !read)
    return read.error();
  const auto outline = outline_image(file, path);
  if (!outline || outline->size != pictures.size || !outline->flaws.empty()) {
    ImageReader scratch;
    Image image;
    if (const Status decoded = pictures.read(index, scratch, image); !decoded)
      return decoded.error();
  }
  return hash_bytes(file);
}

}  // namespace

Status Assembler::read_frames() {
  for (const auto& [folder, clip] : reach_.clips) {
    if (const Status read = assign(frames_[folder], frames_of(folder)); !read)
      return clip.use.blame(read.error());
  }
  return {};
}

std::uint64_t Assembler::source_bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& [path, file] : reach_.files) bytes += size_or_zero(tree_.files, path);
  for (const auto& [folder, frames] : frames_)
    bytes += frames.bytes + size_or_zero(tree_.files, join_path(folder, clip_file));
  return bytes;
}

Result<Assembler::Frames> Assembler::frames_of(const std::string& folder) const {
  const ClipReader& pictures = *reach_.clips.at(folder).sequence.reader;
  std::vector<Frames> each(pictures.count);
  Crew crew(pictures.count, fmt::format("reading {}", file_name(folder)), observer_);
  const Status read = crew.run(threads_, [&]() -> Status {
    Bytes file;
    while (const auto i = crew.take()) {
      const auto hash = frame_hash(tree_.files, pictures, *i, file);
      if (!hash) return hash.error();
      each[*i] = {*hash, file.size()};
    }
    return {};
  });
  if (!read) return read.error();
  Frames all;
  for (const Frames& one : each) {
    all.hash += one.hash;
    all.bytes += one.bytes;
  }
  return Frames{hash_bytes(bytes_of(all.hash)), all.bytes};
}

Result<std::optional<Assembly>> Assembler::assemble(Quality quality,
                                                    std::optional<std::uint64_t> room) {
  std::vector<Part> parts;
  parts.reserve(reach_.files.size() + 2 * reach_.clips.size());
  for (const auto& [path, file] : reach_.files) parts.push_back({{path}});
  Crew crew(parts.size(), "sounds and images", observer_);
  const Status made = crew.run(threads_, [&]() -> Status {
    while (const auto i = crew.take()) {
      const std::string path = parts[*i].entry.path;
      if (const Status done = assign(parts[*i], file_part(path, quality)); !done) {
        const bool is_own = done.error().file.empty() || done.error().file == path;
        return is_own ? reach_.files.at(path).use.blame(in_file(path, done.error())) : done;
      }
    }
    return {};
  });
  if (!made) return made.error();

  std::uint64_t bytes = 0;
  for (const Part& part : parts) bytes += part.content.bytes;
  for (const auto& [folder, clip] : reach_.clips) {
    if (room && bytes > *room) return {std::nullopt};
    auto pictures = pictures_part(folder, quality_of(folder, quality),
                                  room ? std::optional(*room - bytes) : std::nullopt);
    if (!pictures) return pictures.error();
    if (!*pictures) return {std::nullopt};
    if (const Status chosen = prefer_exact(folder, **pictures); !chosen) return chosen.error();
    bytes += parts.emplace_back(std::move(**pictures)).content.bytes;
    const std::string path = join_path(folder, clip_file);
    parts.push_back(
        {{.path = path, .kind = "clip", .source_bytes = size_or_zero(tree_.files, path)},
         Content::of_text(packed_description(clip))});
  }

  std::ranges::sort(parts, {}, [](const Part& part) -> auto& { return part.entry.path; });
  Assembly assembly{{{manifest_file}}, {{manifest_file, "manifest"}}};
  for (Part& part : parts) {
    assembly.contents.push_back({part.entry.path, std::move(part.content)});
    assembly.entries.push_back(std::move(part.entry));
  }
  assembly.contents[0].content =
      Content::of_text(manifest_text(quality, std::span(assembly.entries).subspan(1)));
  if (assembly.contents[0].content.bytes > max_json_bytes)
    return limit_error("the names of the files are past a pack's limit of 16 MiB in all");
  for (std::size_t i = 0; i < assembly.entries.size(); ++i)
    assembly.entries[i].bytes = assembly.contents[i].content.bytes;
  return {std::move(assembly)};
}

Result<Assembler::Part> Assembler::file_part(const std::string& path, Quality quality) {
  const ReachedFile& file = reach_.files.at(path);
  const fs::path on_disk = tree_.root / path;
  const auto size = tree_.files.size(path);
  if (!size) return size.error();
  PackedEntry entry{.path = path, .kind = kind_name(file.kind), .source_bytes = *size};
  if (file.text) return Part{entry, Content::of_text(*file.text)};
  const bool is_sound = file.kind == FileKind::sound;
  if (!is_sound && file.kind != FileKind::image) {
    Bytes first(std::min<std::uint64_t>(*size, 1));
    if (const Status read = tree_.files.read(path, 0, first); !read) return read.error();
    return Part{entry, {.file = on_disk, .bytes = *size}};
  }

  const auto hash = hash_files({&on_disk, 1}, observer_);
  if (!hash) return hash.error().file.empty() ? hash.error() : of_file(path, hash.error());
  const std::string recipe = fmt::format("{} {} {} {}", entry.kind, media_revision, *hash,
                                         is_sound ? name_of_quality(quality) : "");
  const auto encode = [&](const ByteSink& write) -> Result<ClipFidelity> {
    Status done;
    if (is_sound) {
      done = pack_sound(tree_.files, path, quality, {.cancelled = observer_.cancelled}, write);
    } else {
      const auto image = pack_image(tree_.files, path);
      done = image ? write(*image) : image.error();
    }
    if (!done) return done.error();
    const auto after = hash_files({&on_disk, 1}, observer_);
    if (!after) return after.error();
    if (*after != *hash) return changed_meanwhile(path);
    return ClipFidelity();
  };
  const auto known = cache_.find(recipe);
  const auto encoded = known ? *known : cache_.make(recipe, encode);
  if (!encoded) return encoded.error();
  entry.reused = encoded->reused;
  return Part{entry, encoded->content};
}

Result<std::optional<Assembler::Part>> Assembler::pictures_part(const std::string& folder,
                                                                Quality quality,
                                                                std::optional<std::uint64_t> room) {
  const ReachedClip& clip = reach_.clips.at(folder);
  const Frames& frames = frames_.at(folder);
  const std::string id(parent_path(folder) == "clips" ? file_name(folder) : folder);
  const std::string recipe =
      fmt::format("clip {} {} {}", clip_encoder_revision, frames.hash, name_of_quality(quality));

  // A trial is given up at the first of some fixed sizes that is past its room. The cache remembers
  // that, so that a small change elsewhere does not have it tried again.
  std::uint64_t too_much = 4 * kibibyte;
  while (room && too_much <= *room) too_much += too_much / 8;
  const auto failed_trial = [&](std::uint64_t bytes) {
    return fmt::format("{} takes over {}", recipe, bytes);
  };
  auto encoded = cache_.find(recipe);
  if (!encoded) {
    if (room && cache_.find(failed_trial(too_much))) return {std::nullopt};
    Observer of_clip = observer_;
    const std::string label = fmt::format("{} ({})", id, name_of_quality(quality));
    of_clip.progress = [&](std::string_view, std::int64_t done, std::int64_t total) {
      observer_.progress(label, done, total);
    };
    std::uint64_t written = 0;
    const auto made = cache_.make(recipe, [&](const ByteSink& write) -> Result<ClipFidelity> {
      const auto limited = [&](ByteView piece) {
        written += piece.size();
        return room && written > too_much ? cancellation() : write(piece);
      };
      auto fidelity = encode_clip(*clip.sequence.reader, quality, threads_, of_clip, limited);
      if (!fidelity) return fidelity;
      const auto after = frames_of(folder);
      if (!after) return after.error();
      return after->hash == frames.hash ? fidelity : changed_meanwhile(folder);
    });
    if (room && written > too_much) {
      const auto noted = cache_.make(failed_trial(too_much), [](auto&) { return ClipFidelity(); });
      if (!noted) return noted.error();
      return {std::nullopt};
    }
    if (!made) return clip.use.blame(in_file(folder, made.error()));
    encoded = *made;
  }
  const auto [worst_frame, worst_tile] = encoded->fidelity;
  return {Part{{.path = join_path(folder, pictures_file),
                .kind = "frames",
                .source_bytes = frames.bytes,
                .pictures = {{id, worst_frame ? quality : Quality::exact, worst_frame, worst_tile}},
                .reused = encoded->reused},
               encoded->content}};
}

// Small sprites are mostly edges and headers, so losing detail gains them next to nothing.
Status Assembler::prefer_exact(const std::string& folder, Part& part) {
  const std::uint64_t bytes = part.content.bytes;
  if (part.entry.pictures->quality == Quality::exact || 2 * bytes < part.entry.source_bytes)
    return {};
  const std::uint64_t room = bytes + bytes / 8;
  auto exact = pictures_part(folder, Quality::exact, room);
  if (!exact) return exact.error();
  if (*exact && (*exact)->content.bytes <= room) part = std::move(**exact);
  return {};
}

Quality Assembler::quality_of(const std::string& folder, Quality of_pack) const {
  if (reach_.project.pixel_art || reach_.clips.at(folder).sequence.reader->count == 1)
    return Quality::exact;
  for (const auto& [id, settings] : reach_.project.pack.clips) {
    if (clip_folder(id) == without_locale(folder)) return settings.quality;
  }
  // The encoder knows palette art by its pixels, but would take a GIF of greys for footage.
  const auto& source = reach_.clips.at(folder).clip.source;
  return source && to_lower(source->file).ends_with(".gif") ? Quality::exact : of_pack;
}

}  // namespace flipbook::core::importer
