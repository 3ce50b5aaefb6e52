#include "importer/pack/pictures/sheet_writer.hpp"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>

#include <jpeglib.h>
#include <libdeflate.h>

#include "formats/write/png/png_writer.hpp"
#include "importer/pack/pictures/quantiser.hpp"

namespace flipbook::core::importer {
namespace {

using Codes = std::span<const PlacedCode>;

void append_number(std::size_t number, Bytes& to) {
  for (; number >= 0x80; number >>= 7) to.push_back(static_cast<std::uint8_t>(number | 0x80));
  to.push_back(static_cast<std::uint8_t>(number));
}

void append_places(Codes codes, Bytes& to) {
  for (std::size_t i = 0, next = 0; i < codes.size();) {
    std::size_t run = 1;
    while (i + run < codes.size() && codes[i + run].tile == codes[i].tile + run) ++run;
    append_number(2 * (codes[i].tile - next) + (run > 1 ? 1 : 0), to);
    if (run > 1) append_number(run - 2, to);
    next = codes[i].tile + run;
    i += run;
  }
}

void append_counted(ByteView data, Bytes& to) {
  append_number(data.size(), to);
  to.insert(to.end(), data.begin(), data.end());
}

class JpegWriter {
 public:
  JpegWriter() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = &escape_;
    errors_.error_exit = [](j_common_ptr jpeg) {
      std::longjmp(*static_cast<std::jmp_buf*>(jpeg->client_data), 1);
    };
  }
  JpegWriter(const JpegWriter&) = delete;
  JpegWriter& operator=(const JpegWriter&) = delete;
  ~JpegWriter() {
    jpeg_destroy_compress(&jpeg_);
    if (finished_) std::free(file_);  // until then, libjpeg may have freed it for a larger one
  }

  // The result lasts as long as the writer.
  ByteView write(Codes codes, std::size_t columns, Effort effort) {
    if (setjmp(escape_)) throw std::bad_alloc();  // nothing else can go wrong with our own input
    describe(codes.front().code->recipe, columns, (codes.size() + columns - 1) / columns);
    jpeg_.optimize_coding = effort == Effort::keep;
    std::array<jvirt_barray_ptr, 3> arrays{};
    for (int c = 0; c < 3; ++c) {
      const JDIMENSION side = blocks_a_side(c);
      arrays[c] = jpeg_.mem->request_virt_barray(common(), JPOOL_IMAGE, FALSE,
                                                 jpeg_.image_width / tile_side * side,
                                                 jpeg_.image_height / tile_side * side, side);
    }
    jpeg_write_coefficients(&jpeg_, arrays.data());
    for (std::size_t first = 0; first < codes.size(); first += columns)
      fill_row(arrays, static_cast<JDIMENSION>(first / columns), codes.subspan(first), columns);
    jpeg_finish_compress(&jpeg_);
    finished_ = true;
    return {file_, length_};
  }

 private:
  j_common_ptr common() { return reinterpret_cast<j_common_ptr>(&jpeg_); }
  JDIMENSION blocks_a_side(int component) const { return component > 0 && subsampled_ ? 1 : 2; }

  void describe(const Recipe& recipe, std::size_t columns, std::size_t rows) {
    subsampled_ = recipe.subsampled;
    jpeg_create_compress(&jpeg_);
    jpeg_mem_dest(&jpeg_, &file_, &length_);
    jpeg_.image_width = static_cast<JDIMENSION>(columns * tile_side);
    jpeg_.image_height = static_cast<JDIMENSION>(rows * tile_side);
    jpeg_.input_components = 3;
    jpeg_.in_color_space = JCS_YCbCr;
    jpeg_set_defaults(&jpeg_);
    jpeg_.write_JFIF_header = FALSE;
    jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = subsampled_ ? 2 : 1;
    for (const int table : {0, 1})
      jpeg_add_quant_table(&jpeg_, table, step_table(recipe, table == 1).data(), 100, TRUE);
    if (!subsampled_) jpeg_.comp_info[1].quant_tbl_no = jpeg_.comp_info[2].quant_tbl_no = 0;
  }

