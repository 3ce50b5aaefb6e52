#include "importer/importer.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/base/language.hpp"
#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/write/save.hpp"
#include "importer/bake.hpp"
#include "importer/captions.hpp"
#include "importer/crew.hpp"
#include "importer/destination.hpp"
#include "importer/estimate.hpp"
#include "importer/fit.hpp"
#include "importer/frames.hpp"
#include "importer/input.hpp"
#include "importer/outputs.hpp"
#include "importer/scenes.hpp"
#include "importer/store/edits.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/platform/disk.hpp"
#include "system/files.hpp"

namespace flipbook::core::importer {
namespace {

// One clip of a request, from its checks to its report.
class ClipImport {
 public:
  ClipImport(const ImportRequest& request, const Project& project, Input& input,
             const Observer& observer)
      : request_(request),
        root_(request.root),
        project_(project),
        input_(input),
        observer_(observer) {}

  // Everything that can refuse the clip before a byte is written.
  Status prepare(const std::string& id, const std::string& tag, std::optional<int>& shared_width) {
    job_ = {.id = id, .options = request_.options, .threads = usable_threads(request_.threads)};
    job_.options.tag = tag;
    Status done = assign(job_.footage, input_.open(job_.options, job_.threads));
    if (done) done = assign(job_.plan, make_plan(*job_.footage, project_, job_.options));
    if (!done) return done;
    if (job_.plan.ends_early) {
      warn(fmt::format("the trim runs past {}, so it ends with it, at {}",
                       tag.empty() ? "the footage" : fmt::format("the footage of \"{}\"", id),
                       format_seconds(job_.footage->cadence.length())));
    }
    if (!request_.estimate) {
      if (Status free = check_destination(); !free || up_to_date_) return free;
    }
    if (job_.options.fit) done = fit_job(job_, input_, project_, shared_width, observer_);
    if (!done) return done;
    done = assign(captions_, gather_captions(*job_.footage, job_.options, project_,
                                             job_.plan.stretch, observer_));
    if (!done) return done;
    clip_.captions = captions_of(captions_);
    return request_.estimate ? Status() : admit_job(job_, root_, observer_);
  }

  Result<ImportReport> finish() {
    const Footage& footage = *job_.footage;
    ImportReport report{.source_size = footage.size,
                        .source_fps = footage.cadence.rate,
                        .source_length = footage.cadence.length()};
    const Status done = request_.estimate ? estimate(report) : store(report);
    if (!done) return done.error();
    report.free_bytes = free_bytes(root_ / "clips").value_or(0);
    if (report.clip.gate == Gate::amber && !up_to_date_) {
      warn(
          fmt::format("the clip needs {} of RAM, and over {} is a lot for one clip; consider "
                      "--stream, or a lower --fps or --scale",
                      format_size(report.clip.ram_bytes), format_size(amber_ram_bytes)));
    }
    job_.footage.reset();
    return report;
  }

  // Says where a sheet's pivot is in this clip, if it is a new one on the sheet's shared canvas.
  bool note_pivot() const {
    const Framing& framing = job_.plan.framing;
    const auto canvas = input_.shared_canvas();
    if (up_to_date_ || !canvas || canvas->size != framing.shown) return false;
    const Vec2 anchor{(canvas->pivot->x - framing.crop.x) / framing.crop.size.width,
                      (canvas->pivot->y - framing.crop.y) / framing.crop.size.height};
    const auto [width, height] = framing.output;
    const bool inside = std::min(anchor.x, anchor.y) >= 0 && std::max(anchor.x, anchor.y) <= 1;
    observer_.note(
        fmt::format("{}: new frames have the pivot at ({:.5g}, {:.5g}) of {}x{}; {}",
                    input_.path().string(), anchor.x * width, anchor.y * height, width, height,
                    inside ? fmt::format("to place them by it, use \"anchor\": [{:.5g}, {:.5g}]",
                                         anchor.x, anchor.y)
                           : "no anchor reaches outside the crop"));
    return true;
  }

 private:
  void warn(std::string message) const {
    observer_.warn({.file = input_.path().string(), .message = std::move(message)});
  }

  Status describe_source() {
    const auto hash = input_.hash();
    if (!hash) return hash.error();
    auto options = record_options(job_.options, root_, job_.id);
    if (!options) return options.error();
    clip_.source = ClipSource{record_path(root_, job_.id, input_.path()), *hash,
                              job_.plan.stretch.from, std::move(*options)};
    return {};
  }

  bool is_same_footage(const Clip& baked) const {
    const auto same = input_.has_hash(baked.source->hash);
    return same && *same;
  }

