#include "importer/video/video.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "importer/video/presentation.hpp"
#include "importer/video/sound.hpp"
#include "importer/video/sound_choice.hpp"
#include "importer/video/streams.hpp"
#include "importer/video/subtitles.hpp"
#include "player/platform/executor.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

constexpr int most_decoder_threads = 16;

bool is_animated_image(const AVStream& stream) {
  return stream.codecpar->codec_id == AV_CODEC_ID_GIF ||
         stream.codecpar->codec_id == AV_CODEC_ID_APNG;
}

Status check_size(Size size) {
  if (size.width <= max_image_side && size.height <= max_image_side) return {};
  return limit_error(fmt::format("its pictures are {}x{}, over the limit of {} pixels a side",
                                 size.width, size.height, max_image_side));
}

class Video final : public Footage {
 public:
  Video(fs::path file, const VideoOptions& options, const Observer& observer)
      : file_(std::move(file)), options_(options), observer_(observer) {}

  Status open(int threads);
  Status fetch(std::size_t picture, PictureWindow& window);

  std::unique_ptr<Renderer> make_renderer(const Framing& framing) override {
    return presentation_->make_renderer(std::bind_front(&Video::fetch, this), framing);
  }

  void report_damage(const Observer& observer) const override {
    for (const std::string& loss : sound_losses_) warn(observer, loss);
    report_lost_pictures(observer);
    const auto first = std::ranges::find(damaged_, true);
    if (first == damaged_.end()) return;
    warn(observer, fmt::format("damage spoils {}, the first at {}",
                               format_count(std::ranges::count(damaged_, true), "picture"),
                               format_seconds(cadence.starts[first - damaged_.begin()])));
  }

  Status write_sound(Stretch stretch, const fs::path& file,
                     const std::function<bool()>& cancelled) override {
    return assign(sound_losses_, cut_sound(sound_, stretch, file, cancelled));
  }

  Result<std::uint64_t> estimate_sound_bytes(Stretch stretch) const override {
    if (sound_.streams.empty()) return std::uint64_t{0};
    return estimate_flac_bytes(sound_, stretch);
  }

  Result<Named<std::vector<Caption>>> read_captions() const override {
    auto tracks = has_subtitles_ ? read_subtitle_streams(file_) : Footage::read_captions();
    if (!tracks) return tracks;
    auto closed = scan_.closed_captions.decode();
    if (!closed) return closed.error();
    tracks->emplace_back("", std::move(*closed));
    for (auto& [language, captions] : *tracks) {
      for (Caption& caption : captions) {
        caption.in -= origin_;
        caption.out -= origin_;
      }
    }
    return tracks;
  }

 private:
  void warn(const Observer& observer, std::string message) const {
    observer.warn({.file = file_.string(), .message = std::move(message)});
  }
  Status open_sound(const Demuxer& demuxer);
  void study_first_picture(const Demuxer& demuxer, AVStream& stream);
  Status match_stamps_to_pictures(const AVStream& stream);
  Status measure(const AVStream& stream);
  void report_lost_pictures(const Observer& observer) const;

  fs::path file_;
  VideoOptions options_;
  const Observer& observer_;
  std::optional<PictureReader> reader_;
  Scan scan_;
  Time origin_{};  // of the first picture, on the file's clock
  std::optional<Presentation> presentation_;
  std::optional<bool> top_field_first_;  // set when the pictures are interlaced but do not say so
  bool interlaced_ = false;
  SoundSource sound_;
  std::vector<std::string> sound_losses_;
  bool has_subtitles_ = false;
  std::vector<bool> damaged_;  // by picture
  std::size_t first_fetched_ = SIZE_MAX;
  std::size_t last_fetched_ = 0;
};

