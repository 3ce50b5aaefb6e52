// Some hundred tiles of a clip, followed from picture to picture. For each, it keeps the code that
// is showing or makes a new one. Patches share nothing, so threads may work on several at once.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "importer/pack/pictures/layers.hpp"
#include "importer/pack/pictures/standard.hpp"

namespace flipbook::core::importer {

inline constexpr std::size_t pictures_ahead = 4;        // a tile that lasts through these is still
using PicturesInSight = std::span<const TiledPicture>;  // the present one, and those ahead

// Squared errors, summed.
struct Errors {
  std::uint64_t total = 0;
  std::uint64_t by_step = 0;  // the part that a finer step would lessen
  std::uint64_t samples = 0;
  std::uint32_t coded_tiles = 0;  // the others are kept
  double worst_tile = 0;          // a mean

  void operator+=(const Errors& other);
};

class Patch {
 public:
  Patch(const TileGrid& grid, std::uint32_t first_tile, std::uint32_t tiles,
        const Standard& standard);

  // For each picture: one look, any number of trials, and then one call to accept the last.
  void look(PicturesInSight pictures);
  Result<Errors> try_step(float step);
  void accept(std::uint32_t picture);

  // Hands over all that showed before `picture`. What still shows stays on from there.
  void take_stays(std::uint32_t picture, std::vector<Stay>& into);
  std::size_t held_bytes() const { return held_bytes_; }  // of the codes made since then

 private:
  enum class Life { fleeting, lasting, still };

  // What is known of a tile of the present picture.
  struct Prospect {
    std::optional<std::uint32_t> error_if_kept;  // none when it has changed too much
    bool keeps = false;

    std::optional<float> step;  // that was asked for; the rest is unset until one is
    Life life = Life::fleeting;
    bool smooth = false;
    double subsampling_error = 0;
    std::shared_ptr<TileCode> code;
    std::uint32_t error = 0;
  };

  struct Place {
    Stay colour, alpha;  // each without a code while there is none
    Tile source;         // of the colour's code
    TileColours shown;
    Prospect now;
    TileColours decoded;  // from `now.code`
  };

  using Orders = std::map<Recipe, std::vector<Place*>, std::greater<>>;  // coarsest first

  bool is_exact() const { return standard_.exact || pictures_[0].is_palette_art; }
  const Tile& tile_of(const Place& place, std::size_t ahead = 0) const;
  void study(Place& place) const;
  float step_for(const Prospect& tile, float step) const;
  void order(Place& place, float step, Orders& orders) const;
  void code_exactly(Place& place) const;
  Status code_and_measure(std::span<Place* const> places, const Recipe& recipe);
  Errors errors() const;
  void replace(Stay& stay, std::shared_ptr<const TileCode> code, std::uint32_t picture);

  TileGrid grid_;
  Standard standard_;
  std::vector<Place> places_;
  PicturesInSight pictures_;
  std::vector<Stay> ended_;
  std::size_t held_bytes_ = 0;
};

}  // namespace flipbook::core::importer
