#pragma once

#include "importer/importer.hpp"

namespace flipbook::core::importer {

enum class Refresh { up_to_date, baked, captions, skipped, failed };

struct ClipUpdate {
  std::string id;
  Refresh refresh = Refresh::up_to_date;
  std::optional<ClipSummary> clip;  // when baked
  std::optional<Error> reason;      // when skipped or failed
};

// Bakes again the clips whose footage changed or whose files are damaged: those named, or all that
// were baked. One that fails does not stop the others; `finished` hears of each in turn.
void update_clips(const fs::path& root, std::vector<std::string> ids, std::optional<int> threads,
                  const Observer& observer, const std::function<void(const ClipUpdate&)>& finished);

}  // namespace flipbook::core::importer
