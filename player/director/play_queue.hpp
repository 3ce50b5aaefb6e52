// What is to play, and its loads. One is loaded ahead, which bounds the memory of a long queue or
// script.
#pragma once

#include <deque>

#include "player/director/scene_load.hpp"
#include "player/timeline/event.hpp"

namespace flipbook::core {

// As much of an item as a snapshot keeps.
struct SavedItem {
  PlaybackId id = 0;
  Request request;
  bool announced = false;           // duck, unduck or lock has been settled
  bool skip_asked = false;          // while it was loading
  std::string fingerprint;          // only in a snapshot: of its file, once it has started
  std::vector<std::string> faults;  // that it has reported, which a restore does not repeat
  bool advance_asked = false;       // while it was loading
};

struct QueueItem : SavedItem {
  std::shared_ptr<SceneLoad> load;     // on its way, to start it or reload it; its run takes it
  std::vector<std::string> ancestors;  // the scenes that led here
  bool waited = false;                 // an update has found it still loading
  bool resuming = false;               // a snapshot has put it in play, and it is still decoding
};

class PlayQueue {
 public:
  explicit PlayQueue(SceneLoader& source) : loader(source) {}

  PlaybackId add(Request request, bool notes_ancestors);
  void pop();

  SceneLoad& load(QueueItem& item);  // begins it, unless it has begun
  bool load_second();                // false when there is none
  // Loads ahead for a token or a step that is still to come, in place of what it did expect.
  void expect(const std::optional<Request>& request);
  // Expects again what has just played, if it expects nothing else.
  void keep(const Request& request, std::shared_ptr<SceneLoad> load);
  void drop_loads();

  bool empty() const { return items.empty(); }
  QueueItem& front() { return items.front(); }
  PlaybackId current() const { return empty() ? 0 : items.front().id; }
  bool resuming() const { return !empty() && items.front().resuming; }
  QueueItem& innermost() { return inner ? *inner : items.front(); }
  const QueueItem& innermost() const { return inner ? *inner : items.front(); }

  SceneLoader& loader;
  std::deque<QueueItem> items;     // the front one is loading or playing
  std::optional<QueueItem> inner;  // the scene that a cutscene there is loading or playing
  PlaybackId last_id = 0;
  int starts_at_once = 0;  // with no time and no input between them

 private:
  std::shared_ptr<SceneLoad> load_of(const Request& request);

  Request expected_;
  std::shared_ptr<SceneLoad> expected_load_;
};

// What a token queues, if anything, and what a step plays.
std::optional<Request> request_of(const Command& command);
Request scene_request(const ScriptStep& step);

}  // namespace flipbook::core
