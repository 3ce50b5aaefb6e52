// Frames that are decoded once and held, shared by every track and scene that names their file.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "player/clips/decode_pool.hpp"

namespace flipbook::core {

class HeldFrame {
 public:
  HeldFrame(std::string path, Size size, Ledger& ledger);

  const Frame* frame() const { return state_ == State::ready ? &frame_ : nullptr; }
  const Error* error() const { return state_ == State::failed ? &error_ : nullptr; }
  Size size() const { return size_; }

  // False when another thread has decoded it, or is doing so.
  bool decode(FrameDecoder& decoder);

 private:
  enum class State { empty, decoding, ready, failed };

  const std::string path_;
  const Size size_;
  Ledger& ledger_;
  const Charge promised_;
  Charge resident_;
  std::atomic<State> state_ = State::empty;
  Frame frame_;
  Error error_;
};

using HeldFrames = std::vector<std::shared_ptr<HeldFrame>>;

// Finds the frames that are still held by somebody. For one thread only.
class FrameIndex {
 public:
  explicit FrameIndex(Ledger& ledger) : ledger_(ledger) {}

  std::shared_ptr<HeldFrame> find(const std::string& path, Size size) const;
  std::shared_ptr<HeldFrame> find_or_add(const std::string& path, Size size);

  // Later loads read this file, or all in this folder ("" for the whole project), afresh.
  void forget(const std::string& path);
  void drop_released();

 private:
  Ledger& ledger_;
  std::map<std::string, std::weak_ptr<HeldFrame>> frames_;
};

// Decodes a list of frames in order, on all of the pool's threads.
class Preload final : public Chore {
 public:
  enum class OnError { stop, go_on };

  explicit Preload(HeldFrames frames, OnError on_error = OnError::stop)
      : frames_(std::move(frames)), on_error_(on_error) {}

  bool decode_one(FrameDecoder& decoder) override;
  void cancel() { next_ = SIZE_MAX / 2; }

  // These are for one thread.
  bool finished();  // every frame is ready or has failed, or a failure has stopped it
  const std::vector<Error>& errors() const { return errors_; }  // as of the last finished()
  double progress() const;
  void let_go();  // of its frames, now rather than when the pool's threads have let go of it

 private:
  std::shared_ptr<HeldFrame> take_next();

  std::mutex mutex_;  // for let_go() to change `frames_`
  HeldFrames frames_;
  const OnError on_error_;
  std::atomic<std::size_t> next_ = 0;
  std::size_t done_ = 0;
  std::vector<Error> errors_;
};

}  // namespace flipbook::core
