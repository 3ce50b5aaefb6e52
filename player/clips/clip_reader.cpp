#include "player/clips/clip_reader.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include <fmt/core.h>

#include "formats/base/paths.hpp"

namespace flipbook::core {
namespace {

// Packed pictures are quick to read and to decode, so a shorter look ahead is as safe.
constexpr std::uint64_t packed_window_bytes = stream_window_bytes / 2;

// A still that pauses takes longer in all, and one of this size is soon done.
constexpr int most_pixels_at_once = 1 << 19;

constexpr const char* out_of_memory = "there is not enough memory to decode it";

// A file for each picture.
class FolderReader final : public ClipReader {
 public:
  FolderReader(const FileSource& files, std::vector<std::string> paths, Size picture_size)
      : ClipReader(picture_size, paths.size()), files_(files), paths_(std::move(paths)) {}

  Status find(std::size_t index) const override {
    const auto bytes = files_.size(paths_[index]);
    return bytes ? Status() : bytes.error();
  }
  bool has_arrived(std::size_t first, std::size_t last) const override {
    bool all = true;
    for (std::size_t i = first; i <= last; ++i) all &= files_.has_arrived(paths_[i], {});
    return all;
  }
  std::string name(std::size_t index) const override { return paths_[index]; }

 private:
  Status decode(std::size_t index, ImageReader& scratch, Image& into,
                Neighbour /*neighbour*/) const override {
    return scratch.read(files_, paths_[index], into);
  }
  // A clip's frames must keep up with it, so they take the quickest way.
  Pieces begin_decoding(std::size_t index, ImageReader& scratch, Image& into,
                        Neighbour neighbour) const override {
    if (count > 1 || size.width * size.height <= most_pixels_at_once)
      return ended(decode(index, scratch, into, neighbour));
    return scratch.begin_reading(files_, paths_[index], into);
  }

  const FileSource& files_;
  std::vector<std::string> paths_;
};

// One file for them all, in a pack.
class PackedReader final : public ClipReader {
 public:
  explicit PackedReader(packed::PackedClip clip)
      : ClipReader(clip.size(), clip.pictures()), clip_(std::move(clip)) {}

  Status find(std::size_t /*index*/) const override { return {}; }
  bool has_arrived(std::size_t first, std::size_t last) const override {
    return clip_.has_arrived(static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last));
  }
  std::string name(std::size_t index) const override {
    return join_path(clip_.path(), std::to_string(index));
  }
  std::uint64_t window_bytes() const override { return packed_window_bytes; }

 private:
  Status decode(std::size_t index, ImageReader& /*scratch*/, Image& into,
                Neighbour neighbour) const override {
    return clip_.decode(static_cast<std::uint32_t>(index), into, neighbour);
  }
  Pieces begin_decoding(std::size_t index, ImageReader& /*scratch*/, Image& into,
                        Neighbour neighbour) const override {
    return clip_.begin_decoding(static_cast<std::uint32_t>(index), into, neighbour);
  }

  packed::PackedClip clip_;
};

Status open_packed(const FileSource& files, const Clip& clip, Sequence& sequence) {
  const std::string path = *project_path(sequence.path, clip.packed->file);
  auto file = packed::PackedClip::open(files, path);
  if (!file) return file.error();
  const auto mismatch = [&](const std::string& how) {
    return Error{ErrorCode::invalid, path, "", "it does not go with its clip.json, which " + how};
  };
  if (sequence.size != Size() && sequence.size != file->size())
    return mismatch(fmt::format("is for {}x{}", clip.width, clip.height));
  for (const ClipFrame& frame : clip.frames) {
    std::uint32_t& picture = sequence.picture_of.emplace_back(UINT32_MAX);
    const char* end = frame.sprite.data() + frame.sprite.size();
    if (std::from_chars(frame.sprite.data(), end, picture).ptr != end ||
        picture >= file->pictures()) {
      return mismatch(fmt::format("names the picture \"{}\"", frame.sprite));
    }
  }
  if (file->pictures() > clip.frames.size()) return mismatch("has fewer frames");
  sequence.size = file->size();
  sequence.source_from = clip.packed->from;
  sequence.reader = std::make_shared<PackedReader>(std::move(*file));
  return {};
}

// A size that is not stated is the first picture's.
std::optional<Sequence> with_pictures(Sequence sequence, const FileSource& files,
                                      std::vector<std::string> paths, Diagnostics& diagnostics) {
  if (sequence.size.width <= 0 || sequence.size.height <= 0) {
    const auto size = read_image_size(files, paths.front());
    if (!size) {
      diagnostics.errors.push_back(size.error());
      return std::nullopt;
    }
    sequence.size = *size;
  }
  sequence.reader = std::make_shared<FolderReader>(files, std::move(paths), sequence.size);
  return sequence;
}

}  // namespace

