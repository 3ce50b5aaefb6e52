// The pixels of one scene or cutscene: each clip held whole or streamed, within the budget.
#pragma once

#include "player/clips/budget.hpp"
#include "player/clips/scheduler.hpp"
#include "player/timeline/draw_list.hpp"
#include "player/timeline/forecast.hpp"
#include "player/timeline/pacer.hpp"

namespace flipbook::core {

enum class FramePolicy {
  preload,    // unless a clip asks to stream, or the budget is short
  stream,     // every clip, starting at once, in streams that the scene's next version takes over
  on_demand,  // decode what is drawn, and nothing else
  none,       // only check that the pictures are there
};

// A stand-in or a portrait that a cutscene shows. Its clip repeats from that frame on.
struct Sighting {
  std::uint32_t sequence = 0;
  std::uint32_t frame = 0;
  Time in{};  // from now
};

// What is to be shown: a scene's tracks from a playhead on, or what a cutscene has in sight.
struct Outlook {
  Playhead playhead;
  std::vector<Sighting> sightings;
  ShutGates shut;  // none until the scene has started
};

// It is made while loading, and then belongs to the game's thread.
class SceneFrames {
 public:
  struct Terms {
    FramePolicy policy = FramePolicy::preload;
    std::uint64_t budget = 0;  // bytes, for all of the player's frames
    // A cutscene plays on without a picture that fails, and has few of its stills in sight at once.
    bool is_cutscene = false;
    bool is_remote = false;  // its pack is, so that it must `fetch_ahead` in each update
  };

  SceneFrames(Scheduler& scheduler, std::shared_ptr<const Timeline> timeline, Terms terms,
              Outlook start);
  void add(Sequence still);  // after the timeline's own; it is there once `loaded` says so again
  std::size_t size() const { return clips_.size(); }

  bool loaded();  // all that it takes to start is decoded, or there is an error
  const std::vector<Error>& load_errors() const { return preload_->errors(); }
  // Once an allocation has failed, gives back the largest clips and streams them instead. False
  // when there was no need, or no way.
  bool recover();
  double progress() const { return preload_->progress(); }
  void cancel();

  bool streams() const;
  // Points the streams at what is to be shown. `now` is the player's clock; `shifts` are a Pacer's.
  void aim(const Outlook& outlook, Time now, ClipLeads shifts = {});
  bool has_current_frames() const;  // as of the last aim

  void fetch_ahead();
  // Its streams have run dry, or have yet to gather enough to go on with. As of `fetch_ahead`.
  bool buffering() const { return buffering_; }

  // Valid until the next aim. A frame that is late gives the one before it, and is counted.
  const Frame* frame(const SpriteItem& sprite, std::uint64_t& late_frames);
  bool has_failed(std::uint32_t still) const;
  std::optional<Error> take_stream_error();

  // Keeps the closing picture's frames alone. Once is enough.
  void settle(const Playhead& end, Time now);
  void take_apart(Litter& litter);  // after `cancel`, to be freed piece by piece

 private:
  struct ClipFrames {
    const Sequence* sequence = nullptr;
    HeldFrames held;  // by picture; empty when it streams
    std::shared_ptr<Stream> stream;
    std::vector<std::size_t> viewers;  // that show it
    std::vector<StreamNeed> needs;
    std::optional<std::uint32_t> last_late;
  };

  std::uint64_t room() const;
  std::vector<ClipCost> fit(std::uint64_t available, bool counts_held) const;
  void provide(ClipFrames& clip, std::size_t buffers, const Scheduler::Streams& earlier = {});
  void start_preload(HeldFrames frames, bool urgent);
  HeldFrames all_held() const;
  void forecast_needs(std::size_t index, std::size_t most, ClipLeads shifts = {});
  void plan_streams(ClipLeads shifts = {});

  Scheduler& scheduler_;
  std::shared_ptr<const Timeline> timeline_;
  Terms terms_;
  std::deque<Sequence> added_;
  std::vector<ClipFrames> clips_;  // as timeline_->sequences, and then added_
  std::shared_ptr<Preload> preload_;
  bool settled_ = false;
  bool buffering_ = terms_.is_remote;

  Outlook outlook_;                  // of the last aim
  Time now_ = Time::min() / 2;       // likewise
  std::size_t most_ahead_ = 0;       // frames of each track
  std::vector<FrameNeed> forecast_;  // scratch
};

}  // namespace flipbook::core
