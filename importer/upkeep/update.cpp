#include "importer/upkeep/update.hpp"

#include <atomic>
#include <set>

#include <fmt/core.h>

#include "formats/base/language.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "importer/captions.hpp"
#include "importer/crew.hpp"
#include "importer/input.hpp"
#include "importer/store/checksums.hpp"
#include "importer/store/draft.hpp"
#include "importer/store/edits.hpp"
#include "importer/upkeep/recolor.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

// Whether a file of this baked clip is missing, or a frame would not play. A frame that was painted
// over is no damage. Only those that differ from their checksums are decoded.
Result<bool> is_damaged(const fs::path& root, const StoredClip& stored, std::optional<int> threads,
                        const Observer& observer) {
  if (first_missing_file(root, stored)) return true;
  const std::string folder = folder_of_clip(stored.id);
  const Checksums checksums = read_checksums(root / folder);
  const DiskSource disk(root);
  Diagnostics ignored;
  const auto clip = open_clip(disk, folder, ignored);
  if (!clip) return true;
  std::vector<std::string> files(clip->reader->count);  // as the checksums name them
  for (std::size_t i = 0; i < clip->picture_of.size(); ++i)
    files[clip->picture_of[i]] = stored.clip.frames.at(i).sprite;

  std::atomic<bool> damaged = false;
  Crew crew(files.size(), "checking " + stored.id, observer);
  const Status done = crew.run(usable_threads(threads), [&]() -> Status {
    ImageReader reader;
    Image image;
    for (auto job = crew.take(); job && !damaged; job = crew.take()) {
      if (is_as_baked(checksums, root / folder, files[*job])) continue;
      if (!clip->reader->read(*job, reader, image)) damaged = true;
    }
    return {};
  });
  if (!done) return done.error();
  return damaged.load();
}

class Updater {
 public:
  Updater(const fs::path& root, const std::vector<std::string>& ids, bool named,
          std::optional<int> threads, const Observer& observer,
          const std::function<void(const ClipUpdate&)>& finished)
      : root_(root),
        waiting_(ids.begin(), ids.end()),
        named_(named),
        threads_(threads),
        observer_(observer),
        finished_(finished) {}

  void visit(const std::string& id) {
    if (waiting_.erase(id) == 0 || observer_.cancelled()) return;
    if (const Status valid = check_id(name_of_clip(id)); !valid) {
      return finished_({id, Refresh::failed, {}, valid.error()});
    }
    const StoredClip stored = inspect_clip(root_, id);
    if (stored.state == ClipState::baked) {
      const auto update = refresh(stored);
      finished_(update ? *update : ClipUpdate{id, Refresh::failed, {}, update.error()});
    } else if (stored.state == ClipState::unreadable || named_) {
      const Error hand_made{
          .file = folder_of_clip(id),
          .message = "this clip is hand-made, so there is nothing to bake it from"};
      finished_({id,
                 named_ ? Refresh::failed : Refresh::skipped,
                 {},
                 stored.state == ClipState::hand_made ? hand_made : stored.reason});
    }
  }

 private:
  Result<ClipUpdate> refresh(const StoredClip& stored) {
    auto copy = recorded_recolouring(root_, stored);
    if (!copy) return refresh_bake(stored);
    if (!*copy) return copy->error();
    RecolorRequest& request = **copy;
    visit(request.original);
    const auto current = is_copy_current(request, observer_);
    if (!current) return without_source(stored, current.error());
    const auto stale = *current ? is_damaged(root_, stored, threads_, observer_) : true;
    if (!stale) return stale.error();
    if (!*stale) return ClipUpdate{stored.id};
    request.force = true;
    request.threads = threads_;
    const auto report = recolor_clip(request, observer_);
    if (!report) return report.error();
    return ClipUpdate{stored.id, Refresh::baked, report->clip};
  }

  // A sheet is read anew for each of its clips, but what it has to say is heard once.
  Observer without_repeats() {
    Observer once = observer_;
    once.warn = [this](const Error& warning) {
      if (heard_.insert(describe(warning)).second) observer_.warn(warning);
    };
    once.note = [this](const std::string& note) {
      if (heard_.insert(note).second) observer_.note(note);
    };
    return once;
  }

