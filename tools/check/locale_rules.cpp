// Files under locales/ that no player reads, and voices that a language has left out.
#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/pack/manifest.hpp"
#include "formats/pseudo.hpp"
#include "player/engine/targets.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

// By its shape alone: two or three letters, and then parts such as a script or a region.
bool looks_like_language(const std::string& name) {
  const std::string tag = language_tag(name);
  const std::vector<std::string_view> parts = split_fields(tag, '-');
  const auto is_part = [](std::string_view part) {
    return !part.empty() && part.size() <= 8 &&
           std::ranges::all_of(part, [](unsigned char c) { return std::isalnum(c) != 0; });
  };
  return std::ranges::all_of(parts, is_part) && parts[0].size() >= 2 && parts[0].size() <= 3;
}

std::size_t count_pictures(const FileSource& files, const std::string& folder) {
  Diagnostics ignored;
  return read_clip(files, folder, ignored).value_or(Clip()).frames.size();
}

class StandInRules {
 public:
  explicit StandInRules(Inspection& inspection)
      : inspection_(inspection), files_(inspection.files), project_(inspection.project) {}

  void check_language(const std::string& name) {
    const std::string folder = join_path(locales_folder, name);
    std::vector<std::string> known = list_stems(files_, "strings", ".json");
    known.push_back(project_.language);
    const auto is_it = [&](const std::string& other) { return is_same_language(name, other); };
    const std::vector<std::string> serving = matching_languages(name, list_locales(files_));
    if (name.find('.') != std::string::npos ||
        !(looks_like_language(name) || is_pseudo(name) || std::ranges::any_of(known, is_it))) {
      warn(folder, fmt::format(R"("{}" is no language tag, such as de or pt-BR, so no player )"
                               "gets these files{}",
                               name, did_you_mean(name, known)));
    } else if (!serving.empty() && serving[0] != name) {
      warn(folder, fmt::format("these files are never read, since {}/{} is the same language",
                               locales_folder, serving[0]));
    } else {
      const Locale locale(files_, name, project_.language);
      is_outranked_ =
          std::ranges::find(locale.folders(), "") < std::ranges::find(locale.folders(), name);
      check_folder(folder);
    }
  }

 private:
  void warn(const std::string& path, std::string message) {
    inspection_.warning({ErrorCode::invalid, path, "", std::move(message)});
  }

  void check_folder(const std::string& folder) {
    for (const std::string& name : list_stems(files_, folder, "")) {
      const std::string path = join_path(folder, name), own(without_locale(path));
      const bool is_file = file_exists(files_, path);
      const bool is_clip = !is_file && holds_clip(files_, path) &&
                           (parent_path(own) == "clips" || files_.size(own + "/clip.json"));
      if (!may_have_stand_in(is_file ? own : own + '/')) {
        warn(path, is_file ? fmt::format("it is never read: {} is the same in every language", own)
                           : fmt::format("it is never read: the strings of a language are in {}",
                                         strings_file(std::string(locale_in(path)))));
      } else if (is_file || is_clip) {
        check_stand_in(path, own, is_clip);
      } else if (!inspection_.options.is_link(path) || !files_.list(own).empty()) {
        check_folder(path);
      }
    }
  }

  void check_stand_in(const std::string& path, const std::string& own, bool is_clip) {
    const auto spelt = check_spelling(inspection_, own);
    if (spelt && *spelt != own) {
      inspection_.error({ErrorCode::invalid, path, "",
                         fmt::format("it differs in letter case from {}, so it does not stand in "
                                     "for that",
                                     *spelt)});
    } else if (!spelt) {
      if (!is_pack_ && !inspection_.used.contains(path) && !is_for_the_game(own))
        warn(path, fmt::format("it stands in for nothing: there is no {}, and nothing uses one{}",
                               own, advice_for(own)));
    } else if (is_outranked_) {
      warn(path, fmt::format("it is never read, since {} is in the project's own language", own));
    } else if (is_clip && !files_.size(path + "/clip.json") && files_.size(own + "/clip.json")) {
      const std::size_t has = count_pictures(files_, path), had = count_pictures(files_, own);
      if (has == had) return;
      warn(path, fmt::format("it stands in for the whole of {}, with {} of its {} frames; frames "
                             "of the two are never mixed, so give it all, or a clip.json",
                             own, has, had));
    }
  }

