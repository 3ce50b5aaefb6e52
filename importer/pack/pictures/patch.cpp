#include "importer/pack/pictures/patch.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "importer/pack/pictures/quantiser.hpp"
#include "importer/pack/pictures/sheet_writer.hpp"

namespace flipbook::core::importer {
namespace {

std::shared_ptr<TileCode> exact_code(Coding coding, std::span<const TilePlane> planes) {
  return std::make_shared<TileCode>(TileCode{{coding}, {}, {planes.begin(), planes.end()}});
}

bool is_within(double squared_errors, const Tile& tile, double mean) {
  return squared_errors <= mean * 3 * tile.pixels;
}

}  // namespace

void Errors::operator+=(const Errors& other) {
  total += other.total;
  by_step += other.by_step;
  samples += other.samples;
  coded_tiles += other.coded_tiles;
  worst_tile = std::max(worst_tile, other.worst_tile);
}

Patch::Patch(const TileGrid& grid, std::uint32_t first_tile, std::uint32_t tiles,
             const Standard& standard)
    : grid_(grid), standard_(standard), places_(tiles) {
  for (Place& place : places_) place.colour.tile = place.alpha.tile = first_tile++;
}

const Tile& Patch::tile_of(const Place& place, std::size_t ahead) const {
  return pictures_[ahead].tiles[place.colour.tile];
}

void Patch::look(PicturesInSight pictures) {
  pictures_ = pictures;
  for (Place& place : places_) {
    const Tile& tile = tile_of(place);
    place.now = {};
    if (!place.colour.code || tile.pixels == 0) continue;
    if (!is_exact() && !looks_alike(place.source, tile, standard_.drift)) continue;
    const std::uint32_t error = squared_error(tile, place.shown);
    if (is_within(error, tile, is_exact() ? 0 : standard_.tile_error))
      place.now.error_if_kept = error;
  }
  // A few gaps in a PNG cost it more than they save.
  const auto can_keep = [](const Place& place) { return place.now.error_if_kept.has_value(); };
  if (is_exact() && 8 * std::ranges::count_if(places_, can_keep) < std::ssize(places_)) {
    for (Place& place : places_) place.now = {};
  }
}

void Patch::study(Place& place) const {
  const Tile& tile = tile_of(place);
  std::size_t alike = 1;  // pictures
  while (alike < pictures_.size() && looks_alike(tile, tile_of(place, alike), standard_.drift))
    ++alike;
  if (alike > 1) place.now.life = alike == pictures_.size() ? Life::still : Life::lasting;
  place.now.smooth = is_smooth(tile);
  place.now.subsampling_error = error_of_subsampling(tile);
}

// What lasts is stored once and seen often, so it is worth a finer step.
float Patch::step_for(const Prospect& tile, float step) const {
  if (is_exact()) return 0;
  if (tile.life == Life::still) return tile.smooth ? standard_.smooth_step : standard_.still_step;
  if (tile.smooth) return std::min(standard_.smooth_step, standard_.rung_below(step));
  return tile.life == Life::lasting ? standard_.rung_below(step) : step;
}

void Patch::order(Place& place, float step, Orders& orders) const {
  if (step < Standard::finest_step) return code_exactly(place);
  // An edge of saturated colour keeps all its hues, where that costs less than it mends.
  const bool subsampled =
      is_within(place.now.subsampling_error, tile_of(place), 0.07 * step * step);
  orders[{Coding::jpeg, step, subsampled}].push_back(&place);
}

void Patch::code_exactly(Place& place) const {
  place.decoded = tile_of(place).colours;
  place.now.code = exact_code(Coding::png, place.decoded);
  place.now.error = 0;
}

// Through the player's own decoder, so that what is measured is what will show.
Status Patch::code_and_measure(std::span<Place* const> places, const Recipe& recipe) {
  const Quantiser quantiser(recipe);
  std::vector<PlacedCode> codes;
  for (Place* place : places) {
    const Tile& tile = tile_of(*place);
    place->now.code = std::make_shared<TileCode>();
    // Text and flat art that have never been video are smaller as they are.
    if (quantiser.code(tile, *place->now.code) > exact_bits(tile)) {
      code_exactly(*place);
    } else {
      codes.push_back({place->colour.tile, place->now.code.get()});
    }
  }
  if (codes.empty()) return {};
  std::ranges::sort(codes, {}, &PlacedCode::tile);
  Bytes layer;
  append_sheet(codes, grid_, Effort::trial, layer);
  ByteView bytes = layer;
  const auto sheet = packed::take_sheet(bytes, grid_);
  if (!sheet) return sheet.error();
  return packed::decode_sheet(*sheet, [&](auto tile, const std::uint8_t* rgba, auto stride) {
    Place& place = places_[tile - places_.front().colour.tile];
    copy_colours(rgba, stride, place.decoded);
    place.now.error = squared_error(tile_of(place), place.decoded);
  });
}

// A tile within its share of the picture's error is kept at any step, and a still one is coded to
// be so. That is why a still region never changes, and why some step always meets the standard.
Result<Errors> Patch::try_step(float step) {
  const double most_kept = std::max(standard_.frame_error, 0.15 * step * step);
  const double most_still = 0.9 * standard_.frame_error;  // which leaves it room to drift
  Orders orders;
  for (Place& place : places_) {
    Prospect& now = place.now;
    now.keeps = now.error_if_kept && is_within(*now.error_if_kept, tile_of(place), most_kept);
    if (now.keeps || tile_of(place).pixels == 0) continue;
    if (!now.step && !is_exact()) study(place);
    const float wanted = step_for(now, step);
    if (std::exchange(now.step, wanted) != wanted) order(place, wanted, orders);
  }
  while (!orders.empty()) {
    const auto next = orders.extract(orders.begin());
    if (Status coded = code_and_measure(next.mapped(), next.key()); !coded) return coded.error();
    for (Place* place : next.mapped()) {
      const double most = place->now.life == Life::still ? most_still : standard_.tile_error;
      if (!is_within(place->now.error, tile_of(*place), most))
        order(*place, standard_.rung_below(next.key().step), orders);
    }
  }
  return errors();
}

Errors Patch::errors() const {
  Errors all;
  for (const Place& place : places_) {
    const Prospect& now = place.now;
    const std::uint64_t samples = std::uint64_t{3} * tile_of(place).pixels;
    if (samples == 0) continue;
    const std::uint32_t error = now.keeps ? *now.error_if_kept : now.error;
    const bool is_settled = now.keeps || now.life == Life::still;
    all += {error, is_settled ? 0 : error, samples, now.keeps ? 0U : 1U,
            error / static_cast<double>(samples)};
  }
  return all;
}

void Patch::replace(Stay& stay, std::shared_ptr<const TileCode> code, std::uint32_t picture) {
  stay.end = picture;
  if (stay.code && stay.first < stay.end) ended_.push_back(stay);
  if (code) held_bytes_ += code->bytes();
  stay.first = picture;
  stay.code = std::move(code);
}

void Patch::accept(std::uint32_t picture) {
  for (Place& place : places_) {
    const Tile& tile = tile_of(place);
    if (!place.now.keeps) {
      replace(place.colour, std::move(place.now.code), picture);
      place.source = tile;
      place.shown = place.decoded;
    }

    const Coding coding = tile.cutout ? Coding::cutout : Coding::alpha;
    const TileCode* alpha = place.alpha.code.get();
    if (tile.opaque || tile.pixels == 0) {
      replace(place.alpha, nullptr, picture);
    } else if (!alpha || alpha->recipe.coding != coding || alpha->planes[0] != tile.alpha) {
      replace(place.alpha, exact_code(coding, {&tile.alpha, 1}), picture);
    }
  }
}

void Patch::take_stays(std::uint32_t picture, std::vector<Stay>& into) {
  for (Place& place : places_) {
    for (Stay* stay : {&place.colour, &place.alpha}) replace(*stay, stay->code, picture);
  }
  std::ranges::move(std::exchange(ended_, {}), std::back_inserter(into));
  held_bytes_ = 0;
}

}  // namespace flipbook::core::importer
