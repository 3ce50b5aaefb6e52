// `sceneplay render`: a target as a picture, a folder of frames, a contact sheet or a sound file.
#pragma once

#include <filesystem>

#include "player/app/tools/run.hpp"

namespace flipbook::core {

inline constexpr int max_sheet_moments = 400;

struct RenderOptions {
  std::filesystem::path output;
  std::optional<TypedTime> at;
  int sheet = 0;             // moments; 0 for none
  std::optional<Size> size;  // else the stage's
  std::function<void(std::int64_t done, std::int64_t total)> progress = [](auto, auto) {};
};

// Chooses by the output's name. When the target fails to load, nothing is written.
Diagnostics render(const RunOptions& run, const RenderOptions& options);

// Each writes one kind of output, from a run that has started. `length` is of the whole run.
Status write_contact_sheet(Run& run, Time length, const RenderOptions& options);
Status write_mix(Run& run, Time length, const RenderOptions& options);

}  // namespace flipbook::core
