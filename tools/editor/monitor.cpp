#include "tools/editor/monitor.hpp"

#include <algorithm>
#include <cstring>

namespace flipbook::core::editor {
namespace {

constexpr Time look_ahead = std::chrono::milliseconds(600);
constexpr std::size_t most_frames_ahead = 24;  // of one track

}  // namespace

Stream& Monitor::stream_for(const Sequence& clip, std::size_t viewers, std::size_t clips) {
  // Each track needs a frame, and another to stand in while the next one is decoded.
  const std::size_t least = std::min(2 * viewers + 2, clip.files.size());
  ClipStream& known = streams_[clip.path];
  if (!known.stream || known.stream->buffers() < least || known.files != clip.files.size() ||
      known.size != clip.size) {
    const std::uint64_t window =
        std::min(stream_window_bytes, memory_budget_ / clips) / frame_bytes(clip.size);
    const std::size_t buffers =
        std::clamp<std::size_t>(std::min<std::uint64_t>(window, 256), least, clip.files.size());
    known = {std::make_shared<Stream>(clip.files, clip.size, buffers, pool_.ledger()),
             clip.files.size(), clip.size};
    pool_.add(known.stream, /*urgent=*/true);
  }
  return *known.stream;
}

void Monitor::aim(const Timeline& timeline, Playhead playhead) {
  const std::vector<Sequence>& clips = timeline.sequences;
  std::vector<std::vector<StreamNeed>> needs(clips.size());
  std::vector<std::size_t> viewers(clips.size());
  std::vector<FrameNeed> frames;
  for (const TimelineLayer& layer : timeline.layers) {
    const auto* sprite = std::get_if<SpriteLayer>(&layer.content);
    if (!sprite) continue;
    const std::uint32_t clip = sprite->clock.sequence;
    frames.clear();
    forecast(timeline, sprite->clock, playhead, most_frames_ahead, frames);
    for (const FrameNeed& need : frames) {
      if (need.in <= look_ahead)
        needs[clip].push_back({clips[clip].file_of[need.frame], need.in, layer.track});
    }
    ++viewers[clip];
  }
  std::erase_if(streams_, [&](const auto& known) {
    return std::ranges::count(clips, known.first, &Sequence::path) == 0;
  });
  ++plans_;
  for (std::size_t i = 0; i < clips.size(); ++i) {
    std::ranges::sort(needs[i], {}, &StreamNeed::in);
    Stream& stream = stream_for(clips[i], viewers[i], clips.size());
    if (stream.plan(needs[i], plans_)) pool_.wake();
    if (auto error = stream.take_error()) error_ = std::move(error);
  }
}

Stream::Shown Monitor::frame_of(const Timeline& timeline, const SpriteItem& sprite) const {
  const Sequence& clip = timeline.sequences[sprite.sequence];
  return streams_.at(clip.path).stream->show(clip.file_of[sprite.frame], sprite.track);
}

// A pixel for each square, stretched over the target.
void Monitor::paint_chequerboard(Size size) {
  const int side = static_cast<int>(ui::px(8));
  const Size squares{size.width / side + 1, size.height / side + 1};
  if (squares_.surface.size() != squares) {
    Image image(squares);
    for (int y = 0; y < squares.height; ++y) {
      for (int x = 0; x < squares.width; ++x)
        std::memcpy(image.row(y) + 4 * x, (x + y) % 2 == 0 ? &light_square : &dark_square, 4);
    }
    squares_ = Texture(gl_, image);
  }
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, squares_.surface.framebuffer());
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, texture_.surface.framebuffer());
  gl_.BlitFramebuffer(0, 0, squares.width, squares.height, 0, 0, squares.width * side,
                      squares.height * side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

const Texture& Monitor::picture(const std::shared_ptr<const Resolved>& resolved,
                                Transport& transport, Size size) {
  const Timeline& timeline = resolved->timeline;
  aim(timeline, transport.motion());
  transport.describe_picture(list_);
  Shown wanted{resolved, transport.motion().position, transport.rewinding(), size};
  for (const DrawItem& item : list_.items) {
    const auto* sprite = std::get_if<SpriteItem>(&item);
    if (!sprite) continue;
    const Stream::Shown shown = frame_of(timeline, *sprite);
    wanted.frames.push_back(shown.frame ? shown.frame->id : 0);
    if (shown.late) ui::redraw_soon(0.01);
  }
  if (wanted == shown_) return texture_;

  if (texture_.surface.size() != size) texture_ = Texture(gl_, size);
  if (timeline.background.a < 255) paint_chequerboard(size);
  const auto pixels = [&](const SpriteItem& sprite) { return frame_of(timeline, sprite).frame; };
  const Status drawn =
      renderer_->draw(composer_.compose(list_, *resolved->fonts, pixels, size),
                      {.framebuffer = texture_.surface.framebuffer(), .size = size});
  if (!drawn) error_ = drawn.error();
  gl_.BindFramebuffer(GL_FRAMEBUFFER, 0);
  shown_ = std::move(wanted);
  ui::context().new_pictures = true;
  return texture_;
}

}  // namespace flipbook::core::editor
