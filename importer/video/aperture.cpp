#include "importer/video/aperture.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string_view>

#include "formats/base/limits.hpp"
#include "player/platform/files.hpp"

namespace flipbook::core::importer {
namespace {

// The content of a box of an MP4 file, or of an element of a Matroska file.
struct Node {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

// Walks either kind of file. What is not there is an empty Node, and reads as 0.
class Tree {
 public:
  Tree(const fs::path& file, bool matroska) : file_(file, failure_), matroska_(matroska) {
    const std::uint64_t size = failure_ ? 0 : fs::file_size(file, failure_);
    if (!failure_) root_.end = size;
  }

  Node root() const { return root_; }

  Node find(Node parent, std::initializer_list<std::uint32_t> path) {
    for (const std::uint32_t wanted : path) parent = next(parent, wanted);
    return parent;
  }

  // The first child of that name, which is taken off `rest` with all that comes before it.
  Node next(Node& rest, std::uint32_t wanted) {
    while (rest.begin < rest.end) {
      const auto [name, child] = matroska_ ? element_at(rest) : box_at(rest);
      if (child.begin > child.end) break;
      rest.begin = child.end;
      if (name == wanted) return child;
    }
    return {};
  }

  std::uint64_t number(Node node, std::uint64_t offset, std::uint64_t bytes) {
    if (node.begin + offset + bytes > node.end || bytes > 8) return 0;
    std::array<std::uint8_t, 8> digits{};
    file_.read(node.begin + offset, std::span(digits).last(bytes));
    std::uint64_t value = 0;
    for (const std::uint8_t digit : digits) value = value << 8 | digit;
    return value;
  }

  // All of a Matroska element, as a number that sums of a few cannot overflow.
  int whole(Node parent, std::uint32_t name) {
    const Node node = find(parent, {name});
    return static_cast<int>(
        std::min<std::uint64_t>(number(node, 0, node.end - node.begin), 1 << 28));
  }

 private:
  std::pair<std::uint64_t, Node> box_at(Node rest) {
    const bool large = number(rest, 0, 4) == 1;
    const std::uint64_t stated = large ? number(rest, 8, 8) : number(rest, 0, 4);
    const std::uint64_t room = rest.end - rest.begin;
    return {number(rest, 4, 4),
            {rest.begin + (large ? 16 : 8),
             rest.begin + (stated == 0 ? room : std::min(stated, room))}};
  }

  // Its name and its length each start with as many zero bits as they have further bytes.
  std::pair<std::uint64_t, Node> element_at(Node rest) {
    const auto width_at = [&](int offset) {
      return 1 + std::countl_zero(static_cast<std::uint8_t>(number(rest, offset, 1) | 1));
    };
    const int name_bytes = width_at(0);
    const int length_bytes = width_at(name_bytes);
    const std::uint64_t length =
        number(rest, name_bytes, length_bytes) & ((std::uint64_t{1} << 7 * length_bytes) - 1);
    const std::uint64_t begin = rest.begin + name_bytes + length_bytes;
    return {number(rest, 0, name_bytes), {begin, std::min(begin + length, rest.end)}};
  }

