// Reads a text in each language that is checked, and reports what is wrong with its markup.
#pragma once

#include "player/timeline/translator.hpp"
#include "player/timeline/wording.hpp"
#include "tools/check/inspection.hpp"

namespace flipbook::core {

// A text as a scene or a cutscene has it.
struct WrittenText {
  std::optional<std::string> text;
  std::string lid;
  Place owner;  // of those two fields
  bool is_markup = false;
  bool may_pause = false;
  bool is_speaker = false;  // whose name is never markup
};

// What one language shows, with the values of one scene track or of none.
struct ShownText {
  FilledText filled;
  std::string what;        // for messages: "the text in de"
  std::string file, path;  // of that scene track, where it gave any
  std::string counts;      // that chose its plurals' forms, to follow `what`: ", with gold at 21,"
  bool is_pseudo = false;

  Place place(const Place& otherwise) const { return file.empty() ? otherwise : Place{file, path}; }
};

// One text with each of the forms that flags can give its plurals, the longest first.
using ShownForms = std::vector<ShownText>;

class Proofreader {
 public:
  Proofreader(Inspection& inspection, std::shared_ptr<const FontSet> fonts)
      : inspection_(inspection), fonts_(std::move(fonts)) {}

  std::vector<ShownForms> read(const WrittenText& written);  // each that differs, once
  // `track` has neither text nor lid. `place` is where the caption's words stand, and `source` is
  // what they translate, if they do.
  ShownForms read(const WrittenText& track, const Translator::Words& caption, const Place& place,
                  const std::optional<std::string>& source);

  const FontSet& fonts() const { return *fonts_; }  // with those that markup has named so far

 private:
  struct Giving;

  Wording wording_of(const WrittenText& written, const Translator::Words& words,
                     const Place& place);
  void check_names(const WrittenText& written, const Wording& wording, const Giving& giving,
                   const Place& place);
  void check_unread(const WrittenText& written, const Translator::Words& words,
                    const Wording& wording, const Place& place);
  void compare_names(const WrittenText& written, const Wording& translation,
                     const std::string& source_name, const Place& place);
  std::vector<Giving> givings_of(const std::string& file, const Wording& wording) const;

  Inspection& inspection_;
  std::shared_ptr<const FontSet> fonts_;
  Diagnostics opening_;                            // of icons and strings, which other rules report
  std::map<std::string, Translator> translators_;  // by language
  SceneAssets assets_{inspection_.resolve_context(), opening_};
};

// Of the files that serve `language`, the one whose string shows.
std::string file_with_string(const FileSource& files, const std::string& language,
                             const std::string& lid);

}  // namespace flipbook::core