  void fill_row(std::span<jvirt_barray_ptr> arrays, JDIMENSION row, Codes codes,
                std::size_t columns) {
    for (std::size_t c = 0, first = 0; c < 3; ++c) {
      const JDIMENSION side = blocks_a_side(static_cast<int>(c));
      JBLOCKARRAY rows = jpeg_.mem->access_virt_barray(common(), arrays[c], row * side, side, TRUE);
      for (std::size_t x = 0; x < columns; ++x) {
        for (JDIMENSION i = 0; i < side * side; ++i) {
          std::ranges::copy(x < codes.size() ? codes[x].code->blocks[first + i] : Block{},
                            rows[i / side][x * side + i % side]);
        }
      }
      first += std::size_t{side} * side;
    }
  }

  jpeg_compress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  bool subsampled_ = false;
  unsigned char* file_ = nullptr;
  unsigned long length_ = 0;
  bool finished_ = false;
};

void append_png(Codes codes, std::size_t columns, Bytes& to) {
  Planes picture;
  const std::size_t rows = (codes.size() + columns - 1) / columns;
  picture.reset({static_cast<int>(columns) * tile_side, static_cast<int>(rows) * tile_side}, false);
  for (std::size_t i = 0; i < rows * columns; ++i) {
    const TileCode& code = *codes[std::min(i, codes.size() - 1)].code;
    for (int c = 0; c < 3; ++c) {
      for (int y = 0; y < tile_side; ++y) {
        std::copy_n(&code.planes[c][tile_side * y], tile_side,
                    picture.row(c, static_cast<int>(i / columns) * tile_side + y) +
                        i % columns * tile_side);
      }
    }
  }
  append_counted(PngWriter().encode(picture), to);
}

void append_alpha(Codes codes, const TileGrid& grid, Bytes& to) {
  std::vector<PlacedCode> downwards(codes.begin(), codes.end());
  std::ranges::stable_sort(downwards, {}, [&](auto& placed) { return placed.tile % grid.columns; });
  Bytes changes;
  changes.reserve(codes.size() * tile_pixels);
  for (const PlacedCode& placed : downwards)
    changes.insert(changes.end(), placed.code->planes[0].begin(), placed.code->planes[0].end());
  for (std::size_t i = changes.size() - 1; i >= tile_side; --i)
    changes[i] -= changes[i - tile_side];

  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> deflater(
      libdeflate_alloc_compressor(5), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  Bytes stream(libdeflate_zlib_compress_bound(deflater.get(), changes.size()));
  stream.resize(libdeflate_zlib_compress(deflater.get(), changes.data(), changes.size(),
                                         stream.data(), stream.size()));
  append_counted(stream, to);
}

std::size_t columns_for(Codes codes, const TileGrid& grid) {
  const Coding coding = codes.front().code->recipe.coding;
  if (packed::holds_alpha(coding)) return 1;
  // A PNG predicts each row from the one above, so tiles should mostly lie as in the picture.
  if (coding == Coding::png && codes.size() > std::min(grid.count, packed::most_sheet_tiles) / 4)
    return std::min<std::size_t>(grid.columns, codes.size());
  constexpr std::size_t widest = 32;  // a band of these is decoded within the fastest cache
  const std::size_t rows = (codes.size() + widest - 1) / widest;
  return (codes.size() + rows - 1) / rows;  // which leaves few empty
}

}  // namespace

void append_sheet(Codes codes, const TileGrid& grid, Effort effort, Bytes& layer) {
  const Coding coding = codes.front().code->recipe.coding;
  const std::size_t columns = columns_for(codes, grid);
  for (const std::size_t number : {static_cast<std::size_t>(coding), codes.size(), columns})
    append_number(number, layer);
  append_places(codes, layer);
  if (coding == Coding::jpeg)
    return append_counted(JpegWriter().write(codes, columns, effort), layer);
  coding == Coding::png ? append_png(codes, columns, layer) : append_alpha(codes, grid, layer);
}

}  // namespace flipbook::core::importer
