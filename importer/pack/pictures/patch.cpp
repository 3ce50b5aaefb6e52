#include "importer/pack/pictures/patch.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/pack/manifest.hpp"
#include "importer/pack/pictures/quantiser.hpp"
#include "importer/pack/pictures/sheet_writer.hpp"
#include "tune.hpp"

namespace flipbook::core::importer {
namespace {

constexpr float finest_step = 2;  // below it, a PNG is no larger

double error_at(double psnr) {
  return 255 * 255 / std::pow(10, psnr / 10);
}

// Tiles that last share a few steps, so that those of different pictures can share a sheet.
float rung_below(float step, float from) {
  constexpr float apart = 1.5;
  float rung = from * apart * apart * apart;
  while (rung >= step && rung >= finest_step) rung /= apart;
  return rung;
}

std::shared_ptr<TileCode> exact_code(Coding coding, std::span<const TilePlane> planes) {
  return std::make_shared<TileCode>(TileCode{{coding}, {}, {planes.begin(), planes.end()}});
}

}  // namespace

Standard::Standard(Quality quality)
    : exact(quality == Quality::exact),
      frame_error(exact ? 0 : error_at(least_psnr(quality) + 0.01)),
      tile_error(exact ? 0 : error_at(least_psnr(quality) - 40 + TUNE("FLOOR", 34))),
      drift(TUNE("DRIFT", 0.6) * frame_error),
      coarsest_step(static_cast<float>(TUNE("CAP", 7) * std::sqrt(frame_error))),
      still_step(static_cast<float>(TUNE("STILL", 3) * std::sqrt(frame_error))) {
  tile_error = std::min(tile_error, error_at(least_tile_psnr + 0.5));
}

void Errors::operator+=(const Errors& other) {
  total += other.total;
  by_step += other.by_step;
  samples += other.samples;
  worst_tile = std::max(worst_tile, other.worst_tile);
}

const Tile& Patch::tile_of(const Place& place, std::size_t ahead) const {
  return pictures_[ahead].tiles[first_tile_ + (&place - places_.data())];
}

void Patch::look(PicturesInSight pictures) {
  pictures_ = pictures;
  const bool exact = standard_.exact || pictures[0].is_palette_art;
  for (Place& place : places_) {
    const Tile& tile = tile_of(place);
    place.error_if_kept.reset();
    place.fresh_step = -1;
    place.subsampling_error = -1;
    place.lasts = SIZE_MAX;
    if (!place.colour.code || tile.pixels == 0) continue;
    if (!exact && !looks_alike(place.source, tile, standard_.drift)) continue;
    const std::uint32_t error = squared_error(tile, place.shown);
    if (error <= (exact ? 0 : standard_.tile_error * 3 * tile.pixels)) place.error_if_kept = error;
  }
}

// What lasts is stored once and seen often, so it is worth a finer step.
float Patch::step_for(const Place& place, float step) const {
  if (standard_.exact || pictures_[0].is_palette_art) return 0;
  if (place.lasts == pictures_ahead) return standard_.still_step;
  return place.lasts < TUNE("LASTS", 1)
             ? step
             : rung_below(step * TUNE("SHORT", 0.95), standard_.still_step);
}

Recipe Patch::recipe_for(Place& place, float step) const {
  if (step < finest_step) return {Coding::png};
  const Tile& tile = tile_of(place);
  if (place.subsampling_error < 0) place.subsampling_error = error_of_subsampling(tile);
  return {Coding::jpeg, step,
          place.subsampling_error <= TUNE("SUB", 0.05) * step * step * 3 * tile.pixels};
}

// Through the player's own decoder, so that what is measured is what will show.
Status Patch::code_and_measure(std::span<Place* const> places, const Recipe& recipe) {
  std::optional<Quantiser> quantiser;
  if (recipe.coding == Coding::jpeg) quantiser.emplace(recipe);
  std::vector<PlacedCode> lossy;
  for (Place* place : places) {
    const Tile& tile = tile_of(*place);
    if (!place->fresh.code) place->fresh.code = std::make_shared<TileCode>();
    // Text and flat art that were never video are smaller as they are.
    if (quantiser && quantiser->code(tile, *place->fresh.code) <
                         TUNE("NOVEL", 12) * count_novel_pixels(tile) + TUNE("NOVEL0", 100)) {
      lossy.push_back(
          {static_cast<std::uint32_t>(place - places_.data()), place->fresh.code.get()});
    } else {
      place->fresh = {exact_code(Coding::png, tile.colours), tile.colours};
    }
  }
  if (lossy.empty()) return {};
  Bytes layer;
  append_sheet(lossy, Effort::trial, layer);
  ByteView bytes = layer;
  const auto sheet = packed::take_sheet(bytes, grid_);
  if (!sheet) return sheet.error();
  return packed::decode_sheet(*sheet, [&](std::uint32_t i, const std::uint8_t* rgba, auto stride) {
    Coded& fresh = places_[i].fresh;
    copy_colours(rgba, stride, fresh.decoded);
    fresh.error = squared_error(tile_of(places_[i]), fresh.decoded);
  });
}

// A tile within its share of the picture's error is kept at any step, and a still one is coded to
// be so. That is why a still region never changes, and why some step always meets the standard.
Result<Errors> Patch::try_step(float step) {
  const double most_kept =
      std::max(standard_.frame_error, double{TUNE("KEEP", 0.15) * step * step});
  std::map<Recipe, std::vector<Place*>, std::greater<>> coarsest_first;
  std::vector<Place*> exact;
  const auto ask = [&](Place& place, float wanted) {
    const Recipe recipe = recipe_for(place, wanted);
    (recipe.coding == Coding::png ? exact : coarsest_first[recipe]).push_back(&place);
  };
  for (Place& place : places_) {
    const Tile& tile = tile_of(place);
    place.keeps = place.error_if_kept && *place.error_if_kept <= most_kept * 3 * tile.pixels;
    if (place.keeps || tile.pixels == 0) continue;
    if (place.lasts == SIZE_MAX) {
      place.lasts = 0;
      while (!standard_.exact && place.lasts + 1 < pictures_.size() &&
             looks_alike(tile, tile_of(place, place.lasts + 1), standard_.drift)) {
        ++place.lasts;
      }
      if (place.lasts > 0 && place.lasts + 1 == pictures_.size()) place.lasts = pictures_ahead;
    }
    const float wanted = step_for(place, step);
    if (std::exchange(place.fresh_step, wanted) != wanted) ask(place, wanted);
  }

  while (!coarsest_first.empty()) {
    auto group = coarsest_first.extract(coarsest_first.begin());
    std::ranges::sort(group.mapped());
    if (Status coded = code_and_measure(group.mapped(), group.key()); !coded) return coded.error();
    for (Place* place : group.mapped()) {
      const double most = place->lasts == pictures_ahead
                              ? TUNE("SHARE", 0.9) * standard_.frame_error
                              : standard_.tile_error;
      if (place->fresh.error > most * 3 * tile_of(*place).pixels)
        ask(*place, rung_below(0.9F * group.key().step, standard_.still_step));
    }
  }
  if (Status coded = code_and_measure(exact, {Coding::png}); !coded) return coded.error();

  Errors errors;
  for (const Place& place : places_) {
    const std::uint64_t samples = std::uint64_t{3} * tile_of(place).pixels;
    if (samples == 0) continue;
    const std::uint32_t error = place.keeps ? *place.error_if_kept : place.fresh.error;
    errors += {error, place.keeps || place.lasts == pictures_ahead ? 0 : error, samples,
               error / static_cast<double>(samples)};
  }
  return errors;
}

void Patch::replace(Stay& stay, std::shared_ptr<const TileCode> code, std::uint32_t picture) {
  stay.end = picture;
  if (stay.code && stay.first < stay.end) ended_.push_back(stay);
  if (code) held_bytes_ += code->bytes();
  stay.first = picture;
  stay.code = std::move(code);
}

void Patch::accept(std::uint32_t picture) {
  for (std::uint32_t index = first_tile_; Place& place : places_) {
    const Tile& tile = tile_of(place);
    place.colour.tile = place.alpha.tile = index++;
    if (tile.pixels == 0) {
      replace(place.colour, nullptr, picture);
    } else if (!place.keeps) {
      replace(place.colour, std::move(place.fresh.code), picture);
      place.source = tile;
      place.shown = place.fresh.decoded;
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
