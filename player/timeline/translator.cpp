#include "player/timeline/translator.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace flipbook::core {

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

  // Someone who asks for "en-GB" can read a project in "en-US".
  const std::string family = authored_language_.substr(0, authored_language_.find('-'));
  if (!strings_->has_file && !serves(family, language_)) {
    missing_file_ = {ErrorCode::not_found, strings_file(language_), "",
                     "there is no such file, so the authored text shows", /*minor=*/true};
  }
}

const std::string* Translator::find(const std::string& lid, bool has_authored_text) {
  if (lid.empty()) return nullptr;
  if (missing_file_) diagnostics_.errors.push_back(*std::exchange(missing_file_, std::nullopt));
  return strings_->find(lid, has_authored_text);
}

Translator::Words Translator::operator()(const std::string& lid,
                                         const std::optional<std::string>& authored,
                                         const Place& place) {
  if (const std::string* found = find(lid, authored.has_value()))
    return {*found, language_, Words::Source::strings};
  if (!authored && !lid.empty()) {
    diagnostics_.warnings.push_back(place.fault(
        fmt::format(R"("{}" is not in {}, and there is no "text")", lid, strings_file(language_))));
  }
  return {authored.value_or(lid), authored_language_};
}

std::string Translator::name(const std::string& lid, const std::string& authored) {
  const std::string* found = find(lid, !authored.empty());
  return found ? *found : authored;
}

std::string Translator::skip_hint() const {
  const std::string* hint = strings_->find(skip_hint_lid);
  return hint ? *hint : "Hold to skip";
}

}  // namespace flipbook::core
