// Picture files as footage.
#pragma once

#include "importer/footage/footage.hpp"
#include "importer/stills/sequence.hpp"

namespace flipbook::core::importer {

// One picture a file. The first gives the size.
Result<std::unique_ptr<Footage>> open_stills(const Sequence& sequence, FrameRate rate);

// All the frames of one file. `rate` is for those that it gives no time.
Result<std::unique_ptr<Footage>> open_picture(const fs::path& file, FrameRate rate);

// The first frame of one file. `observer` hears of its flaws.
Status load_picture(const fs::path& file, ColourOptions colours, Image& into,
                    const Observer& observer);

}  // namespace flipbook::core::importer
