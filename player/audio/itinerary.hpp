// When a voice is heard, and from where in its sound. Positions are frames of the mix.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <span>
#include <vector>

#include "player/audio/samples.hpp"
#include "player/timeline/sound_command.hpp"

namespace flipbook::core {

struct SoundCourse;

inline constexpr Time readying_time = std::chrono::seconds(1);    // for a stream to open and seek
inline constexpr Time remembered_time = std::chrono::seconds(2);  // for a mix that jumps back

// A stretch in which the sound and its keyframes go steadily on.
struct Piece {
  std::int64_t begin = 0;
  std::int64_t origin = 0;      // where the sound starts, or would have
  std::int64_t last = never;    // where it would end by itself
  std::int64_t cut = never;     // where its scene has done with it
  std::int64_t release = 0;     // for which it fades from there, unless the next is joined to it
  bool joined = false;          // to the one before, with no fade
  bool scene_ends = false;      // at the cut
  Ramp entry;                   // where it starts partway
  Ramp eviction{never, never};  // where too many later ones ring

  Time keyed{};  // the time of its keyframes at the frame `keyed_frame`
  std::int64_t keyed_frame = 0;
  double keyed_step = 0;  // flicks a frame

  std::int64_t end() const { return std::min({last, cut + release, eviction.end}); }
  double gain_at(std::int64_t frame) const;
  Time keyed_at(std::int64_t frame) const;
};

// A plain sound is one piece. One with a score has any number, which are listed as the mix nears
// them and forgotten behind it.
class Itinerary {
 public:
  // `length` is of the sound as it is heard; none for endless.
  Itinerary(const StartVoice& command, std::optional<Time> length, int rate);

  bool follows_scene() const { return score_.timeline != nullptr; }
  std::span<const Piece> pieces() const { return pieces_; }  // by their begin
  std::int64_t begin() const { return begin_; }              // nothing is heard before
  std::int64_t end() const;                                  // or after; `never` while unknown

  void list_around(std::int64_t frame);
  // Moves the first to begin at `frame`, unless more than its own end depends on where it is.
  bool delay_to(std::int64_t frame);

  Time seam_after(std::int64_t laps) const;  // on the player's clock
  void set_laps(std::int64_t laps);
  void leave_scene(Time at);

 private:
  Piece piece_at(Time time, const SoundCourse& course) const;
  SoundCourse course_at_time(Time time) const;
  Time scene_end() const;
  void list_until(Time time);
  void add(Piece piece);
  void finish();
  void forget_from(Time time);

  int rate_;
  double speed_;
  Time lead_;  // how far in the sound itself starts
  std::optional<Time> length_;
  std::int64_t release_;
  bool rings_;  // past the end of a nested scene, for more than a quick fade
  std::int64_t begin_;
  std::vector<Piece> pieces_;

  Score score_;
  Time look_back_{};  // for what may still ring
  Time listed_from_{};
  Time listed_{};
  Time leaves_ = Time::max();  // from when it plays straight on
  int brief_steps_ = 0;        // in a row
  bool finished_ = true;
};

}  // namespace flipbook::core
