// A fixed set of buffers that holds the frames of one clip which are needed soonest.
//
// One thread plans and looks; others fill. The lock is never held while one decodes.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "formats/base/time.hpp"
#include "player/clips/chore.hpp"

namespace flipbook::core {

struct StreamNeed {
  std::uint32_t picture = 0;
  Time in{};               // from now
  std::size_t viewer = 0;  // tells apart the tracks that show this clip
};

class Stream final : public Chore {
 public:
  Stream(std::shared_ptr<const ClipReader> clip, std::size_t buffers, Ledger& ledger);

  std::size_t buffers() const { return cells_.size(); }
  bool serves(const ClipReader& clip, std::size_t buffers) const {
    return clip.size == clip_->size && clip.count == clip_->count && buffers == cells_.size();
  }

  // Gives buffers to the first of `needs`, which are in order of time. Returns
  // whether there is something new to decode. Frames handed out before are no longer valid.
  bool plan(std::span<const StreamNeed> needs, Time now);

  struct Shown {
    const Frame* frame = nullptr;  // the one asked for, else the viewer's latest, else null
    bool late = false;             // it is still to be decoded; not so when it failed
  };
  Shown show(std::uint32_t picture, std::size_t viewer) const;

  std::optional<Error> take_error();  // each picture's comes once

  // Gives up the buffers that the last plan did not use.
  void release_spare_buffers(Litter& litter);

  bool decode_one(FrameDecoder& decoder) override;

 private:
  enum class State { free, queued, decoding, ready, failed };

  struct Buffer {
    Frame frame;
    std::optional<std::uint32_t> holds;  // the picture that was last decoded into it
    Charge promised;
    Charge resident;
  };

  struct Cell {
    Buffer buffer;
    State state = State::free;
    std::uint32_t picture = 0;
    bool in_use = false;  // wanted by the last plan, or standing in for a late frame
    Time due = Time::max();
    std::size_t viewer = 0;
    Time was_due = Time::min();  // the latest time it was due; it picks a stand-in
    std::optional<std::size_t> was_viewer;
  };

  std::size_t cell_of(std::uint32_t picture) const;  // cells_.size() for none
  std::size_t stand_in(std::size_t viewer) const;    // likewise
  bool narrow();
  void take_result(Cell& cell, const Status& decoded);
  void keep_stand_ins(std::span<const StreamNeed> needs);

  const std::shared_ptr<const ClipReader> clip_;
  Ledger& ledger_;

  mutable std::mutex mutex_;
  std::vector<Cell> cells_;
  Time now_ = Time::min();            // of the last plan
  std::ptrdiff_t allowance_;          // how many of them there is memory for
  std::vector<StreamNeed> unplaced_;  // scratch of plan()
  std::vector<bool> reported_;        // by picture
  std::deque<Error> errors_;
};

}  // namespace flipbook::core
