#include "importer/captions.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "importer/video/subtitles.hpp"

namespace flipbook::core::importer {
namespace {

std::vector<Caption> cut_captions(std::vector<Caption> captions, Stretch stretch) {
  for (Caption& caption : captions) {
    caption.in = std::max(caption.in - stretch.from, Time(0));
    caption.out = std::min(caption.out - stretch.from, stretch.length);
  }
  std::erase_if(captions, [](const Caption& caption) { return caption.out <= caption.in; });
  return captions;
}

}  // namespace

Result<Named<std::vector<Caption>>> gather_captions(const Footage& footage,
                                                    const BakeOptions& options,
                                                    const Project& project, Stretch stretch,
                                                    const Observer& observer) {
  Named<std::vector<Caption>> result;
  std::set<std::string> taken;
  const auto named = [&](const std::string& language) {
    return language.empty() ? project.language : language;
  };
  for (const auto& [stated, file] : options.subtitles) {
    if (!taken.insert(named(stated)).second) {
      return Error{ErrorCode::usage, file.string(), "",
                   fmt::format("there are two subtitle files for \"{}\"; give each its language, "
                               "as in --subtitles de=FILE",
                               named(stated))};
    }
    auto captions = read_subtitle_file(file);
    if (!captions) return captions.error();
    if (auto cut = cut_captions(std::move(*captions), stretch); !cut.empty()) {
      result.emplace_back(named(stated), std::move(cut));
    } else {
      observer.warn(
          {.file = file.string(), .message = "none of its subtitles falls within the clip"});
    }
  }
  auto own = footage.read_captions();
  if (!own) {
    observer.warn({.place = own.error().place,
                   .message = "the video's own subtitles are left out: " + own.error().message});
    return result;
  }
  for (auto& [stated, captions] : *own) {
    auto cut = cut_captions(std::move(captions), stretch);
    if (!cut.empty() && taken.insert(named(stated)).second) {
      result.emplace_back(named(stated), std::move(cut));
    }
  }
  return result;
}

SubtitleFile parse_subtitle_option(const std::string& text) {
  const std::size_t equals = text.find_first_of("=./\\");
  std::error_code ignored;
  if (equals == std::string::npos || text[equals] != '=' ||
      std::filesystem::exists(text, ignored)) {
    return {"", text};
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace flipbook::core::importer
