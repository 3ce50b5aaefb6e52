// The one way to a clip's pixels. A picture is a clip and an index, and only the clip's reader
// knows where and how it is stored.
#pragma once

#include "formats/base/limits.hpp"
#include "formats/image/image.hpp"
#include "formats/pack/packed_clip.hpp"
#include "player/timeline/sequence.hpp"

namespace flipbook::core {

using packed::Neighbour;

// Immutable, so any number of threads may share one. Indices are those of Sequence::picture_of.
class ClipReader {
 public:
  ClipReader(Size picture_size, std::size_t pictures) : size(picture_size), count(pictures) {}
  virtual ~ClipReader() = default;

  // A picture that is not of the clip's size is an error. `scratch` is left with its flaws.
  Status read(std::size_t index, ImageReader& scratch, Image& into, Neighbour neighbour = {}) const;
  // The same, but a large picture can pause, and then notes no flaws. The first piece reads its
  // file.
  Pieces begin_reading(std::size_t index, ImageReader& scratch, Image& into,
                       Neighbour neighbour) const;
  virtual Status find(std::size_t index) const = 0;  // whether it is there, without decoding it
  // Asks a remote pack for these pictures and those between. None can be read before it has come.
  virtual bool has_arrived(std::size_t first, std::size_t last) const = 0;
  // What messages and reloads call it. Pictures of one name are the same, in any clip.
  virtual std::string name(std::size_t index) const = 0;
  virtual std::uint64_t window_bytes() const { return stream_window_bytes; }  // when it streams

  const Size size;
  const std::size_t count;

 private:
  virtual Status decode(std::size_t index, ImageReader& scratch, Image& into,
                        Neighbour neighbour) const = 0;
  virtual Pieces begin_decoding(std::size_t index, ImageReader& scratch, Image& into,
                                Neighbour neighbour) const {
    return ended(decode(index, scratch, into, neighbour));
  }
  template <class Decode>
  std::optional<Status> judge(std::size_t index, Image& into, const Decode& decode) const;
};

bool is_out_of_memory(const Error& error);  // one that `read` gave

// Neither decodes a picture. Nothing is returned when there is an error. `files` must outlive the
// reader.
std::optional<Sequence> open_clip(const FileSource& files, const std::string& folder,
                                  Diagnostics& diagnostics);
std::optional<Sequence> open_image(const FileSource& files, const std::string& path,
                                   Diagnostics& diagnostics);
OpenSequence sequences_in(const FileSource& files);  // those two, for resolving

}  // namespace flipbook::core