  Status check_destination() {
    const StoredClip stored = inspect_clip(root_, job_.id);
    if (Status apart = check_apart(root_, job_.id, input_); !apart) return apart;
    if (stored.state != ClipState::baked || request_.force) return check_ours(stored);
    if (Status described = describe_source(); !described) return described;
    if (is_same_footage(stored.clip)) clip_.source->hash = stored.clip.source->hash;
    up_to_date_ = is_up_to_date(root_, stored, *clip_.source);
    return check_replaceable(root_, stored, *clip_.source, false);
  }

  Status estimate(ImportReport& report) const {
    if (!request_.preview.empty() && job_.options.tag.empty()) {
      const FrameSink save = [&](std::size_t /*frame*/, std::span<const std::uint8_t> png) {
        return save_file(request_.preview, png);
      };
      const auto saved =
          encode_frames(job_, {job_.plan.pictures.data(), 1}, false, job_.id, save, observer_);
      if (!saved) return saved.error();
    }
    const auto costs = estimate_costs(job_, observer_);
    if (!costs) return costs.error();
    const Plan& plan = job_.plan;
    const std::uint64_t ram = ram_bytes(job_, costs->files);
    const std::uint64_t disk = costs->disk_bytes();
    report.outcome = ImportOutcome::estimated;
    report.clip = {.id = job_.id,
                   .frames = plan.frames(),
                   .size = plan.framing.output,
                   .fps = plan.fps,
                   .own_durations = !plan.durations.empty(),
                   .length = plan.stretch.length,
                   .alpha = costs->alpha,
                   .sound = job_.footage->sound_bytes_per_second > 0,
                   .stream = job_.options.stream,
                   .ram_bytes = ram,
                   .disk_bytes = disk,
                   .gate = gate_for(ram, ram_limit(job_.options))};
    if (report.clip.gate == Gate::red) warn(ram_refusal(job_, costs->files).message);
    for (const Error& refusal : disk_refusals(job_, disk, free_bytes(root_ / "clips")))
      warn(refusal.message);
    return {};
  }

  Status store(ImportReport& report) {
    if (Status done = up_to_date_ ? follow_moved_footage() : bake(); !done) return done;
    const StoredClip stored = inspect_clip(root_, job_.id);
    if (stored.state != ClipState::baked) return stored.reason;
    report.outcome = up_to_date_ ? ImportOutcome::up_to_date : ImportOutcome::baked;
    report.clip = summarise(root_, stored);
    return request_.scene ? write_starter_scene(root_, std::string(name_of_clip(job_.id)),
                                                stored.clip, observer_)
                          : Status();
  }

  Status bake() {
    if (Status described = describe_source(); !described) return described;
    Draft draft(root_, job_.id);
    if (Status opened = draft.open(); !opened) return opened;
    if (Status baked = bake_job(job_, draft, clip_, observer_); !baked) return baked;
    job_.footage->report_damage(observer_);
    std::optional<Clip> replaced;
    const auto allow = [&](const StoredClip& stored) -> Status {
      if (observer_.cancelled()) return cancellation();
      if (stored.state == ClipState::baked) replaced = stored.clip;
      return check_replaceable(root_, stored, *clip_.source, request_.force);
    };
    Status committed = draft.commit(clip_, captions_, allow, observer_);
    if (!committed || !replaced) return committed;
    if (is_same_footage(*replaced)) replaced->source->hash = clip_.source->hash;
    review_scenes(root_, std::string(name_of_clip(job_.id)), *replaced, clip_, observer_);
    return {};
  }

  // The same content under a new name: `update` has to find it there.
  Status follow_moved_footage() const {
    const FolderLock turn = FolderLock::wait_for(root_ / "clips");
    const StoredClip stored = inspect_clip(root_, job_.id);
    if (!is_up_to_date(root_, stored, *clip_.source)) return {};
    ClipSource source = *stored.clip.source;
    if (source.file == clip_.source->file ||
        Input::find(recorded_path(root_, job_.id, source.file), job_.options, {})) {
      return {};
    }
    source.file = clip_.source->file;
    return amend_clip(root_, stored, source, nullptr, observer_);
  }

