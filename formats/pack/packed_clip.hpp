// The file that holds a clip's pictures in a pack. See docs/packed-clips.md.
//
// A tile is stored for as long as it stays the same, in a layer with others that last as long. A
// picture is the layers that last through it, so each of its tiles is decoded once, and no picture
// needs another.
#pragma once

#include "formats/pack/sheet.hpp"

namespace flipbook::core::packed {

inline constexpr std::string_view clip_signature = "FBCLIP\r\n";
inline constexpr std::uint32_t clip_version = 1;
inline constexpr std::uint32_t longest_layer = 256;  // pictures

std::uint32_t checksum_of(ByteView bytes, std::uint32_t so_far = 0);  // CRC-32

struct Layer {
  std::uint32_t first = 0;  // picture
  std::uint32_t pictures = 0;
  std::uint32_t bytes = 0;
  std::uint32_t checksum = 0;
  std::uint64_t offset = 0;  // not stored

  bool lies_over(std::size_t picture) const {
    return picture >= first && picture - first < pictures;
  }
};

// Another picture of the clip, as it was decoded. It saves decoding the layers that both have.
struct Neighbour {
  std::size_t picture = 0;
  const Image* image = nullptr;  // null for none; it may be the one that is to be overwritten
};

// Immutable, so any number of threads may share one. Errors name the file.
class PackedClip {
 public:
  // Reads only the index. `files` must outlive the clip.
  static Result<PackedClip> open(const FileSource& files, const std::string& path);

  const std::string& path() const { return path_; }
  Size size() const { return size_; }
  std::uint32_t pictures() const { return pictures_; }

  Status decode(std::uint32_t picture, Image& into, Neighbour neighbour = {}) const {
    return finish(begin_decoding(picture, into, neighbour));
  }
  // Reads all that it needs from the file during this call.
  Pieces begin_decoding(std::uint32_t picture, Image& into, Neighbour neighbour = {}) const;
  // Asks a remote pack for all that the pictures from `first` to `last` are decoded from.
  bool has_arrived(std::uint32_t first, std::uint32_t last) const;

 private:
  PackedClip(const FileSource& files, std::string path) : files_(&files), path_(std::move(path)) {}

  Status read_index();
  Error damaged(std::string_view cause, std::string place = {}) const;

  const FileSource* files_;
  std::string path_;
  Size size_;
  std::uint32_t pictures_ = 0;
  std::vector<Layer> layers_;  // by their first pictures
};

}  // namespace flipbook::core::packed
