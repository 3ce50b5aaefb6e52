#include "formats/pack/packed_clip.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/image/bytes.hpp"
#include "formats/image/crc.hpp"

namespace flipbook::core::packed {
namespace {

constexpr std::size_t header_bytes = 24, entry_bytes = 16, trailer_bytes = 8;
constexpr std::uint64_t most_layers_a_picture = 256;
constexpr std::uint64_t usual_index_bytes = 8 * kibibyte;
constexpr std::size_t tiles_a_piece = 1024;  // or more, since a sheet is not divided

void paint_colour(const std::uint8_t* from, std::size_t stride, TileGrid::Area area, Image& into) {
  for (int y = 0; y < area.height; ++y, from += stride) {
    std::uint8_t* to = into.row(area.y + y) + 4 * area.x;
    // A length that the compiler knows is a few moves, and no call.
    if (area.width == tile_side) {
      std::memcpy(to, from, std::size_t{4} * tile_side);
    } else {
      std::memcpy(to, from, std::size_t{4} * area.width);
    }
  }
}

void paint_alpha(const std::uint8_t* from, bool cuts_out, TileGrid::Area area, Image& into) {
  for (int y = 0; y < area.height; ++y, from += tile_side) {
    std::uint8_t* to = into.row(area.y + y) + 4 * area.x;
    for (int x = 0; x < area.width; ++x, to += 4) {
      to[3] = from[x];
      if (cuts_out && from[x] == 0) std::memset(to, 0, 3);
    }
  }
}

struct Part {
  Sheet sheet;
  bool is_there = false;  // already, from a neighbour
};

// Puts a picture together: the ground, a row of tiles at a time, then colour, then alpha.
class Painting {
 public:
  Painting(Size size, Image& into) : grid_(size), into_(into), coloured_(grid_.count) {}

  std::vector<Bytes> layers;  // which the sheets point into
  std::vector<Part> parts;

  Status start(const Image* neighbour) {
    std::vector<bool> masked(grid_.count);
    std::size_t shared = 0;
    for (const auto& [sheet, is_there] : parts) {
      std::vector<bool>& held = holds_alpha(sheet.coding) ? masked : coloured_;
      for (const std::uint32_t tile : sheet.tiles) {
        if (held[tile]) return Error{.message = "two sheets hold one tile"};
        held[tile] = true;
      }
      shared += is_there ? sheet.tiles.size() : 0;
    }
    // Copying the whole neighbour takes about as long as decoding a fifth of it.
    if (neighbour != &into_ && 5 * shared > grid_.count) ground_ = neighbour;
    if (neighbour == &into_ || ground_) std::erase_if(parts, std::mem_fn(&Part::is_there));
    for (const bool alpha : {true, false}) {
      for (const Part& part : parts) {
        if (holds_alpha(part.sheet.coding) == alpha) left_.push_back(&part.sheet);
      }
    }
    into_.resize(grid_.size);
    into_.opaque = left_.empty() || !holds_alpha(left_.front()->coding);
    return {};
  }

  std::optional<Status> go_on() {
    std::size_t tiles = 0;
    while (tiles < tiles_a_piece && next_tile_ < grid_.count) tiles += lay_ground();
    for (; tiles < tiles_a_piece && !left_.empty(); left_.pop_back()) {
      if (Status painted = paint(*left_.back()); !painted) return painted;
      tiles += left_.back()->tiles.size();
    }
    if (next_tile_ < grid_.count || !left_.empty()) return std::nullopt;
    return Status();
  }

 private:
  // A tile that has no colour is transparent. Returns how many tiles it wrote.
  std::size_t lay_ground() {
    static constexpr std::array<std::uint8_t, 4 * tile_side> clear{};
    const TileGrid::Area first = grid_.area_of(next_tile_);
    if (ground_)
      std::copy(ground_->row(first.y), ground_->row(first.y + first.height), into_.row(first.y));
    std::size_t written = ground_ ? grid_.columns : 0;
    for (const std::uint32_t end = next_tile_ + grid_.columns; next_tile_ < end; ++next_tile_) {
      if (coloured_[next_tile_]) continue;
      paint_colour(clear.data(), 0, grid_.area_of(next_tile_), into_);
      into_.opaque = false;
      ++written;
    }
    return written;
  }

  Status paint(const Sheet& sheet) {
    return decode_sheet(sheet, [&](auto tile, const std::uint8_t* from, auto stride) {
      if (!holds_alpha(sheet.coding)) return paint_colour(from, stride, grid_.area_of(tile), into_);
      paint_alpha(from, sheet.coding == Coding::cutout, grid_.area_of(tile), into_);
    });
  }

