#include "importer/pack/pack_languages.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/pseudo.hpp"
#include "formats/strings.hpp"

namespace flipbook::core::importer {

void PackLanguages::choose(std::vector<std::string> wanted, const std::string& authored) {
  authored_ = authored;
  wanted_ = std::move(wanted);
  shipped_ = {authored};
  known_ = {authored};
  const auto take = [&](const std::vector<std::string>& names, const auto& path_of) {
    const std::vector<std::string> kept = sifted(names);
    for (const std::string& name : names) {
      known_.insert(name);
      if (std::ranges::count(kept, name) == 0) {
        dropped_.insert(path_of(name));
      } else if (std::ranges::count(shipped_, name) == 0) {
        shipped_.push_back(name);
      }
    }
  };
  take(list_stems(files_, "strings", ".json"), strings_file);
  take(list_locales(files_), [](const auto& name) { return join_path(locales_folder, name); });
}

std::vector<std::string> PackLanguages::sifted(const std::vector<std::string>& names) const {
  if (wanted_.empty()) return names;
  std::vector<std::string> kept = matching_languages(authored_, names);
  for (const std::string& language : wanted_)
    std::ranges::copy(matching_languages(language, names), std::back_inserter(kept));
  return kept;
}

bool PackLanguages::is_dropped(std::string_view path) const {
  while (!path.empty() && !dropped_.contains(std::string(path))) path = parent_path(path);
  return !path.empty();
}

void PackLanguages::sift(Named<std::vector<Caption>>& captions) {
  std::vector<std::string> names(captions.size());
  std::ranges::transform(captions, names.begin(), [](const auto& list) { return list.first; });
  known_.insert(names.begin(), names.end());
  std::vector<std::string> kept = sifted(names);
  // Without a list in the project's language, the first is what every language falls back to.
  if (!names.empty() && matching_languages(authored_, names).empty()) kept.push_back(names[0]);
  std::erase_if(captions,
                [&](const auto& list) { return std::ranges::count(kept, list.first) == 0; });
}

Status PackLanguages::check_wanted() const {
  const std::vector<std::string> known(known_.begin(), known_.end());
  const std::string family(split_fields(language_tag(authored_), '-')[0]);
  for (const std::string& language : wanted_) {
    if (is_pseudo(language) || serves(family, language)) continue;
    if (!matching_languages(language, known).empty()) continue;
    // "pt" does not reach "pt-BR", which is then the likeliest.
    const auto kin = std::ranges::find_if(known, [&](auto& one) { return serves(language, one); });
    return Error{ErrorCode::usage, "", "--lang",
                 fmt::format(R"(the project has no language "{}", only {}{})", language,
                             fmt::join(known, ", "),
                             kin == known.end() ? did_you_mean(language, known)
                                                : fmt::format(R"(; did you mean "{}"?)", *kin))};
  }
  return {};
}

std::vector<std::string> PackLanguages::list(const std::string& folder) const {
  std::vector<std::string> names = files_.list(folder);
  std::erase_if(names,
                [&](const auto& name) { return dropped_.contains(join_path(folder, name)); });
  return names;
}

FileSource::Answer PackLanguages::recall(const Question& question,
                                         const std::function<Answer()>& make) const {
  Answer& answer = answers_[question];
  if (!answer) answer = make();
  return answer;
}

}  // namespace flipbook::core::importer