Status Video::open(int threads) {
  // Opening decodes a picture, so the reader's own turn at it runs meanwhile.
  Executor aside(threads > 1 ? 1 : Executor::no_threads);
  auto for_reader = aside.submit([&] { return Demuxer::open(file_); });
  auto demuxer = Demuxer::open(file_);
  if (!demuxer) return demuxer.error();
  const auto chosen = choose_video_stream(*demuxer, options_.video_stream);
  if (!chosen) return chosen.error();
  AVStream& stream = **chosen;
  if (Status fits = check_size({stream.codecpar->width, stream.codecpar->height}); !fits)
    return fits;
  if (Status heard = open_sound(*demuxer); !heard) return heard;
  has_subtitles_ = !text_subtitle_streams(*demuxer).empty();
  if (const auto unread = unread_subtitle_codec(*demuxer)) {
    observer_.note(fmt::format(
        "{}: its {} subtitles are left out; convert them to SRT, and give that with --subtitles",
        file_.string(), *unread));
  }

  const AVCodec* codec = has_side_alpha(stream) ? side_alpha_decoder(stream) : nullptr;
  reader_.emplace(
      PictureReader::Setup{file_, stream.index, codec, std::min(threads, most_decoder_threads)});
  if (Status started = reader_->start(for_reader.get()); !started) return started;
  study_first_picture(*demuxer, stream);
  if (Status fits = check_size(size); !fits) return fits;

  if (Status read = assign(scan_, scan_packets(file_, *demuxer, stream.index, observer_)); !read)
    return read;
  if (!scan_.joins.empty()) {
    if (Status mended = reader_->restart(scan_.joins); !mended) return mended;
  }
  // These mark key frames that still lean on earlier ones, in their alpha or their canvas.
  if (has_side_alpha(stream) || is_animated_image(stream)) scan_.entries.clear();
  if (Status matched = match_stamps_to_pictures(stream); !matched) return matched;
  if (Status measured = measure(stream); !measured) return measured;
  lead = lead_of(demuxer->format(), origin_);
  sound_.joins = scan_.joins;
  sound_.scars = scan_.scars.times;
  sound_.origin = origin_;
  return {};
}

Status Video::open_sound(const Demuxer& demuxer) {
  sound_tracks = list_sound_tracks(demuxer);
  if (!options_.audio) return {};
  Status chosen = assign(sound_, choose_sound(file_, demuxer, options_.audio_streams, observer_));
  if (chosen) sound_bytes_per_second = sound_.format.sample_bytes() * sound_.format.rate;
  return chosen;
}

void Video::study_first_picture(const Demuxer& demuxer, AVStream& stream) {
  AVFrame& first = *reader_->window().current;
  size =
      presentation_.emplace(stream, first, read_aperture(file_, demuxer, stream)).shown_size(first);

  // Codecs that store each picture alone often leave the field order to the container.
  const AVFieldOrder order = stream.codecpar->field_order;
  const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codecpar->codec_id);
  const bool stated = order != AV_FIELD_UNKNOWN && order != AV_FIELD_PROGRESSIVE;
  const bool intra = codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  if (options_.deinterlace == Deinterlace::on || (stated && intra)) {
    top_field_first_ = order != AV_FIELD_BB && order != AV_FIELD_BT;
  }
  interlaced_ = stated || top_field_first_ || is_interlaced(first);

  const AVPixFmtDescriptor* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(first.format));
  const bool lost =
      has_side_alpha(stream) ? side_alpha_decoder(stream) == nullptr : has_hevc_alpha_layer(stream);
  if (lost && (format->flags & AV_PIX_FMT_FLAG_ALPHA) == 0) {
    warn(observer_,
         fmt::format("this FFmpeg cannot decode the alpha of its {} video, so the clip is opaque; "
                     "export it as ProRes 4444 or as PNG stills",
                     avcodec_get_name(stream.codecpar->codec_id)));
  }
}

// Packets are pictures in nearly every file. Where they lack stamps, or hold single fields, only
// decoding them all will tell.
Status Video::match_stamps_to_pictures(const AVStream& stream) {
  const PictureWindow& window = reader_->window();
  std::vector<std::int64_t>& stamps = scan_.stamps;
  stamps.erase(stamps.begin(), std::ranges::lower_bound(stamps, window.current->pts));
  const bool first_matches = !stamps.empty() && stamps[0] == window.current->pts;
  const bool second_matches =
      window.next ? stamps.size() > 1 && stamps[1] == window.next->pts : stamps.size() == 1;
  if (first_matches && second_matches) return {};

  stamps.clear();
  scan_.entries.clear();
  scan_.closed_captions = {};
  do {
    if (observer_.cancelled()) return cancellation();
    if (stamps.empty() || stamps.back() != window.current->pts)
      stamps.push_back(window.current->pts);
    scan_.last_duration = duration_of(*window.current);
    scan_.closed_captions.add_from_picture(*window.current, stream);
  } while (reader_->advance());
  return {};
}

