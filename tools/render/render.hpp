// `sceneplay render`: a target as a picture, a folder of frames, a contact sheet, a sound, a
// video or a web page.
#pragma once

#include "importer/outputs.hpp"
#include "system/filesystem.hpp"
#include "tools/render/run.hpp"

namespace flipbook::core {

inline constexpr int max_sheet_moments = 400;

struct RenderOptions {
  fs::path root;  // of the project
  fs::path output;
  std::optional<TypedTime> at;
  int sheet = 0;             // moments; 0 for none
  std::optional<Size> size;  // else the stage's
  std::function<void(std::int64_t done, std::int64_t total)> progress = [](auto, auto) {};
  std::function<bool()> cancelled = [] { return false; };  // asked after each step of progress
  bool reduced_flashing = false;
  std::optional<fs::path> runtime;  // the folder of the web player, for a page

  Status step(std::int64_t done, std::int64_t total) const;  // fails once it is cancelled
};

// What no output of a command on `run` may replace. `run` must outlive it.
importer::Originals originals_of(const fs::path& root, const RunOptions& run);

// Chooses by the output's name. When that is one of the project's originals, or the target fails to
// load, nothing is written. It makes a GL context of its own current, so a program with a window
// calls it on another thread.
Diagnostics render(const RunOptions& run, const RenderOptions& options);

// The same, with a memory budget that suits showing each frame once: long clips stream.
RunOptions in_one_pass(RunOptions run);
// How many frames start before `length`. None, or too many, is an error.
Result<std::int64_t> frames_to_write(Time length, FrameRate rate);

// Each writes one kind of output, from a run that has started. `length` is of the whole run.
Status write_contact_sheet(Run& run, Time length, const RenderOptions& options);
Status write_mix(Run& run, Time length, const RenderOptions& options);

// To an output that `video_format_for` knows. Any old file stays as it was unless all goes well.
Diagnostics export_video(const RunOptions& run, const RenderOptions& options);
// The page, and beside it the web player and a pack of the target. Any old files stay as they were
// unless all could be written.
Diagnostics export_page(const RunOptions& run, const RenderOptions& options);

}  // namespace flipbook::core
