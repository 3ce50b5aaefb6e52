#include "tools/editor/sketches.hpp"

#include <algorithm>
#include <cmath>

#include "player/audio/decoder.hpp"

namespace flipbook::core::editor {
namespace {

constexpr std::size_t thumbnails_kept = 2000;
constexpr std::size_t thumbnails_in_a_batch = 8;
constexpr std::int64_t frames_in_a_peak = 128;

Waveform trace_waveform(const FileSource& files, const std::string& path,
                        const importer::Observer& observer) {
  auto decoder = Decoder::open(files, path);
  if (!decoder) return {};
  Waveform wave{FrameRate{decoder->rate(), 1}.start_of(frames_in_a_peak)};
  std::vector<float> block(2 * 256 * frames_in_a_peak);
  for (std::int64_t at = 0; !observer.cancelled();) {
    const auto frames = decoder->read(at, block);
    if (!frames || *frames == 0) break;
    for (std::int64_t first = 0; first < *frames; first += frames_in_a_peak) {
      float peak = 0;
      for (const float sample :
           std::span(block).subspan(2 * first, 2 * std::min(frames_in_a_peak, *frames - first)))
        peak = std::max(peak, std::abs(sample));
      wave.peaks.push_back(static_cast<std::uint8_t>(std::min(peak, 1.0F) * 255));
    }
    at += *frames;
  }
  return wave;
}

}  // namespace

double Waveform::peak(Time from, Time to) const {
  if (peaks.empty()) return 0;
  const std::int64_t first = std::max<std::int64_t>(from / step, 0);
  const std::int64_t last = std::min(to / step, std::ssize(peaks) - 1);
  std::uint8_t highest = 0;
  // Zoomed far out, a sample of the peaks looks the same as all of them.
  for (std::int64_t i = first; i <= last; i += 1 + (last - first) / 32)
    highest = std::max(highest, peaks[i]);
  return highest / 255.0;
}

const Texture* Sketches::thumbnail(const Sequence& clip, std::size_t frame) {
  const std::size_t picture = clip.picture_of[frame];
  const auto found = thumbnails_.find(clip.reader->name(picture));
  if (found != thumbnails_.end()) return found->second ? &found->second : nullptr;
  wanted_images_[clip.reader->name(picture)] = {clip.reader, picture};
  ui::redraw_soon();
  return nullptr;
}

const Waveform* Sketches::waveform(const std::string& sound) {
  const auto found = waveforms_.find(sound);
  if (found != waveforms_.end()) return &found->second;
  wanted_sounds_.insert(sound);
  ui::redraw_soon();
  return nullptr;
}

void Sketches::make_thumbnails() {
  while (wanted_images_.size() > thumbnails_in_a_batch)
    wanted_images_.erase(--wanted_images_.end());
  const Size most{static_cast<int>(ui::px(160)), static_cast<int>(ui::px(48))};
  painter_.start([this, batch = wanted_images_, most](const importer::Observer&) -> Worker::Finish {
    const auto made = std::make_shared<std::map<std::string, Image>>();
    ImageReader reader;
    Image whole;
    for (const auto& [name, picture] : batch)
      (*made)[name] =
          picture.first->read(picture.second, reader, whole) ? shrunk(whole, most) : Image();
    return [this, made] {
      for (const auto& [path, image] : *made) {
        thumbnails_[path] = image.bytes().empty() ? Texture() : Texture(gl_, image);
        wanted_images_.erase(path);
      }
    };
  });
}

void Sketches::begin_frame() {
  painter_.poll();
  listener_.poll();
  if (stale_ && (painter_.busy() || listener_.busy())) return;  // they may have read the old files
  if (stale_ || thumbnails_.size() > thumbnails_kept) thumbnails_.clear();
  if (std::exchange(stale_, false)) waveforms_.clear();

  if (!painter_.busy() && !wanted_images_.empty()) make_thumbnails();
  if (!listener_.busy() && !wanted_sounds_.empty()) {
    listener_.start([this, path = *wanted_sounds_.begin()](
                        const importer::Observer& observer) -> Worker::Finish {
      return [this, path, wave = trace_waveform(files_, path, observer)] {
        waveforms_[path] = wave;
        wanted_sounds_.erase(path);
      };
    });
  }
  wanted_images_.clear();
  wanted_sounds_.clear();
}

}  // namespace flipbook::core::editor
