#include "importer/store/caption_edits.hpp"

#include <algorithm>
#include <set>

namespace flipbook::core::importer {
namespace {

using Captions = std::vector<Caption>;

constexpr std::string_view captions_prefix = "captions/";

std::string baked_key(const std::string& language) {
  return std::string(captions_prefix) + language;
}

std::string source_key(const std::string& language) {
  return baked_key(language) + "/source";
}

Stretch stretch_of(const Clip& clip) {
  return {clip.source->from, frame_starts(clip).back()};
}

Captions captions_in(const Clip& clip, const std::string& language) {
  const auto found =
      std::ranges::find(clip.captions, language, &Named<Captions>::value_type::first);
  return found == clip.captions.end() ? Captions() : found->second;
}

std::multiset<std::string> subtitle_hashes(const Clip& clip) {
  std::multiset<std::string> hashes;
  for (const Json& file : clip.source->options["subtitles"].items()) {
    if (const std::string* hash = file["hash"].string()) hashes.insert(*hash);
  }
  return hashes;
}

// Without checksums, only the hashes of whole files can tell. `track` may be null.
bool has_same_files(const Clip& old, const Clip& clip, const CaptionTrack* track) {
  const auto before = subtitle_hashes(old);
  if (track != nullptr && !track->file_hash.empty()) return before.contains(track->file_hash);
  return before.size() <= subtitle_hashes(clip).size() &&
         (track == nullptr || old.source->hash == clip.source->hash);
}

// The same files say the same, even if the importer has since come to read them better.
bool has_same_source(const Clip& old, const Clip& clip, const CaptionTrack& track) {
  const auto files = [&](const Clip& of) {
    std::set<std::string> languages;  // those that may be the track's, or displace it
    for (const Json& file : of.source->options["subtitles"].items()) {
      const std::string* language = file["language"].string();
      if (language && (track.file_hash.empty() || file["hash"].text() == track.file_hash))
        languages.insert(*language);
    }
    return languages;
  };
  return has_same_files(old, clip, &track) && std::ranges::includes(files(clip), files(old));
}

// `edited` on the new clip's clock, with what the source has outside the old clip.
Captions follow_trim(Captions edited, const Captions& source, Stretch was, Stretch now) {
  if (edited.empty() || (was.from == now.from && was.length == now.length)) return edited;
  const Time start = was.from - now.from;  // of the old clip, in the new one
  const Time end = start + was.length;
  edited = cut_captions(std::move(edited), {-start, now.length});
  Captions around;
  for (const Caption& caption : source) {
    if (caption.out <= start || caption.in >= end) {
      around.push_back(caption);
      continue;
    }
    for (Caption& cut : edited) {
      if (caption.in < start && cut.in == start) cut.in = caption.in;
      if (caption.out > end && cut.out == end) cut.out = caption.out;
    }
  }
  edited.insert(edited.end(), around.begin(), around.end());
  std::ranges::stable_sort(edited, {}, &Caption::in);
  return edited;
}

}  // namespace

std::vector<Caption> cut_captions(std::vector<Caption> captions, Stretch stretch) {
  for (Caption& caption : captions) {
    caption.in = std::max(caption.in - stretch.from, Time(0));
    caption.out = std::min(caption.out - stretch.from, stretch.length);
  }
  std::erase_if(captions, [](const Caption& caption) { return caption.out <= caption.in; });
  return captions;
}

Named<Captions> captions_of(std::span<const CaptionTrack> tracks) {
  Named<Captions> captions;
  for (const CaptionTrack& track : tracks) {
    if (!track.captions.empty()) captions.emplace_back(track.language, track.captions);
  }
  return captions;
}

void record_captions(std::span<const CaptionTrack> tracks, Checksums& checksums) {
  std::erase_if(checksums,
                [](const auto& line) { return line.first.starts_with(captions_prefix); });
  for (const CaptionTrack& track : tracks) {
    checksums[baked_key(track.language)] = checksum_of(track.captions);
    checksums[source_key(track.language)] = track.checksum;
  }
}

CarriedEdits carry_caption_edits(const Clip& old, const Checksums& baked,
                                 std::span<const CaptionTrack> tracks, Clip& clip) {
  // A language that only the old clip has was written by hand, or its source is no longer given.
  std::vector<CaptionTrack> result(tracks.begin(), tracks.end());
  for (const auto& [language, captions] : old.captions) {
    if (std::ranges::count(tracks, language, &CaptionTrack::language) == 0)
      result.push_back({language});
  }
  const Stretch was = stretch_of(old), now = stretch_of(clip);
  CarriedEdits edits;
  for (CaptionTrack& track : result) {
    const std::string& language = track.language;
    const Captions mine = captions_in(old, language);
    const bool edited = baked.contains(baked_key(language))
                            ? !matches(baked, baked_key(language), checksum_of(mine))
                            : !mine.empty();
    if (!edited) continue;
    const bool has_source = !track.checksum.empty();
    const bool carried = baked.empty() ? has_same_files(old, clip, has_source ? &track : nullptr)
                                       : !has_source ||
                                             matches(baked, source_key(language), track.checksum) ||
                                             has_same_source(old, clip, track);
    const bool cut_off = cut_captions(mine, {now.from - was.from, now.length}).size() <
                         cut_captions(mine, {Time(0), Time::max()}).size();
    if (!carried || cut_off) edits.lost.push_back(language);
    if (!carried) continue;
    Captions moved = follow_trim(mine, track.captions, was, now);
    if (moved != track.captions) edits.kept.push_back(language);
    track.captions = std::move(moved);
  }
  clip.captions = captions_of(result);
  return edits;
}

}  // namespace flipbook::core::importer
