// A fixed set of buffers that holds the frames of one clip which are needed soonest.
//
// One thread plans and looks; the pool's threads fill. The lock is never held while a file is read.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/base/time.hpp"
#include "player/clips/decode_pool.hpp"

namespace flipbook::core {

struct StreamNeed {
  std::uint32_t file = 0;
  Time in{};               // from now
  std::size_t viewer = 0;  // tells apart the tracks that show this clip
};

class Stream final : public Chore {
 public:
  Stream(std::vector<std::string> files, Size size, std::size_t buffers, Ledger& ledger);

  std::size_t buffers() const { return buffers_; }

  // Gives buffers to the first of `needs`, which are in order of time. `now` never falls. Returns
  // whether there is something new to decode. Frames handed out before are no longer valid.
  bool plan(std::span<const StreamNeed> needs, Time now);

  struct Shown {
    const Frame* frame = nullptr;  // the one asked for, else the viewer's latest, else null
    bool late = false;             // it is still to be decoded; not so when it failed
  };
  Shown show(std::uint32_t file, std::size_t viewer) const;

  std::optional<Error> take_error();  // each file's comes once

  // Gives up the buffers that the last plan did not use, for the caller to free where it likes.
  std::shared_ptr<void> release_spare_buffers();

  bool decode_one(FrameDecoder& decoder) override;

 private:
  enum class State { free, queued, decoding, ready, failed };

  struct Buffer {
    Frame frame;
    Charge promised;
    Charge resident;
  };

  struct Cell {
    Buffer buffer;
    State state = State::free;
    std::uint32_t file = 0;
    bool in_use = false;  // wanted by the last plan, or standing in for a late frame
    Time due = Time::max();
    std::size_t viewer = 0;
    Time was_due = Time::min();  // the latest time it was due; it picks a stand-in
    std::optional<std::size_t> was_viewer;
  };

  std::size_t cell_of(std::uint32_t file) const;   // cells_.size() for none
  std::size_t stand_in(std::size_t viewer) const;  // likewise
  bool narrow();
  void keep_stand_ins(std::span<const StreamNeed> needs);

  const std::vector<std::string> files_;
  const Size size_;
  const std::size_t buffers_;
  Ledger& ledger_;

  mutable std::mutex mutex_;
  std::vector<Cell> cells_;
  std::ptrdiff_t allowance_;          // how many of them there is memory for
  std::vector<StreamNeed> unplaced_;  // scratch of plan()
  std::vector<bool> reported_;        // by file
  std::deque<Error> errors_;
};

}  // namespace flipbook::core
