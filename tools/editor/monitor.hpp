// The scene's picture, drawn by the player's own composer and renderer into a texture.
#pragma once

#include "player/clips/stream.hpp"
#include "player/picture/composer.hpp"
#include "tools/editor/transport.hpp"
#include "tools/editor/ui/texture.hpp"

namespace flipbook::core::editor {

// Every clip streams, and its stream outlives edits, so a scene opens at once and never reloads.
class Monitor {
 public:
  Monitor(Gl& gl, std::unique_ptr<GlRenderer> renderer, const FileSource& files,
          std::uint64_t memory_budget)
      : gl_(gl), renderer_(std::move(renderer)), memory_budget_(memory_budget), pool_(files, 0) {}

  // Its first row is the bottom one. It is drawn again only when something has changed.
  const Texture& picture(const std::shared_ptr<const Resolved>& resolved, Transport& transport,
                         Size size);
  const DrawList& draw_list() const { return list_; }  // of the last picture

  std::optional<Error> take_error() { return std::exchange(error_, {}); }
  void forget() { streams_.clear(); }

 private:
  struct Shown {
    std::shared_ptr<const Resolved> resolved;
    Time position{};
    bool rewinding = false;
    Size size;
    std::vector<std::uint64_t> frames;

    bool operator==(const Shown&) const = default;
  };
  struct ClipStream {
    std::shared_ptr<Stream> stream;
    std::size_t files = 0;
    Size size;
  };

  void aim(const Timeline& timeline, Playhead playhead);
  Stream& stream_for(const Sequence& clip, std::size_t viewers, std::size_t clips);
  Stream::Shown frame_of(const Timeline& timeline, const SpriteItem& sprite) const;
  void paint_chequerboard(Size size);

  Gl& gl_;
  std::unique_ptr<GlRenderer> renderer_;
  std::uint64_t memory_budget_;
  DecodePool pool_;
  std::map<std::string, ClipStream> streams_;  // by the clip's path
  Time plans_{};                               // a clock for the streams, which only counts
  DrawList list_;
  Composer composer_;
  Texture texture_, squares_;
  Shown shown_;
  std::optional<Error> error_;
};

}  // namespace flipbook::core::editor
