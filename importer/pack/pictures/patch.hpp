// Some hundred tiles of a clip, followed from picture to picture. For each, it keeps the code that
// is showing or makes a new one. Patches share nothing, so threads may work on several at once.
#pragma once

#include <deque>

#include "formats/project.hpp"
#include "importer/pack/pictures/layers.hpp"

namespace flipbook::core::importer {

inline constexpr std::size_t pictures_ahead = 4;        // a tile that lasts through these is still
using PicturesInSight = std::span<const TiledPicture>;  // the present one, and those ahead

// Errors are mean squared errors of a channel, and steps are those of Recipe.
struct Standard {
  explicit Standard(Quality quality);

  bool exact;
  double frame_error;
  double tile_error;
  double drift;  // how far a tile may change and keep its code
  float coarsest_step;
  float still_step;
};

// Squared errors, summed.
struct Errors {
  std::uint64_t total = 0;
  std::uint64_t by_step = 0;  // the part that a finer step would lessen
  std::uint64_t samples = 0;
  double worst_tile = 0;  // a mean

  void operator+=(const Errors& other);
};

class Patch {
 public:
  Patch(std::uint32_t first_tile, std::uint32_t tiles, const TileGrid& grid,
        const Standard& standard)
      : first_tile_(first_tile), grid_(grid), standard_(standard), places_(tiles) {}

  // For each picture: one look, any number of trials, and then one call to accept the last.
  void look(PicturesInSight pictures);
  Result<Errors> try_step(float step);
  void accept(std::uint32_t picture);

  // Hands over all that has shown so far. What still shows stays on from `picture`.
  void take_stays(std::uint32_t picture, std::vector<Stay>& into);
  std::size_t held_bytes() const { return held_bytes_; }

 private:
  struct Coded {
    std::shared_ptr<TileCode> code;
    TileColours decoded;
    std::uint32_t error = 0;  // against the present picture
  };

  struct Place {
    Stay colour, alpha;  // each without a code while there is none
    Tile source;         // of the colour's code
    TileColours shown;

    // Of the present picture:
    std::optional<std::uint32_t> error_if_kept;  // none when it has changed too much
    std::size_t lasts = 0;                       // for this many of those ahead
    double subsampling_error = -1;               // until it is needed
    bool keeps = false;
    Coded fresh;
    float fresh_step = -1;  // that it was asked for
  };

  const Tile& tile_of(const Place& place, std::size_t ahead = 0) const;
  float step_for(const Place& place, float step) const;
  Recipe recipe_for(Place& place, float step) const;
  Status code_and_measure(std::span<Place* const> places, const Recipe& recipe);
  void replace(Stay& stay, std::shared_ptr<const TileCode> code, std::uint32_t picture);

  std::uint32_t first_tile_;
  TileGrid grid_;
  Standard standard_;
  std::vector<Place> places_;
  PicturesInSight pictures_;
  std::vector<Stay> ended_;
  std::size_t held_bytes_ = 0;
};

}  // namespace flipbook::core::importer
