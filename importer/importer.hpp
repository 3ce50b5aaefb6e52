// The importer as a library: footage in, clips/<id>/ out. It prints nothing, and any number of
// imports may run at once, in one process or several.
#pragma once

#include "importer/costs.hpp"
#include "importer/options.hpp"
#include "importer/store/catalog.hpp"

namespace flipbook::core::importer {

struct ImportRequest {
  fs::path root;   // of the project
  fs::path input;  // a video, a folder or pattern of stills, or a sheet's JSON
  std::optional<std::string> id;
  BakeOptions options;
  bool only_tag = false;  // of a sheet, only `options.tag`, and under `id` itself
  bool force = false;
  bool estimate = false;  // write nothing but `preview`
  fs::path preview;       // for the first frame; may be empty
  bool scene = false;
  std::optional<int> threads;
  std::string language;  // whose folder in locales/ takes the clip; empty for clips/
};

struct ClipSummary {
  std::string id;
  std::int64_t frames = 0;
  Size size;
  FrameRate fps;
  bool own_durations = false;  // then `fps` is an average
  Time length{};
  bool alpha = false;
  bool sound = false;
  bool stream = false;
  std::uint64_t ram_bytes = 0;
  std::uint64_t disk_bytes = 0;
  Gate gate = Gate::green;
};

enum class ImportOutcome { estimated, baked, up_to_date };

struct ImportReport {
  ImportOutcome outcome = ImportOutcome::baked;
  ClipSummary clip;
  std::uint64_t free_bytes = 0;
  Size source_size;  // as shown
  FrameRate source_fps;
  Time source_length{};
};

// One report for each clip: a sheet makes several, and none of them is begun until all are known to
// be possible. After an error, each clip is wholly as it was or wholly new.
Result<std::vector<ImportReport>> import_footage(const ImportRequest& request,
                                                 const Observer& observer);

// `stored` is baked or hand-made.
ClipSummary summarise(const fs::path& root, const StoredClip& stored);

Result<Project> load_project(const fs::path& root);

}  // namespace flipbook::core::importer
