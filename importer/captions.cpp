#include "importer/captions.hpp"

#include <set>

#include <fmt/format.h>

#include "importer/footage/digest.hpp"
#include "importer/footage/text_encoding.hpp"
#include "importer/video/subtitles.hpp"

namespace flipbook::core::importer {

Result<std::vector<CaptionTrack>> gather_captions(const Footage& footage,
                                                  const BakeOptions& options,
                                                  const Project& project, Stretch stretch,
                                                  const Observer& observer) {
  std::vector<CaptionTrack> result;
  std::set<std::string> taken;
  const auto named = [&](const std::string& language) {
    return language.empty() ? project.language : language;
  };
  const auto track = [&](const std::string& language, const std::vector<Caption>& captions,
                         Time lead) {
    return CaptionTrack{named(language),
                        cut_captions(captions, {lead + stretch.from, stretch.length}),
                        checksum_of(captions)};
  };
  if (options.subtitle_encoding) {
    if (const auto known = to_utf8("", *options.subtitle_encoding); !known)
      return Error{ErrorCode::usage, "", "--subtitle-encoding", known.error().message};
  }
  for (const auto& [stated, file] : options.subtitles) {
    if (!taken.insert(named(stated)).second) {
      return Error{ErrorCode::usage, file.string(), "",
                   fmt::format("there are two subtitle files for \"{}\"; give each its language, "
                               "as in --subtitles de=FILE",
                               named(stated))};
    }
    const auto captions = read_subtitle_file(file, options.subtitle_encoding);
    if (!captions) return in_file(file.string(), captions.error());
    const auto hash = hash_files({&file, 1}, observer);
    if (!hash) return hash.error();
    result.emplace_back(track(stated, *captions, footage.lead)).file_hash = *hash;
    if (result.back().captions.empty()) {
      observer.warn({.file = file.string(),
                     .message = captions->empty() ? "none of its subtitles holds any words"
                                                  : "none of its subtitles falls within the clip"});
    }
  }
  auto own = footage.read_captions();
  if (!own) {
    observer.warn({.message = fmt::format("the video's own subtitles are left out ({}); extract "
                                          "them, and give the file with --subtitles",
                                          describe(own.error()))});
    return result;
  }
  std::set<std::string> found;
  std::set<std::string> repeated;
  for (const auto& [stated, captions] : *own) {
    if (captions.empty()) continue;
    // A lesser track does not stand in where the trim leaves nothing of the best.
    if (!found.insert(named(stated)).second) repeated.insert(named(stated));
    if (!taken.insert(named(stated)).second) continue;
    CaptionTrack cut = track(stated, captions, {});
    if (!cut.captions.empty()) result.push_back(std::move(cut));
  }
  for (const SubtitleFile& given : options.subtitles) repeated.erase(named(given.language));
  if (!repeated.empty()) {
    observer.note(
        fmt::format("the video has several subtitle tracks in {}, and only the best of each is "
                    "taken; extract another, and give it with --subtitles LANG=FILE",
                    fmt::join(repeated, ", ")));
  }
  return result;
}

SubtitleFile parse_subtitle_option(const std::string& text) {
  const std::size_t equals = text.find_first_of("=./\\");
  std::error_code ignored;
  if (equals == std::string::npos || text[equals] != '=' || fs::exists(text, ignored)) {
    return {"", text};
  }
  return {text.substr(0, equals), text.substr(equals + 1)};
}

}  // namespace flipbook::core::importer