  // A glob is taken to cover all that starts as it does.
  bool is_for_the_game(const std::string& own) const {
    const auto keeps = [&](const std::string& id) { return clip_folder(id) == own; };
    const auto includes = [&](std::string_view glob) {
      return own.starts_with(without_locale(glob.substr(0, glob.find_first_of("*?"))));
    };
    return std::ranges::any_of(project_.keep, keeps) ||
           std::ranges::any_of(project_.pack.include, includes);
  }

  // About the first name on the way to it that the project lacks.
  std::string advice_for(std::string own) const {
    while (!parent_path(own).empty() && files_.list(std::string(parent_path(own))).empty())
      own = std::string(parent_path(own));
    const std::string folder(parent_path(own));
    const auto by_stem = files_.once(folder, [&] {
      std::map<std::string, std::string, std::less<>> names;
      for (const std::string& name : list_stems(files_, folder, ""))
        names.emplace(file_stem(name), name);
      return names;
    });
    if (const auto twin = by_stem->find(file_stem(own)); twin != by_stem->end()) {
      return fmt::format(R"(; did you mean "{}"? Sounds and images are told by their content, so )"
                         "the same name serves for any format",
                         twin->second);
    }
    if (parent_path(folder) == "clips" && !is_image_name(own)) {
      Diagnostics ignored;
      if (const auto sound = read_clip(files_, folder, ignored).value_or(Clip()).audio)
        return fmt::format(R"(; to dub the clip, name it "{}", whatever its format)", *sound);
    }
    return suggest_file(files_, own);
  }

  Inspection& inspection_;
  const FileSource& files_;
  const Project& project_;
  const bool is_pack_ = bool(files_.size(manifest_file));  // which holds only what is used
  bool is_outranked_ = false;  // the folder in hand, by the project's own files
};

struct SpokenSound {
  std::string path, file, place;
};

void gather_voices(const Inspection& inspection, const Target& target,
                   std::vector<SpokenSound>& voices) {
  Diagnostics ignored;
  const std::string& file = target.path;
  if (target.is_cutscene()) {
    for_each_step(read_cutscene(inspection.files, file, ignored).value_or(Cutscene()),
                  [&](const ScriptStep& step, const std::string& place) {
                    if (!step.voice.empty()) voices.push_back({step.voice, file, place + ".voice"});
                  });
  } else if (target.kind == Target::Kind::scene) {
    const Scene scene = read_scene(inspection.files, file, ignored).value_or(Scene());
    for (const FoundTrack& found : all_tracks(scene)) {
      const auto* audio = std::get_if<AudioTrack>(found.track);
      if (audio && audio->bus == Bus::voice)
        voices.push_back({audio->src, file, found.place + ".src"});
    }
  }
}

}  // namespace

void check_stand_ins(Inspection& inspection, const std::string& only) {
  const Locale chosen(inspection.files, only, inspection.project.language);
  StandInRules rules(inspection);
  for (const std::string& name : list_stems(inspection.files, locales_folder, "")) {
    if (inspection.files.list(join_path(locales_folder, name)).empty()) continue;
    if (only.empty() || std::ranges::count(chosen.folders(), name) > 0) rules.check_language(name);
  }
}

void check_dubbing(Inspection& inspection, std::span<const Target> targets) {
  const Locale& locale = inspection.locale;
  const std::span ahead(locale.folders().begin(), std::ranges::find(locale.folders(), ""));
  if (ahead.empty()) return;
  std::vector<SpokenSound> voices;
  for (const Target& target : targets) gather_voices(inspection, localised(target, locale), voices);
  const auto is_dubbed = [&](const SpokenSound& voice) {
    return std::ranges::count(ahead, locale_in(locale.file(voice.path))) > 0;
  };
  const auto dubbed = std::ranges::find_if(voices, is_dubbed);
  if (dubbed == voices.end()) return;
  const std::string folder(locale_in(locale.file(dubbed->path)));
  std::set<std::string> said;
  for (const SpokenSound& voice : voices) {
    const std::string heard = locale.file(voice.path);
    if (is_dubbed(voice) || !file_exists(inspection.files, heard) || !said.insert(heard).second)
      continue;
    inspection.warning({ErrorCode::not_found, voice.file, voice.place,
                        fmt::format("{} has other voices but no {}, so {} is heard", folder,
                                    path_in_locale(folder, voice.path), heard)});
  }
}

bool changes_pictures(const Inspection& inspection) {
  return std::ranges::any_of(inspection.used, [&](const std::string& path) {
    return std::ranges::count(inspection.locale.folders(), locale_in(path)) > 0 &&
           !inspection.sound_peaks.contains(path);
  });
}

}  // namespace flipbook::core
