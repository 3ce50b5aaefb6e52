// Frames that are decoded once and held, shared by every track and scene that shows them.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "player/clips/chore.hpp"
#include "player/clips/wish_list.hpp"

namespace flipbook::core {

class HeldFrame {
 public:
  HeldFrame(std::shared_ptr<const ClipReader> clip, std::size_t index, Ledger& ledger);

  const Frame* frame() const { return state_ == State::ready ? &frame_ : nullptr; }
  const Error* error() const { return state_ == State::failed ? &error_ : nullptr; }
  Size size() const { return clip_->size; }
  bool is_on_its_way() const {
    return state_ == State::empty && !clip_->has_arrived(index_, index_);
  }
  void wish(WishList& list) const {
    if (state_ == State::empty) list.add(*clip_, index_);
  }

  // False when another thread has decoded it, or is doing so. `earlier` is ready, or null, and
  // `done` keeps both alive.
  template <class Done>
  bool decode(FrameDecoder& decoder, const HeldFrame* earlier, const Done& done);

 private:
  enum class State { empty, decoding, ready, failed };

  const std::shared_ptr<const ClipReader> clip_;
  const std::size_t index_;
  Ledger& ledger_;
  const Charge promised_;
  Charge resident_;
  std::atomic<State> state_ = State::empty;
  Frame frame_;
  Error error_;
};

using HeldFrames = std::vector<std::shared_ptr<HeldFrame>>;

// Decodes a list of frames in order, on any number of threads.
class Preload final : public Chore {
 public:
  Preload(HeldFrames frames, bool stops_at_error)
      : frames_(std::move(frames)), stops_at_error_(stops_at_error) {}

  bool decode_one(FrameDecoder& decoder) override;
  void cancel() { next_ = SIZE_MAX / 2; }

  // These are for one thread.
  bool finished();  // every frame is ready or has failed, or a failure has stopped it
  const std::vector<Error>& errors() const { return errors_; }  // as of the last finished()
  double progress() const;
  void wish(WishList& list) const;  // for the frames that are next
  void let_go();  // of its frames, now rather than when the decoders have let go of it

 private:
  struct Turn {
    std::shared_ptr<HeldFrame> frame;
    std::shared_ptr<HeldFrame> earlier;  // the nearest that is ready
  };
  Turn take_next();

  std::mutex mutex_;  // for let_go() to change `frames_`
  HeldFrames frames_;
  const bool stops_at_error_;
  std::atomic<std::size_t> next_ = 0;
  std::size_t done_ = 0;
  std::vector<Error> errors_;
};

}  // namespace flipbook::core