  Result<ClipUpdate> refresh_bake(const StoredClip& stored) {
    const ClipSource& source = *stored.clip.source;
    auto options = recorded_options(source.options, root_, stored.id);
    if (!options) return options.error();
    const Observer silent{.cancelled = observer_.cancelled};  // its warnings were heard at the bake
    auto input = Input::find(recorded_path(root_, stored.id, source.file), *options, silent);
    if (!input) return without_source(stored, input.error());
    if (input->kind() == InputKind::playlist)
      return left_alone(stored, ErrorCode::unsupported,
                        "a playlist; join the parts into one file, and bake that");
    const auto unchanged = input->has_hash(source.hash);
    if (!unchanged) return unchanged.error();

    const auto stale = *unchanged ? is_damaged(root_, stored, threads_, observer_) : true;
    if (!stale) return stale.error();
    if (*stale) {
      options->stream = stored.clip.stream;
      const auto reports =
          import_footage({.root = root_,
                          .input = input->path(),
                          .id = std::string(name_of_clip(stored.id)),
                          .options = *options,
                          .only_tag = true,
                          .force = true,
                          .threads = threads_,
                          .language = std::string(locale_in(stored.id))},
                         input->kind() == InputKind::sheet ? without_repeats() : observer_);
      if (!reports) return reports.error();
      return ClipUpdate{stored.id, Refresh::baked, reports->front().clip};
    }
    const auto now = record_options(*options, root_, stored.id);
    if (!now) return without_source(stored, now.error());
    const Json* subtitles = now->find("subtitles");
    if (subtitles == nullptr || same_in_any_order(*subtitles, *source.options.find("subtitles"))) {
      return ClipUpdate{stored.id};
    }
    return refresh_captions(stored, *input, *options, *subtitles);
  }

  Result<ClipUpdate> refresh_captions(const StoredClip& stored, const Input& input,
                                      const BakeOptions& options, const Json& subtitles) const {
    auto project = load_project(root_);
    if (!project) return project.error();
    if (!locale_in(stored.id).empty()) project->language = language_tag(locale_in(stored.id));
    const auto footage = input.open(options, 1);
    if (!footage) return footage.error();
    const Stretch stretch{stored.clip.source->from, frame_starts(stored.clip).back()};
    const auto captions = gather_captions(**footage, options, *project, stretch, observer_);
    if (!captions) return captions.error();

    const FolderLock turn = FolderLock::wait_for(root_ / "clips");
    if (inspect_clip(root_, stored.id).clip != stored.clip) {
      return Error{.file = folder_of_clip(stored.id),
                   .message = "another import has just replaced it"};
    }
    ClipSource source = *stored.clip.source;
    source.options.set("subtitles", subtitles);
    const Status saved = amend_clip(root_, stored, source, &*captions, observer_);
    if (!saved) return saved.error();
    return ClipUpdate{stored.id, Refresh::captions};
  }

  // Not everybody on a team has the footage, and a clip that is whole does not need it.
  Result<ClipUpdate> without_source(const StoredClip& stored, const Error& cause) const {
    if (cause.code != ErrorCode::not_found) return cause;
    return left_alone(stored, cause.code, fmt::format("missing ({})", describe(cause)), named_);
  }

  // Because of what its source is. That fails where it has lost a file, or `must_bake`.
  ClipUpdate left_alone(const StoredClip& stored, ErrorCode code, std::string_view source_is,
                        bool must_bake = false) const {
    const auto missing = first_missing_file(root_, stored);
    const Error reason{
        code, folder_of_clip(stored.id), "",
        fmt::format("{} its source is {}",
                    missing ? "it has lost " + *missing + ", and" : "left as it is, because",
                    source_is)};
    return {stored.id, must_bake || missing ? Refresh::failed : Refresh::skipped, {}, reason};
  }

  const fs::path& root_;
  std::set<std::string> waiting_;
  std::set<std::string> heard_;
  bool named_;
  std::optional<int> threads_;
  const Observer& observer_;
  const std::function<void(const ClipUpdate&)>& finished_;
};

}  // namespace

void update_clips(const fs::path& root, std::vector<std::string> ids, std::optional<int> threads,
                  const Observer& observer,
                  const std::function<void(const ClipUpdate&)>& finished) {
  clear_abandoned_drafts(root);
  const bool named = !ids.empty();
  if (!named) ids = list_clips(root);
  Updater updater(root, ids, named, threads, observer, finished);
  for (const std::string& id : ids) updater.visit(id);
}

}  // namespace flipbook::core::importer