  const TileGrid grid_;
  Image& into_;
  std::vector<bool> coloured_;      // by tile
  const Image* ground_ = nullptr;   // the neighbour, if it is worth copying
  std::uint32_t next_tile_ = 0;     // of the ground
  std::vector<const Sheet*> left_;  // the next one last
};

}  // namespace

std::uint32_t checksum_of(ByteView bytes, std::uint32_t so_far) {
  return crc32_of(bytes, so_far);
}

Error PackedClip::damaged(std::string_view cause, std::string place) const {
  return {ErrorCode::invalid, path_, std::move(place),
          fmt::format("the packed clip is damaged: {}", cause)};
}

Result<PackedClip> PackedClip::open(const FileSource& files, const std::string& path) {
  PackedClip clip(files, path);
  if (const Status read = clip.read_index(); !read) return read.error();
  return clip;
}

Status PackedClip::read_index() {
  const auto file_bytes = files_->size(path_);
  if (!file_bytes) return file_bytes.error();
  if (*file_bytes < header_bytes + trailer_bytes) return damaged("it is cut short");
  // A remote pack then sends both ends at once.
  files_->has_arrived(path_, {*file_bytes - std::min(*file_bytes, usual_index_bytes)});
  std::array<std::uint8_t, header_bytes> header{};
  if (Status read = files_->read(path_, 0, header); !read) return read;
  if (!as_letters(header).starts_with(clip_signature)) return damaged("its signature is wrong");
  if (const std::uint32_t version = little_endian(&header[8], 4); version > clip_version) {
    return Error{ErrorCode::unsupported, path_, "",
                 fmt::format("the packed clip has version {}, from a newer Flipbook; this one "
                             "reads version {}",
                             version, clip_version)};
  }

  std::array<std::uint8_t, trailer_bytes> trailer{};
  if (Status read = files_->read(path_, *file_bytes - trailer_bytes, trailer); !read) return read;
  pictures_ = little_endian(&header[20], 4);
  const std::uint64_t count = little_endian(trailer.data(), 4);
  const std::uint64_t room = *file_bytes - header_bytes - trailer_bytes;
  const auto bad_index = [&] { return damaged("it is cut short, or its index has changed"); };
  if (pictures_ > max_clip_frames || count > pictures_ * most_layers_a_picture ||
      count * entry_bytes > room) {
    return bad_index();
  }
  Bytes index(count * entry_bytes);
  const std::uint64_t index_offset = header_bytes + room - index.size();
  if (Status read = files_->read(path_, index_offset, index); !read) return read;
  if (checksum_of(index, checksum_of(header)) != little_endian(&trailer[4], 4)) return bad_index();

  Status sized = assign(size_, checked_image_size(little_endian(&header[12], 4),
                                                  little_endian(&header[16], 4), path_));
  if (!sized) return sized;
  layers_.reserve(count);
  std::uint64_t offset = header_bytes;
  for (std::size_t at = 0; at < index.size(); at += entry_bytes) {
    const auto field = [&](std::size_t i) { return little_endian(&index[at + 4 * i], 4); };
    const Layer layer{field(0), field(1), field(2), field(3), offset};
    if (layer.pictures > longest_layer || std::uint64_t{layer.first} + layer.pictures > pictures_ ||
        (!layers_.empty() && layer.first < layers_.back().first)) {
      return damaged("a layer is out of place");
    }
    layers_.push_back(layer);
    offset += layer.bytes;
  }
  return offset == index_offset ? Status() : damaged("its layers do not fill it");
}

bool PackedClip::has_arrived(std::uint32_t first, std::uint32_t last) const {
  bool all = true;
  FilePart run{.count = 0, .keep = false};  // of layers that follow each other in the file
  const auto ask = [&] { all &= run.count == 0 || files_->has_arrived(path_, run); };
  const std::uint32_t earliest = first - std::min(first, longest_layer - 1);
  for (auto layer = std::ranges::lower_bound(layers_, earliest, {}, &Layer::first);
       layer != layers_.end() && layer->first <= last; ++layer) {
    if (layer->first + layer->pictures <= first) continue;
    if (layer->offset != run.offset + run.count) {
      ask();
      run = {layer->offset, 0, false};
    }
    run.count += layer->bytes;
  }
  ask();
  return all;
}

Pieces PackedClip::begin_decoding(std::uint32_t picture, Image& into, Neighbour neighbour) const {
  const auto fault = [this, picture](std::string_view cause) {
    return damaged(cause, fmt::format("picture {}", picture));
  };
  const TileGrid grid(size_);
  const auto painting = std::make_shared<Painting>(size_, into);
  std::vector<Bytes>& layers = painting->layers;
  // Alpha would have changed its colours.
  const bool can_borrow = neighbour.image && neighbour.image->opaque;
  std::uint64_t tiles = 0;
  const std::uint32_t earliest = picture - std::min(picture, longest_layer - 1);
  for (auto layer = std::ranges::lower_bound(layers_, earliest, {}, &Layer::first);
       layer != layers_.end() && layer->first <= picture; ++layer) {
    if (!layer->lies_over(picture)) continue;
    if (layers.size() == most_layers_a_picture) return ended(fault("it has too many layers"));
    Bytes& bytes = layers.emplace_back(layer->bytes);
    if (Status read = files_->read(path_, layer->offset, bytes); !read) return ended(read);
    if (checksum_of(bytes) != layer->checksum) return ended(fault("a checksum does not match"));
    for (ByteView rest = bytes; !rest.empty();) {
      auto sheet = take_sheet(rest, grid);
      if (!sheet) return ended(fault(sheet.error().message));
      tiles += sheet->tiles.size();
      if (tiles > 2 * std::uint64_t{grid.count}) return ended(fault("it has too many tiles"));
      painting->parts.push_back(
          {std::move(*sheet), can_borrow && layer->lies_over(neighbour.picture)});
    }
  }
  if (const Status started = painting->start(neighbour.image); !started)
    return ended(fault(started.error().message));
  return [painting, fault]() -> std::optional<Status> {
    std::optional<Status> result = painting->go_on();
    if (result && !*result) return fault(result->error().message);
    return result;
  };
}

}  // namespace flipbook::core::packed