  std::error_code failure_;
  InputFile file_;
  bool matroska_;
  Node root_;
};

constexpr std::uint32_t box(std::string_view name) {
  return name[0] << 24 | name[1] << 16 | name[2] << 8 | name[3];
}

Aperture read_clean_aperture(Tree& tree, Node track, Node header) {
  constexpr int entry_start = 16;  // past the count of entries, and the first one's own header
  constexpr int entry_fields = 78;
  const Node list = tree.find(track, {box("mdia"), box("minf"), box("stbl"), box("stsd")});
  const Node entry{list.begin + entry_start,
                   std::min(list.end, list.begin + 8 + tree.number(list, 8, 4))};
  const Node extensions{entry.begin + entry_fields, entry.end};
  const auto pair_at = [&](Node node, std::uint64_t offset, int step) {
    return Size{static_cast<int>(tree.number(node, offset, 2)),
                static_cast<int>(tree.number(node, offset + step, 2))};
  };
  Aperture aperture{.stored = pair_at(entry, 24, 2)};
  if (tree.find(extensions, {box("pasp")}).end == 0) {
    aperture.shape = pair_at(header, header.end - header.begin - 8, 4);
  }

  // Four fractions: the width, the height, and how far the centre lies across and down.
  const Node clap = tree.find(extensions, {box("clap")});
  const auto fraction = [&](int index) {
    const double value = static_cast<std::int32_t>(tree.number(clap, 8 * index, 4)) /
                         std::max(1.0, static_cast<double>(tree.number(clap, 8 * index + 4, 4)));
    return std::clamp<double>(value, -max_image_side, max_image_side);
  };
  const Size size{static_cast<int>(std::lround(fraction(0))),
                  static_cast<int>(std::lround(fraction(1)))};
  aperture.kept = {static_cast<int>((aperture.stored.width - size.width) / 2.0 + fraction(2)),
                   static_cast<int>((aperture.stored.height - size.height) / 2.0 + fraction(3)),
                   size};
  return aperture;
}

Aperture read_mp4_aperture(Tree& tree, int track_id) {
  Node movie = tree.find(tree.root(), {box("moov")});
  for (Node track; (track = tree.next(movie, box("trak"))).end != 0;) {
    const Node header = tree.find(track, {box("tkhd")});
    const bool long_dates = tree.number(header, 0, 1) == 1;
    if (tree.number(header, long_dates ? 20 : 12, 4) == static_cast<std::uint32_t>(track_id)) {
      return read_clean_aperture(tree, track, header);
    }
  }
  return {};
}

Aperture read_matroska_aperture(Tree& tree, std::ptrdiff_t earlier_videos) {
  constexpr std::uint32_t segment = 0x18538067, tracks = 0x1654AE6B, track_entry = 0xAE;
  constexpr std::uint32_t video = 0xE0, pixel_width = 0xB0, pixel_height = 0xBA;
  constexpr std::uint32_t crop_left = 0x54CC, crop_top = 0x54BB;
  constexpr std::uint32_t crop_right = 0x54DD, crop_bottom = 0x54AA;
  constexpr std::uint32_t display_width = 0x54B0, display_height = 0x54BA;
  Node rest = tree.find(tree.root(), {segment, tracks});
  for (Node track; (track = tree.next(rest, track_entry)).end != 0;) {
    const Node settings = tree.find(track, {video});
    if (settings.end == 0) continue;
    if (earlier_videos-- > 0) continue;
    const auto value = [&](std::uint32_t name) { return tree.whole(settings, name); };
    const Size stored{value(pixel_width), value(pixel_height)};
    const Size kept{stored.width - value(crop_left) - value(crop_right),
                    stored.height - value(crop_top) - value(crop_bottom)};
    return {stored,
            {value(crop_left), value(crop_top), kept},
            {value(display_width), value(display_height)}};
  }
  return {};
}

}  // namespace

Size Aperture::size_of(const AVFrame& frame) const {
  const Size whole{frame.width, frame.height};
  return whole == stored ? kept.size : whole;
}

void Aperture::crop(AVFrame& frame) const {
  if (size_of(frame) == Size{frame.width, frame.height}) return;
  // Where luma and chroma share a plane, a row can start only where their pattern does.
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const int shift = (format.flags & AV_PIX_FMT_FLAG_PLANAR) != 0 ? 0 : format.log2_chroma_w;
  frame.crop_left = kept.x >> shift << shift;
  frame.crop_top = kept.y;
  frame.crop_right = stored.width - kept.size.width - frame.crop_left;
  frame.crop_bottom = stored.height - kept.size.height - frame.crop_top;
  av_frame_apply_cropping(&frame, AV_FRAME_CROP_UNALIGNED);
}

// The shape is meant to be that of what is kept, but tools that add a crop leave the old one.
std::optional<AVRational> Aperture::pixel_aspect(AVRational own) const {
  if (shape.width <= 0 || shape.height <= 0) return std::nullopt;
  const auto across = [&](Size size) {
    return av_div_q({shape.width, shape.height}, {size.width, size.height});
  };
  if (own.num <= 0) own = {1, 1};
  const bool of_whole = std::abs(av_q2d(av_div_q(across(stored), own)) - 1) < 0.005;
  return of_whole ? own : across(kept.size);
}

std::optional<Aperture> read_aperture(const fs::path& file, const Demuxer& demuxer,
                                      const AVStream& stream) {
  const bool matroska = demuxer.format_name().starts_with("matroska");
  if (!matroska && !demuxer.format_name().starts_with("mov")) return std::nullopt;
  const auto is_video = [](const AVStream* other) {
    return other->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
  };
  Tree tree(file, matroska);
  const Aperture aperture =
      matroska ? read_matroska_aperture(
                     tree, std::ranges::count_if(demuxer.streams().first(stream.index), is_video))
               : read_mp4_aperture(tree, stream.id);
  const auto& [x, y, size] = aperture.kept;
  const bool inside = std::min(x, y) >= 0 && std::min(size.width, size.height) > 0 &&
                      x + size.width <= aperture.stored.width &&
                      y + size.height <= aperture.stored.height;
  return inside && size != aperture.stored ? std::optional(aperture) : std::nullopt;
}

}  // namespace flipbook::core::importer
