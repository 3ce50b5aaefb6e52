#include "formats/pack/sheet.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include <libdeflate.h>

#include "formats/image/jpeg_bands.hpp"

namespace flipbook::core::packed {
namespace {

// Seven bits a byte, the lowest first. One that is cut short or too long is larger than any limit.
std::uint64_t take_number(ByteView& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 35 && !bytes.empty(); shift += 7) {
    const std::uint8_t byte = bytes.front();
    bytes = bytes.subspan(1);
    number |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return number;
  }
  return std::uint64_t{1} << 40;
}

Status decode_alpha(const Sheet& sheet, const TakeTile& take) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  Bytes samples(sheet.tiles.size() * tile_pixels);
  if (libdeflate_zlib_decompress(inflater.get(), sheet.data.data(), sheet.data.size(),
                                 samples.data(), samples.size(), nullptr) != LIBDEFLATE_SUCCESS) {
    return Error{.message = "its alpha does not inflate"};
  }
  for (std::size_t i = tile_side; i < samples.size(); ++i) samples[i] += samples[i - tile_side];
  for (std::size_t i = 0; i < sheet.tiles.size(); ++i)
    take(sheet.tiles[i], &samples[i * tile_pixels], tile_side);
  return {};
}

}  // namespace

Result<Sheet> take_sheet(ByteView& layer, const TileGrid& grid) {
  const auto malformed = [] { return Error{.message = "a sheet's header makes no sense"}; };
  const std::uint64_t coding = take_number(layer);
  const std::uint64_t count = take_number(layer);
  const std::uint64_t columns = take_number(layer);
  if (coding > static_cast<int>(Coding::cutout) || count > most_sheet_tiles || columns == 0 ||
      columns > count) {
    return malformed();
  }
  Sheet sheet{static_cast<Coding>(coding), static_cast<std::uint32_t>(columns)};
  sheet.tiles.reserve(count);
  for (std::uint64_t next = 0; sheet.tiles.size() < count;) {
    const std::uint64_t gap = take_number(layer);
    const std::uint64_t run = gap % 2 == 1 ? take_number(layer) + 2 : 1;
    next += gap / 2;
    if (next + run > grid.count || sheet.tiles.size() + run > count) return malformed();
    for (const std::uint64_t end = next + run; next < end; ++next)
      sheet.tiles.push_back(static_cast<std::uint32_t>(next));
  }
  if (holds_alpha(sheet.coding))
    std::ranges::stable_sort(sheet.tiles, {}, [&](auto tile) { return tile % grid.columns; });
  const std::uint64_t bytes = take_number(layer);
  if (bytes > layer.size()) return malformed();
  sheet.data = layer.first(bytes);
  layer = layer.subspan(bytes);
  return sheet;
}

Status decode_sheet(const Sheet& sheet, const TakeTile& take) {
  if (holds_alpha(sheet.coding)) return decode_alpha(sheet, take);

  auto tile = sheet.tiles.begin();
  const auto take_all = [&](const Image& image) {
    const auto [width, height] = image.size();
    for (int y = 0; y < height; y += tile_side) {
      for (int x = 0; x < width && tile != sheet.tiles.end(); x += tile_side)
        take(*tile++, image.row(y) + 4 * x, std::size_t{4} * width);
    }
  };
  if (sheet.coding == Coding::jpeg) return decode_jpeg_bands(sheet.data, sheet.size(), take_all);

  const auto outline = outline_image(sheet.data, "");
  if (!outline) return outline.error();
  if (outline->size != sheet.size()) return Error{.message = "a sheet is not of its stated size"};
  Image image;
  if (Status decoded = ImageReader().decode(sheet.data, "", image); !decoded) return decoded;
  take_all(image);
  return {};
}

}  // namespace flipbook::core::packed
