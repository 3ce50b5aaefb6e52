#include "player/text/trace.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <utility>

namespace flipbook::core {
namespace {

constexpr double edge_tolerance = 0.15;  // of a pixel

using GridPoint = std::pair<int, int>;
using Crossing = std::pair<GridPoint, GridPoint>;  // from a pixel inside to its neighbour outside

// Closed paths in the bitmap's pixels, by marching squares: the edge crosses each square of four
// pixels that are not all on one side of it.
std::vector<std::vector<Vec2>> find_edges(const GlyphBitmap& bitmap) {
  int most_opaque = 0;
  for (std::size_t alpha = 3; alpha < bitmap.bytes.size(); alpha += 4)
    most_opaque = std::max<int>(most_opaque, bitmap.bytes[alpha]);
  const auto depth = [&](GridPoint pixel) {
    const auto [x, y] = pixel;
    const bool within = x >= 0 && y >= 0 && x < bitmap.size.width && y < bitmap.size.height;
    return (within ? bitmap.rgba(x, y)[3] : 0) - most_opaque / 2.0;
  };

  std::map<Crossing, Crossing> next;
  for (int y = -1; y < bitmap.size.height; ++y) {
    for (int x = -1; x < bitmap.size.width; ++x) {
      const std::array<GridPoint, 4> square{{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}}};
      const auto inside = [&](int corner) { return depth(square[corner % 4]) > 0; };
      for (int from = 0; from < 4; ++from) {
        if (!inside(from) || inside(from + 1)) continue;
        int to = from + 2;
        while (!inside(to)) ++to;
        next[{square[from], square[(from + 1) % 4]}] = {square[to % 4], square[(to - 1) % 4]};
      }
    }
  }

  std::vector<std::vector<Vec2>> edges;
  while (!next.empty()) {
    std::vector<Vec2>& edge = edges.emplace_back();
    for (auto step = next.extract(next.begin()); step; step = next.extract(step.mapped())) {
      const auto [in, out] = step.key();
      const double share = depth(in) / (depth(in) - depth(out));
      edge.push_back({in.first + 0.5 + share * (out.first - in.first),
                      in.second + 0.5 + share * (out.second - in.second)});
    }
  }
  return edges;
}

bool is_straight(std::span<const Vec2> path) {
  const Vec2 chord = path.back() - path.front();
  const double most = edge_tolerance * std::hypot(chord.x, chord.y);
  return std::ranges::all_of(
      path, [&](Vec2 point) { return std::abs(cross_product(chord, point - path[0])) <= most; });
}

}  // namespace

Outline trace_edge(const GlyphBitmap& bitmap) {
  Outline outline;
  for (const std::vector<Vec2>& edge : find_edges(bitmap)) {
    auto& contour = outline.emplace_back();
    // The pixels' own zigzag is left out: it would make an outline rough.
    for (std::size_t from = 0, to = 1; from < edge.size(); from = to++) {
      while (to + 1 < edge.size() && is_straight(std::span(edge).subspan(from, to - from + 2)))
        ++to;
      const Vec2 em = bitmap.corner + edge[from] * (1 / bitmap.pixels_per_em);
      contour.push_back(OutlineCurve::line_to({em.x - bitmap.slant * em.y, em.y}));
    }
  }
  return outline;
}

}  // namespace flipbook::core
