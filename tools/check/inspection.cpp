#include "tools/check/inspection.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/exact_case.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/pseudo.hpp"
#include "player/audio/decoder.hpp"
#include "player/audio/sound.hpp"
#include "player/clips/clip_reader.hpp"
#include "player/engine/targets.hpp"
#include "tools/check/frozen_files.hpp"
#include "tools/check/rules.hpp"

namespace flipbook::core {
namespace {

CheckOptions frozen(CheckOptions options) {
  options.files = std::make_shared<FrozenFiles>(std::make_shared<ExactCase>(options.files));
  return options;
}

}  // namespace

Inspection::Inspection(CheckOptions check_options, bool decodes, Inspection* before)
    : options(frozen(std::move(check_options))),
      files(*options.files),
      deep(decodes),
      is_later_turn_(before != nullptr) {
  if (before) {
    used = std::move(before->used);
    sound_peaks = std::move(before->sound_peaks);
    findings_ = std::move(before->findings_);
    said_ = std::move(before->said_);
    examined_ = std::move(before->examined_);
    sound_lengths_ = std::move(before->sound_lengths_);
  }
  Diagnostics found;
  project = read_project(files, found).value_or(Project());
  add(found);
  locale = Locale(files, options.language, project.language);

  std::vector<std::string> names{options.language};
  if (language_tag(options.language).empty()) {
    names = list_stems(files, "strings", ".json");
    std::erase_if(names, is_pseudo);  // which is checked only when it is asked for
    names.push_back(project.language);
  }
  for (const std::string& name : names) {
    if (has_own_turn(name)) continue;
    found = {};
    Strings strings = read_strings(files, name, project.language, found);
    if (is_later_turn_ && !strings.has_file) continue;  // it is only dubbed
    if (found.errors.empty()) languages[language_tag(name)] = std::move(strings);
    add(found);
  }
}

void Inspection::error(Error finding) {
  ++error_count_;
  if (finding.code == ErrorCode::not_found && miscased_.contains({finding.file, finding.place}))
    return;
  note(std::move(finding), findings_.errors);
}

void Inspection::warning(Error finding) {
  note(std::move(finding), findings_.warnings);
}

void Inspection::note(Error finding, std::vector<Error>& among) {
  if (!said_.insert(describe(finding)).second) return;
  // What only a later turn finds is true only in its language, which it may not name.
  const std::string text = describe(finding), lead = "in " + options.language;
  const auto has = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (is_later_turn_ && !has("locales/") && !has("strings/") && !has(lead + ' '))
    finding.message = fmt::format("{}, {}", lead, finding.message);
  among.push_back(std::move(finding));
}

std::string Inspection::stand_in(const std::string& path) {
  std::string file = locale.file(path);
  if (!locale_in(file).empty()) used.insert(file);
  return file;
}

bool Inspection::has_own_turn(const std::string& language) const {
  return language_tag(options.language).empty() && *files.once(language, [&] {
    return Locale(files, language, project.language).key() != locale.key();
  });
}

void Inspection::add(const Diagnostics& found) {
  for (const Error& finding : found.errors) error(finding);
  for (const Error& finding : found.warnings) warning(finding);
}

bool Inspection::examine_once(const std::string& key, const std::function<void()>& examine) {
  const auto [entry, is_new] = examined_.try_emplace(key);
  const std::size_t before = error_count_;
  if (is_new) {
    examine();
    entry->second = error_count_ == before;
  } else if (!entry->second) {
    ++error_count_;
  }
  return entry->second;
}

bool Inspection::check_case(const std::string& path, const Place& place) {
  const auto spelt = check_spelling(*this, path);
  if (!spelt || *spelt == path) return true;
  error(place.fault(
      fmt::format("{} differs in letter case from {}, so it is not found on Linux or in most packs",
                  path, *spelt)));
  miscased_.emplace(place.file, place.path);
  return false;
}

bool Inspection::check_exists(const std::string& path, std::string_view noun, const Place& place) {
  if (!check_case(path, place)) return false;
  if (file_exists(files, stand_in(path))) return true;
  error(place.fault(fmt::format("there is no {} {}{}", noun, path, suggest_file(files, path)),
                    ErrorCode::not_found));
  return false;
}

ResolveContext Inspection::resolve_context() {
  return {files, project, options.language, sequences_in(files),
          [this](auto& path) { return sound_length(path); }};
}

Result<Time> Inspection::sound_length(const std::string& path) {
  const auto measure = [&]() -> Result<Time> {
    if (!deep) {
      auto decoder = Decoder::open(files, path);
      const auto frames = decoder ? decoder->measure() : std::nullopt;
      if (frames && *frames <= FrameRate{decoder->rate(), 1}.index_at(max_scene_duration))
        return FrameRate{decoder->rate(), 1}.start_of(*frames);
    }
    const auto sound = load_sound(options.files, path);
    return sound ? Result<Time>((*sound)->length()) : sound.error();
  };
  auto known = sound_lengths_.find(path);
  if (known == sound_lengths_.end()) known = sound_lengths_.emplace(path, measure()).first;
  return known->second;
}

}  // namespace flipbook::core