  const ImportRequest& request_;
  const fs::path& root_;
  const Project& project_;
  Input& input_;
  const Observer& observer_;
  Job job_;
  Clip clip_;
  std::vector<CaptionTrack> captions_;
  bool up_to_date_ = false;
};

Result<std::string> choose_id(const ImportRequest& request) {
  const std::string id = request.id.value_or(default_id(request.input));
  const Status valid = check_new_id(id);
  if (valid) return id;
  return usage_error(valid.error().message + (request.id ? "" : "; give one with --id"));
}

// As locales/ spells it, if it is there.
std::string locale_for(const ImportRequest& request) {
  if (request.language.empty()) return "";
  const std::vector<std::string> present = list_locales(DiskSource(request.root));
  if (std::ranges::count(present, request.language) > 0) return request.language;
  const auto same = std::ranges::find_if(
      present, [&](const std::string& name) { return is_same_language(name, request.language); });
  return same == present.end() ? language_tag(request.language) : *same;
}

// A file's name often has its language in it, and the clip would then stand in for none.
void warn_of_lone_clip(const fs::path& root, const std::string& id, const Observer& observer) {
  const std::string name(name_of_clip(id));
  if (name == id || is_present(root / clip_folder(name)) || is_present(root / id)) return;
  observer.warn({.file = id,
                 .message = fmt::format("there is no {} for it to stand in for; give that clip's "
                                        "name with --id{}",
                                        clip_folder(name),
                                        did_you_mean(name, list_folders(root / "clips")))});
}

// The artist's tags may hold what this system's names cannot, or differ only in letter case.
std::string id_for_tag(const std::string& id, std::string tag, std::set<fs::path>& taken) {
  std::ranges::replace_if(tag, [](char c) { return !check_new_name(std::string{c, '_'}); }, '_');
  std::string name = id + "_" + tag;
  if (!check_new_name(name)) name.back() = '_';
  std::string unique = name;
  for (int copy = 2; !taken.insert(unique).second; ++copy)
    unique = fmt::format("{}_{}", name, copy);
  return unique;
}

Status check_preview(const ImportRequest& request) {
  if (request.preview.empty()) return {};
  Originals originals{.root = request.root, .footage = {request.input}};
  for (const SubtitleFile& subtitles : request.options.subtitles)
    originals.footage.push_back(subtitles.file);
  return check_output(originals, request.preview);
}

}  // namespace

Result<std::vector<ImportReport>> import_footage(const ImportRequest& request,
                                                 const Observer& observer) {
  if (Status checked = check_options(request.options); !checked) return checked.error();
  if (Status apart = check_preview(request); !apart) return apart.error();
  auto input = Input::find(request.input, request.options, observer);
  if (!input) return input.error();
  const auto id = choose_id(request);
  if (!id) return id.error();
  auto project = load_project(request.root);
  if (!project) return project.error();
  const std::string locale = locale_for(request);
  if (!locale.empty()) project->language = language_tag(locale);  // that of its subtitles
  if (!request.estimate) clear_abandoned_drafts(request.root);

  std::optional<int> shared_width;
  std::vector<ClipImport> clips;
  std::set<fs::path> taken;
  for (const std::string& tag :
       request.only_tag ? std::vector{request.options.tag} : input->tags()) {
    ClipImport& clip = clips.emplace_back(request, *project, *input, observer);
    const std::string own_id =
        id_in_locale(locale, tag.empty() || request.only_tag ? *id : id_for_tag(*id, tag, taken));
    warn_of_lone_clip(request.root, own_id, observer);
    const Status ready = clip.prepare(own_id, tag, shared_width);
    if (ready) continue;
    Error error = in_file(request.input.string(), ready.error());
    if (!tag.empty() && error.place.empty()) error.place = fmt::format("clip \"{}\"", own_id);
    return error;
  }
  std::vector<ImportReport> reports;
  bool pivot_noted = false;
  for (ClipImport& clip : clips) {
    auto report = clip.finish();
    if (!report) return in_file(request.input.string(), report.error());
    reports.push_back(std::move(*report));
    pivot_noted = pivot_noted || clip.note_pivot();
  }
  return reports;
}

ClipSummary summarise(const fs::path& root, const StoredClip& stored) {
  const Clip& clip = stored.clip;
  const std::string folder = folder_of_clip(stored.id);
  Size size{clip.width, clip.height};
  if (size.width == 0 || size.height == 0) {
    Diagnostics ignored;
    const auto opened = open_clip(DiskSource(root), folder, ignored);
    size = opened ? opened->size : Size{};
  }
  const std::uint64_t ram = ram_bytes(size, std::ssize(frame_files(clip)), clip.stream);
  const auto is_timed = [](const ClipFrame& frame) { return frame.duration.has_value(); };
  return {.id = stored.id,
          .frames = std::ssize(clip.frames),
          .size = size,
          .fps = clip.fps,
          .own_durations = std::ranges::any_of(clip.frames, is_timed),
          .length = frame_starts(clip).back(),
          .alpha = clip.alpha,
          .sound = clip.audio.has_value(),
          .stream = clip.stream,
          .ram_bytes = ram,
          .disk_bytes = folder_bytes(root / folder),
          .gate = gate_for(ram, red_ram_bytes)};
}

Result<Project> load_project(const fs::path& root) {
  Diagnostics diagnostics;
  auto project = read_project(DiskSource(root), diagnostics);
  if (!project) return diagnostics.errors.front();
  return std::move(*project);
}

}  // namespace flipbook::core::importer
