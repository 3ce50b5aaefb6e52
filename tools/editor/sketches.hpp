// Thumbnails and waveforms, made in the background as panels ask for them.
#pragma once

#include <set>

#include "player/clips/clip_reader.hpp"
#include "tools/editor/ui/texture.hpp"
#include "tools/editor/ui/worker.hpp"

namespace flipbook::core::editor {

struct Waveform {
  Time step{};                      // that each peak covers
  std::vector<std::uint8_t> peaks;  // 255 is full scale

  double peak(Time from, Time to) const;  // 0 to 1
};

class Sketches {
 public:
  Sketches(Gl& gl, const FileSource& files) : gl_(gl), files_(files) {}

  // Each is null until it is ready, and valid to the end of the frame.
  const Texture* thumbnail(const Sequence& clip, std::size_t frame);
  const Waveform* waveform(const std::string& sound);

  void begin_frame();
  void forget() { stale_ = true; }

 private:
  void make_thumbnails();

  Gl& gl_;
  const FileSource& files_;
  std::map<std::string, Texture> thumbnails_;  // an empty one for a file that cannot be read
  std::map<std::string, Waveform> waveforms_;
  // In the last frame. Pictures and their thumbnails go by their names.
  std::map<std::string, std::pair<std::shared_ptr<const ClipReader>, std::size_t>> wanted_images_;
  std::set<std::string> wanted_sounds_;
  bool stale_ = false;
  Worker painter_, listener_;
};

}  // namespace flipbook::core::editor