Status Video::measure(const AVStream& stream) {
  const std::vector<std::int64_t>& stamps = scan_.stamps;
  const double ticks = std::abs(static_cast<double>(stamps.front())) +
                       std::abs(static_cast<double>(stamps.back())) +
                       std::abs(static_cast<double>(scan_.last_duration));
  if (std::chrono::duration<double>(ticks * av_q2d(stream.time_base)) > latest_stamp) {
    return Error{.message = "its timestamps are damaged"};
  }
  origin_ = to_time(stamps.front(), stream.time_base);
  std::vector<Time> starts;
  for (const std::int64_t stamp : stamps) {
    // Ticks finer than flicks must not make two pictures start together.
    const Time start = to_time(stamp - stamps.front(), stream.time_base);
    starts.push_back(starts.empty() ? start : std::max(start, starts.back() + Time(1)));
  }
  const Time last = to_time(scan_.last_duration, stream.time_base);
  if (is_animated_image(stream) && last > Time(0)) {
    for (std::size_t i = 0; i + 1 < starts.size(); ++i) starts[i] = starts[i + 1] - starts[i];
    starts.back() = last;
    cadence = cadence_of_durations(starts);
  } else {
    cadence = cadence_of_scan(scan_, std::move(starts), stream);
  }
  damaged_.resize(stamps.size());
  if (scan_.cut_short) {
    const std::string whole = scan_.promised ? " of " + format_seconds(*scan_.promised) : "";
    warn(observer_, fmt::format("the recording is cut short: only {}{} is there ({})",
                                format_seconds(cadence.length()), whole,
                                format_count(std::ssize(stamps), "picture")));
  }
  if (scan_.has_unread_parts) {
    warn(observer_,
         fmt::format("only {} of it is baked, because what follows is another recording with "
                     "streams of its own; import the parts one by one, or join them with FFmpeg's "
                     "concat demuxer",
                     format_seconds(cadence.length())));
  }
  return {};
}

void Video::report_lost_pictures(const Observer& observer) const {
  const std::vector<std::int64_t>& stamps = scan_.stamps;
  const Time interval = cadence.median;
  std::int64_t lost = 0;
  Time first{};
  Time last{};
  std::size_t i = first_fetched_;
  for (const auto& [from, to] : scan_.scars.wounds) {
    i = std::max<std::size_t>(i, std::ranges::lower_bound(stamps, from) - stamps.begin());
    for (; i <= last_fetched_ && i + 1 < stamps.size() && stamps[i + 1] <= to; ++i) {
      const std::int64_t missing =
          (cadence.starts[i + 1] - cadence.starts[i] - interval / 2) / interval;
      if (missing <= 0) continue;
      if (lost == 0) first = cadence.starts[i] + interval;
      last = cadence.starts[i + 1];
      lost += missing;
    }
  }
  if (lost == 0) return;
  warn(observer,
       fmt::format("damage has destroyed {} between {} and {}", format_count(lost, "picture"),
                   format_seconds(first), format_seconds(last)));
}

Status Video::fetch(std::size_t picture, PictureWindow& window) {
  const std::int64_t stamp = scan_.stamps[picture];
  const std::int64_t needed = interlaced_ && picture > 0 ? scan_.stamps[picture - 1] : stamp;
  if (Status moved = reader_->move_to(stamp, needed, scan_.entries, observer_); !moved)
    return moved;
  const PictureWindow& decoded = reader_->window();
  window = {.current = share(decoded.current)};
  AVFrame& frame = *window.current;
  first_fetched_ = std::min(first_fetched_, picture);
  last_fetched_ = std::max(last_fetched_, picture);
  damaged_[picture] = frame.pts != stamp || frame.decode_error_flags != 0;
  if (top_field_first_ && !is_interlaced(frame)) set_fields(frame, top_field_first_);
  if (options_.deinterlace == Deinterlace::off) set_fields(frame, std::nullopt);
  if (is_interlaced(frame)) {
    window.previous = share(decoded.previous);
    window.next = share(decoded.next);
  }
  return check_size({frame.width, frame.height});
}

}  // namespace

Result<std::unique_ptr<Footage>> open_video(const fs::path& file, const VideoOptions& options,
                                            int threads, const Observer& observer) {
  auto video = std::make_unique<Video>(file, options, observer);
  if (Status opened = video->open(threads); !opened) return opened.error();
  return std::unique_ptr<Footage>(std::move(video));
}

void silence_ffmpeg() {
  av_log_set_level(AV_LOG_QUIET);
}

}  // namespace flipbook::core::importer
