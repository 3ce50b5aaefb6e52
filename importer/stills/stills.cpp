#include "importer/stills/stills.hpp"

#include <map>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "formats/image/developer.hpp"
#include "importer/pixels/colour_converter.hpp"
#include "importer/stills/picture_file.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

class Stills final : public Footage {
 public:
  std::unique_ptr<Renderer> make_renderer(const Framing& framing) override;

  void add_flaws(std::size_t file, const Flaws& flaws) {
    const std::lock_guard lock(mutex_);
    for (const std::string& flaw : flaws) files_with_[flaw].insert(file);
  }

  // Each flaw once, since a render's frames tend to share theirs.
  void report_damage(const Observer& observer) const override {
    for (const auto& [flaw, indices] : files_with_) {
      const std::int64_t others = std::ssize(indices) - 1;
      observer.warn({.file = files[*indices.begin()].string(),
                     .message = others == 0 ? flaw
                                            : fmt::format("{} (likewise {})", flaw,
                                                          format_count(others, "other file"))});
    }
  }

  std::vector<fs::path> files;
  std::unique_ptr<PictureFile> only_file;  // open, where the pictures are its frames

 private:
  std::mutex mutex_;
  std::map<std::string, std::set<std::size_t>> files_with_;  // by flaw
};

class StillRenderer final : public Renderer {
 public:
  StillRenderer(Stills& stills, const Framing& framing)
      : stills_(stills),
        dither_(framing.colours.dither),
        decoding_{framing.colours.premultiplied},
        colours_(framing.colours.dither),
        framer_(framing) {}

  Status fetch(std::size_t picture) override {
    file_ = stills_.only_file ? 0 : picture;
    return stills_.only_file ? stills_.only_file->read(picture, decoding_) : Status();
  }

  Status render(Planes& frame) override {
    const Status done = stills_.only_file ? finish(*stills_.only_file, frame) : read_still(frame);
    return done ? done : in_file(stills_.files[file_].string(), done.error());
  }

 private:
  Status read_still(Planes& frame) {
    const auto opened = open_picture_file(stills_.files[file_]);
    if (!opened) return opened.error();
    PictureFile& file = **opened;
    if (Status read = file.read(0, decoding_); !read) return read;
    if (file.frames > 1) {
      file.flaws.push_back(fmt::format(
          "only the first of its {} frames is used; for all of them, bake the file by itself",
          file.frames));
    }
    return finish(file, frame);
  }

  Status finish(const PictureFile& file, Planes& frame) {
    const Size shown = file.shown(decoding_.raster.orientation.apply(decoding_.raster.size));
    const bool deep = dither_ || decoding_.raster.hdr;
    Status done =
        deep ? develop_deeply(shown, frame) : developer_.develop(decoding_.raster, image_);
    if (!done) return done;
    if (!deep) frame.assign(image_);
    stills_.add_flaws(file_, file.flaws);
    stills_.add_flaws(file_, developer_.flaws());
    if (shown != stills_.size) {
      stills_.add_flaws(file_,
                        {fmt::format("its size is not that of the first picture, {}x{}, so it "
                                     "is fitted into that",
                                     stills_.size.width, stills_.size.height)});
    }
    return framer_.frame(frame, {}, shown);
  }

  Status develop_deeply(Size shown, Planes& frame) {
    const CodePoints codes =
        std::exchange(decoding_.raster.hdr, std::nullopt).value_or(CodePoints{});
    if (Status developed = developer_.develop(decoding_.raster, deep_image_); !developed)
      return developed;
    deep_planes_.assign(deep_image_);
    ZimgPicture picture{rgb_format(deep_planes_.size(), deep_planes_.has_alpha()),
                        zimg_input(deep_planes_)};
    picture.format.pixel_type = ZIMG_PIXEL_WORD;
    set_colour_space(picture.format, codes);
    return colours_.convert(picture, framer_.only_scales(shown) ? framer_.output() : picture.size(),
                            frame);
  }

  Stills& stills_;
  bool dither_;
  Decoding decoding_;
  std::size_t file_ = 0;
  Developer developer_;
  Image image_;
  DeepImage deep_image_;
  Planes deep_planes_;
  ColourConverter colours_;
  Framer framer_;
};

std::unique_ptr<Renderer> Stills::make_renderer(const Framing& framing) {
  return std::make_unique<StillRenderer>(*this, framing);
}

Cadence cadence_of_holds(std::span<const std::int64_t> holds, FrameRate rate) {
  std::vector<Time> durations;
  for (std::int64_t frame = 0; const std::int64_t hold : holds) {
    durations.push_back(rate.start_of(frame + hold) - rate.start_of(frame));
    frame += hold;
  }
  Cadence cadence = cadence_of_durations(durations);
  cadence.rate = rate;
  return cadence;
}

}  // namespace

Result<std::unique_ptr<Footage>> open_stills(const Sequence& sequence, FrameRate rate) {
  const auto first = open_picture_file(sequence.files.front());
  if (!first) return in_file(sequence.files.front().string(), first.error());
  auto stills = std::make_unique<Stills>();
  stills->files = sequence.files;
  stills->size = (*first)->shown((*first)->upright);
  stills->cadence = sequence.holds.empty() ? steady_cadence(sequence.files.size(), rate)
                                           : cadence_of_holds(sequence.holds, rate);
  stills->untimed = true;
  return std::unique_ptr<Footage>(std::move(stills));
}

Result<std::unique_ptr<Footage>> open_picture(const fs::path& file, FrameRate rate) {
  auto opened = open_picture_file(file);
  if (!opened) return opened.error();
  const PictureFile& picture = **opened;
  auto stills = std::make_unique<Stills>();
  stills->files = {file};
  stills->size = picture.shown(picture.upright);
  stills->untimed = picture.durations.empty();
  stills->cadence = stills->untimed ? steady_cadence(picture.frames, rate)
                                    : cadence_of_durations(picture.durations);
  stills->only_file = std::move(*opened);
  return std::unique_ptr<Footage>(std::move(stills));
}

Status load_picture(const fs::path& file, ColourOptions colours, Image& into,
                    const Observer& observer) {
  const auto footage = open_stills({.files = {file}}, {});
  if (!footage) return footage.error();
  const Size size = (*footage)->size;
  const auto renderer = (*footage)->make_renderer({size, {0, 0, size}, size, false, colours});
  Planes planes;
  Status done = renderer->fetch(0);
  if (done) done = renderer->render(planes);
  if (!done) return done;
  (*footage)->report_damage(observer);
  planes.copy_to(into);
  return {};
}

}  // namespace flipbook::core::importer