// Gives nothing while `decode` does.
template <class Decode>
std::optional<Status> ClipReader::judge(std::size_t index, Image& into,
                                        const Decode& decode) const {
  try {
    if (std::optional<Status> result = decode(); !result || !*result) return result;
  } catch (const std::bad_alloc&) {
    into = {};
    return Error{ErrorCode::limit, name(index), "", out_of_memory};
  }
  const Size found = into.size();
  if (found == size) return Status();
  into = {};
  return Error{ErrorCode::invalid, name(index), "",
               fmt::format("the frame is {}x{}, but its clip is {}x{}", found.width, found.height,
                           size.width, size.height)};
}

Status ClipReader::read(std::size_t index, ImageReader& scratch, Image& into,
                        Neighbour neighbour) const {
  return *judge(index, into, [&] { return decode(index, scratch, into, neighbour); });
}

Pieces ClipReader::begin_reading(std::size_t index, ImageReader& scratch, Image& into,
                                 Neighbour neighbour) const {
  return [this, index, &scratch, &into, neighbour, work = Pieces()]() mutable {
    return judge(index, into, [&] {
      if (!work) work = begin_decoding(index, scratch, into, neighbour);
      return work();
    });
  };
}

bool is_out_of_memory(const Error& error) {
  return error.message == out_of_memory;
}

std::optional<Sequence> open_clip(const FileSource& files, const std::string& folder,
                                  Diagnostics& diagnostics) {
  auto clip = read_clip(files, folder, diagnostics);
  if (!clip) return std::nullopt;
  Sequence sequence{.path = folder,
                    .size = {clip->width, clip->height},
                    .starts = frame_starts(*clip),
                    .rate = clip->fps,
                    .stream = clip->stream,
                    .source_from = clip->source ? clip->source->from : Time(),
                    .captions = std::move(clip->captions)};
  if (clip->audio) sequence.audio = *project_path(folder, *clip->audio);
  if (clip->packed) {
    const Status opened = open_packed(files, *clip, sequence);
    if (opened) return sequence;
    diagnostics.errors.push_back(opened.error());
    return std::nullopt;
  }

  std::vector<std::string> paths;
  std::unordered_map<std::string, std::uint32_t> index;
  for (const ClipFrame& frame : clip->frames) {
    auto path = project_path(folder, frame.sprite);
    if (!path) {
      diagnostics.errors.push_back({ErrorCode::invalid, folder, "", path.error().message});
      return std::nullopt;
    }
    const auto [entry, is_new] = index.emplace(std::move(*path), paths.size());
    if (is_new) paths.push_back(entry->first);
    sequence.picture_of.push_back(entry->second);
  }
  return with_pictures(std::move(sequence), files, std::move(paths), diagnostics);
}

std::optional<Sequence> open_image(const FileSource& files, const std::string& path,
                                   Diagnostics& diagnostics) {
  return with_pictures({.path = path, .picture_of = {0}, .starts = {Time(0), Time(1)}}, files,
                       {path}, diagnostics);
}

OpenSequence sequences_in(const FileSource& files) {
  return [&files](const std::string& path, bool is_clip, Diagnostics& diagnostics) {
    const auto opened = files.once(is_clip ? path + '/' : path, [&] {
      Diagnostics found;
      auto sequence = (is_clip ? open_clip : open_image)(files, path, found);
      return std::pair(std::move(sequence), std::move(found));
    });
    Diagnostics found = opened->second;
    diagnostics.take(found);
    return opened->first;
  };
}

}  // namespace flipbook::core
