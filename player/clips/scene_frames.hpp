// The pixels of one scene: each clip held whole or streamed.
#pragma once

#include "player/clips/budget.hpp"
#include "player/clips/preload.hpp"
#include "player/clips/stream.hpp"
#include "player/timeline/draw_list.hpp"
#include "player/timeline/forecast.hpp"
#include "player/timeline/pacer.hpp"

namespace flipbook::core {

enum class FramePolicy {
  preload,    // unless a clip asks to stream, or the budget is short
  on_demand,  // decode what is drawn, and nothing else
  none,       // only check that the files are there
};

// It is made on the loading thread, and then belongs to the game's.
class SceneFrames {
 public:
  SceneFrames(std::shared_ptr<const Timeline> timeline, FramePolicy policy, std::uint64_t budget,
              Playhead start, DecodePool& pool, FrameIndex& index);
  // A script cannot forecast which frames it will show, so none can stream. It plays on without one
  // that fails.
  SceneFrames(std::shared_ptr<const Timeline> timeline, DecodePool& pool, FrameIndex& index);

  bool loaded();  // all that it takes to start is decoded, or there is an error
  const std::vector<Error>& load_errors() const { return preload_->errors(); }
  // Once an allocation has failed, gives back the largest clips and streams them instead. False
  // when there was no need, or no way.
  bool recover();
  double progress() const { return preload_->progress(); }
  void cancel();

  // Points the streams at what is to be shown from `playhead` on. `now` is the player's clock.
  void aim(Playhead playhead, Time now, ClipLeads leads = {});
  bool has_current_frames() const;  // as of the last aim

  // Valid until the next aim. A frame that is late gives the one before it, and is counted.
  const Frame* frame(const SpriteItem& sprite, std::uint64_t& late_frames);
  std::optional<Error> take_stream_error();

  // Keeps the closing picture's frames alone. Returns the rest, to be freed on another thread.
  std::shared_ptr<void> settle(Time position, Time now);

 private:
  struct ClipFrames {
    HeldFrames held;  // by file; empty when it streams
    std::shared_ptr<Stream> stream;
    std::vector<std::size_t> layers;  // that show it
    std::vector<StreamNeed> needs;
    std::optional<std::uint32_t> last_late;
  };

  struct Aim {
    Playhead playhead;
    Time now{};
    std::size_t most = SIZE_MAX;  // frames ahead
  };

  ClipCost cost_of(std::size_t clip) const;
  void start_stream(std::size_t clip, std::size_t buffers);
  void hold(std::size_t clip, FrameIndex& index);
  void start_preload();
  void forecast_needs(std::size_t index, Playhead playhead, std::size_t most, ClipLeads leads = {});
  void plan_streams(ClipLeads leads = {});

  std::shared_ptr<const Timeline> timeline_;
  FramePolicy policy_;
  DecodePool& pool_;
  std::vector<ClipFrames> clips_;  // as timeline_->sequences
  std::shared_ptr<Preload> preload_;
  Preload::OnError on_error_ = Preload::OnError::stop;
  std::optional<Aim> aim_;           // the last
  std::vector<FrameNeed> forecast_;  // scratch
};

}  // namespace flipbook::core
