// What the scheduler hands to the executor.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "formats/base/edition.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/clips/frame.hpp"
#include "player/clips/ledger.hpp"

namespace flipbook::core {

// One for each frame that may be decoding at once.
class FrameDecoder {
 public:
  // Gives `done` the result, in this call or in a later `go_on`. It must keep the others alive.
  template <class Done>
  void decode(const ClipReader& clip, std::size_t index, Frame& into, Neighbour neighbour,
              const Done& done) {
    into.id = next_id++;
    try {
      if (may_pause) {
        done_ = done;
        work_ = clip.begin_reading(index, scratch_, into.image, neighbour);
      }
    } catch (const std::bad_alloc&) {
      done_ = nullptr;  // and `read` makes an error of it
    }
    is_paused() ? go_on() : done(clip.read(index, scratch_, into.image, neighbour));
  }

  bool is_paused() const { return work_ != nullptr; }
  void go_on() {
    const auto end = std::chrono::steady_clock::now() + time_to_pause;
    std::optional<Status> result = work_();
    while (!result && std::chrono::steady_clock::now() < end) result = work_();
    if (!result) return;
    work_ = nullptr;
    std::exchange(done_, nullptr)(*result);
  }

  std::uint64_t next_id = 0;
  bool may_pause = false;  // where it is the game's own thread that decodes

 private:
  // Time for a frame of 1080p, so that a stream gets a whole one in each update. The npm package
  // needs no such time, since it updates between frames too.
  static constexpr std::chrono::milliseconds time_to_pause{plays_only_packs ? 3 : 12};

  ImageReader scratch_;
  std::function<void(const Status&)> done_;
  Pieces work_;
};

class Chore {
 public:
  virtual ~Chore() = default;
  // Gives `decoder` a frame, or returns false when none is wanted now. Called from several threads.
  virtual bool decode_one(FrameDecoder& decoder) = 0;
};

// Memory that is no longer wanted. Gigabytes take longer than a frame to free, so it goes in the
// background, last item first.
using Litter = std::vector<std::shared_ptr<const void>>;

}  // namespace flipbook::core
