// The words of one scene or cutscene, in the player's language.
#pragma once

#include "formats/project.hpp"
#include "formats/strings.hpp"
#include "player/timeline/scene_assets.hpp"

namespace flipbook::core {

// A strings file that is broken or missing is one minor error, and the authored text shows.
class Translator {
 public:
  struct Words {
    enum class Source : std::uint8_t { authored, strings, captions };

    std::string text;
    std::string language;
    Source source = Source::authored;
    bool in_pseudo = false;  // it is yet to be turned into that, around any markup

    std::string plain() const;  // as it shows where it can have no markup
  };

  // `language` may be spelt as the system does, and is empty for the project's.
  Translator(const FileSource& files, const Project& project, std::string_view language,
             Diagnostics& diagnostics);

  // What its translations are in. For the pseudo language, that is the project's.
  const std::string& language() const { return language_; }
  Words operator()(const std::string& lid, const std::optional<std::string>& authored,
                   const Place& place);
  std::string name(const std::string& lid, const std::string& authored);  // which may be empty
  std::string skip_hint() const;
  // The string for `lid`, else `authored`, and never in the pseudo language. It warns of nothing.
  std::string text(const std::string& lid, const std::string& authored);
  // One for each caption in the list that `choose_captions` gives. `id` is the clip's.
  std::vector<Words> captions(const Sequence& clip, std::string_view id) const;

 private:
  const std::string* find(const std::string& lid, bool has_authored_text);
  Words words_of(const std::string& lid, const std::string* found,
                 const std::string& authored) const;

  std::string authored_language_;
  std::string language_;
  Diagnostics& diagnostics_;
  std::shared_ptr<const Strings> strings_;
  std::optional<Error> missing_file_;  // reported at the first text that needs it
};

}  // namespace flipbook::core
