#include "player/timeline/translator.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/locale.hpp"
#include "formats/pseudo.hpp"
#include "player/timeline/captions.hpp"

namespace flipbook::core {

std::string Translator::Words::plain() const {
  return in_pseudo ? pseudo_text(text) : text;
}

Translator::Translator(const FileSource& files, const Project& project, std::string_view language,
                       Diagnostics& diagnostics)
    : authored_language_(language_tag(project.language)),
      language_(language_tag(language)),
      diagnostics_(diagnostics) {
  if (language_.empty()) language_ = authored_language_;
  const auto read = files.once(language_ + '/' + authored_language_, [&] {
    Diagnostics found;
    Strings strings = read_strings(files, language_, authored_language_, found);
    found.errors.erase(std::ranges::unique(found.errors, {}, &Error::file).begin(),
                       found.errors.end());
    return std::pair(std::move(strings), std::move(found));
  });
  strings_ = {read, &read->first};
  std::ranges::copy(read->second.warnings, std::back_inserter(diagnostics.warnings));
  std::ranges::copy(read->second.errors, std::back_inserter(diagnostics.errors));
  if (strings_->is_pseudo) language_ = authored_language_;

  // Someone who asks for "en-GB" can read a project in "en-US".
  const std::string family = authored_language_.substr(0, authored_language_.find('-'));
  if (!strings_->has_file && !serves(family, language_) &&
      matching_languages(language_, list_locales(files)).empty()) {
    missing_file_ = {ErrorCode::not_found, strings_file(language_), "",
                     "there is no such file, so the authored text shows", /*minor=*/true};
  }
}

const std::string* Translator::find(const std::string& lid, bool has_authored_text) {
  if (lid.empty()) return nullptr;
  if (missing_file_) diagnostics_.errors.push_back(*std::exchange(missing_file_, std::nullopt));
  return strings_->find(lid, has_authored_text);
}

// What strings/pseudo.json has is in the pseudo language already.
Translator::Words Translator::words_of(const std::string& lid, const std::string* found,
                                       const std::string& authored) const {
  const bool in_pseudo = strings_->is_pseudo && !strings_->translations.contains(lid);
  if (found) return {*found, language_, Words::Source::strings, in_pseudo};
  return {authored, authored_language_, Words::Source::authored, in_pseudo};
}

Translator::Words Translator::operator()(const std::string& lid,
                                         const std::optional<std::string>& authored,
                                         const Place& place) {
  const std::string* found = find(lid, authored.has_value());
  if (found || authored || lid.empty()) return words_of(lid, found, authored.value_or(""));
  diagnostics_.warnings.push_back(place.fault(
      fmt::format(R"("{}" is not in {}, and there is no "text")", lid, strings_file(language_))));
  return {lid, authored_language_};
}

std::string Translator::name(const std::string& lid, const std::string& authored) {
  return words_of(lid, find(lid, !authored.empty()), authored).plain();
}

std::string Translator::text(const std::string& lid, const std::string& authored) {
  const std::string* found = find(lid, !authored.empty());
  return found ? *found : authored;
}

std::string Translator::skip_hint() const {
  return words_of(skip_hint_lid, strings_->find(skip_hint_lid), default_skip_hint).plain();
}

std::vector<Translator::Words> Translator::captions(const Sequence& clip,
                                                    std::string_view id) const {
  std::vector<Words> all;
  const auto* chosen = choose_captions(clip, language_, authored_language_);
  if (!chosen) return all;
  const auto& [language, list] = *chosen;
  // Strings translate one list, and give way to any other that is in the player's language.
  const bool is_authored = serves(language, authored_language_);
  const bool is_source = chosen == choose_captions(clip, authored_language_, authored_language_) &&
                         (is_authored || !serves(language, language_));
  const std::vector<std::string> lids = caption_lids(id, list);
  all.reserve(list.size());
  for (const std::string& lid : lids) {
    const std::string* found = is_source ? strings_->find(lid, is_authored) : nullptr;
    Words& words = all.emplace_back(words_of(lid, found, list[all.size()].text));
    if (found) continue;
    words.language = language;
    words.source = Words::Source::captions;
  }
  return all;
}

}  // namespace flipbook::core
