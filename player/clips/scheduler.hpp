// Decides which of a player's frames are in memory, and which is decoded next. Each scene and
// cutscene books what it shows as a SceneFrames, and all of them share this.
#pragma once

#include <deque>
#include <map>

#include "player/clips/preload.hpp"
#include "player/clips/stream.hpp"
#include "player/platform/executor.hpp"

namespace flipbook::core {

// For any thread. The executor must be closed before this is destroyed.
class Scheduler {
 public:
  explicit Scheduler(Executor& executor) : executor_(executor) {}

  // A picture is held once, however many clips and scenes name it.
  std::shared_ptr<HeldFrame> find(const ClipReader& clip, std::size_t index);
  std::shared_ptr<HeldFrame> hold(const std::shared_ptr<const ClipReader>& clip, std::size_t index);
  void forget_released();
  // Later loads read this file, or all in this folder ("" for the whole project), afresh.
  void forget(const std::string& path);

  // Streams, by their clips' paths, that outlive their scene for its next version to take over.
  using Streams = std::map<std::string, std::shared_ptr<Stream>>;
  Streams exchange_streams(Streams kept);

  // A chore is served for as long as somebody else holds it. Urgent ones come first.
  void add(const std::shared_ptr<Chore>& chore, bool urgent);
  void wake();  // a chore has new work
  void discard(Litter litter);

  Ledger ledger;

 private:
  struct Worker {
    std::shared_ptr<Chore> unfinished;  // whose frame the decoder has paused in
    FrameDecoder decoder;
    std::vector<std::weak_ptr<Chore>> chores;  // scratch
    bool busy = false;
  };

  bool decode_next(Worker& worker);

  Executor& executor_;

  std::mutex index_mutex_;  // guards the next two
  std::map<std::string, std::weak_ptr<HeldFrame>> held_;
  Streams kept_;

  std::mutex mutex_;
  std::deque<Worker> workers_;
  std::vector<std::weak_ptr<Chore>> urgent_, ordinary_;
  std::uint64_t wakes_ = 0;
  std::size_t turn_ = 0;
};

}  // namespace flipbook::core
