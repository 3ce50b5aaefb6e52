#include "formats/pack/packed_clip.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/core.h>
#include <libdeflate.h>

#include "formats/base/limits.hpp"
#include "formats/image/bytes.hpp"

namespace flipbook::core::packed {
namespace {

constexpr std::size_t header_bytes = 24, entry_bytes = 16, trailer_bytes = 8;
constexpr std::uint64_t most_layers_a_picture = 256;
constexpr std::uint64_t usual_index_bytes = 8 * kibibyte;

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

// Copying the whole neighbour takes about as long as decoding a fifth of it.
void borrow(Neighbour neighbour, const TileGrid& grid, std::vector<Part>& parts, Image& into) {
  std::size_t shared = 0;
  for (const Part& part : parts) shared += part.is_there ? part.sheet.tiles.size() : 0;
  if (5 * shared > grid.count) {
    std::ranges::copy(neighbour.image->bytes(), into.bytes().begin());
  } else {
    for (Part& part : parts) part.is_there = false;
  }
}

// Colour first. A tile that has none is transparent, and one that has no alpha is opaque.
Status paint(const std::vector<Part>& parts, const TileGrid& grid, Image& into) {
  into.opaque = true;
  for (const bool alpha : {false, true}) {
    std::vector<bool> painted(grid.count);
    for (const auto& [sheet, is_there] : parts) {
      if (holds_alpha(sheet.coding) != alpha) continue;
      for (const std::uint32_t tile : sheet.tiles) {
        if (painted[tile]) return Error{.message = "two sheets hold one tile"};
        painted[tile] = true;
      }
      if (is_there) continue;
      into.opaque &= !alpha;
      Status done = decode_sheet(sheet, [&](auto tile, const std::uint8_t* from, auto stride) {
        if (!alpha) return paint_colour(from, stride, grid.area_of(tile), into);
        paint_alpha(from, sheet.coding == Coding::cutout, grid.area_of(tile), into);
      });
      if (!done) return done;
    }
    static constexpr std::array<std::uint8_t, 4 * tile_side> clear{};
    for (std::uint32_t tile = 0; tile < grid.count && !alpha; ++tile) {
      if (!painted[tile]) paint_colour(clear.data(), 0, grid.area_of(tile), into);
      into.opaque &= painted[tile];
    }
  }
  return {};
}

}  // namespace

std::uint32_t checksum_of(ByteView bytes, std::uint32_t so_far) {
  return bytes.empty() ? so_far : libdeflate_crc32(so_far, bytes.data(), bytes.size());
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

Status PackedClip::decode(std::uint32_t picture, Image& into, Neighbour neighbour) const {
  const auto fault = [&](std::string_view cause) {
    return damaged(cause, fmt::format("picture {}", picture));
  };
  const TileGrid grid(size_);
  std::vector<Bytes> layers;  // which the sheets point into
  std::vector<Part> parts;
  // Alpha would have changed its colours.
  const bool can_borrow = neighbour.image && neighbour.image->opaque;
  std::uint64_t tiles = 0;
  const std::uint32_t earliest = picture - std::min(picture, longest_layer - 1);
  for (auto layer = std::ranges::lower_bound(layers_, earliest, {}, &Layer::first);
       layer != layers_.end() && layer->first <= picture; ++layer) {
    if (!layer->lies_over(picture)) continue;
    if (layers.size() == most_layers_a_picture) return fault("it has too many layers");
    Bytes& bytes = layers.emplace_back(layer->bytes);
    if (Status read = files_->read(path_, layer->offset, bytes); !read) return read;
    if (checksum_of(bytes) != layer->checksum) return fault("a checksum does not match");
    for (ByteView rest = bytes; !rest.empty();) {
      auto sheet = take_sheet(rest, grid);
      if (!sheet) return fault(sheet.error().message);
      tiles += sheet->tiles.size();
      if (tiles > 2 * std::uint64_t{grid.count}) return fault("it has too many tiles");
      parts.push_back({std::move(*sheet), can_borrow && layer->lies_over(neighbour.picture)});
    }
  }
  into.resize(size_);
  if (neighbour.image != &into) borrow(neighbour, grid, parts, into);
  const Status painted = paint(parts, grid, into);
  return painted ? painted : fault(painted.error().message);
}

}  // namespace flipbook::core::packed
