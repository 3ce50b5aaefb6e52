// The texts of one scene or cutscene, in the order in which a player meets them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "formats/write/json_editor.hpp"

namespace flipbook::core {

struct AuthoredText {
  enum class Kind {
    words,        // of a text track, a line, an option or a value
    plain_value,  // a value that is only a string, and so has no place for a lid
    speaker,
    cast,
    caption,
    hint,
  };

  Kind kind = Kind::words;
  std::string lid;  // empty until it is given one
  std::optional<std::string> text;
  std::string file;
  JsonPath path;        // of the object that holds it
  std::string speaker;  // who says it, as the line names them; or whose name it is
  std::string note;     // for its translator
  bool markup = false;

  const char* text_field() const;
  const char* lid_field() const { return kind == Kind::speaker ? "speakerLid" : "lid"; }
  std::string lid_place() const;  // "steps[2].lid"
  bool needs_lid() const;         // it has none, and has words and a place for one
};

// A scene, cutscene or clip that another plays.
struct StoryLink {
  std::string target;   // a file, or a clip's folder
  bool queued = false;  // it waits until what is playing has ended
};

using StoryBeat = std::variant<AuthoredText, StoryLink>;

// The time in its source video, in milliseconds, at which the clip of this id starts.
using ClipStart = std::function<double(const std::string& id)>;

// The document need only be JSON, not valid. It is a cutscene if it has steps.
std::vector<StoryBeat> beats_of(const Json& document, const std::string& file,
                                const ClipStart& clip_start = {});

// Those of its texts that have a lid.
std::vector<AuthoredText> texts_of(const Json& document, const std::string& file);

// Nothing but spaces, of any width, and line ends.
bool is_blank(std::string_view text);
bool has_letter(std::string_view text);  // all that is not ASCII counts

std::string in_quotes(std::string_view text);  // on one line, for a message

}  // namespace flipbook::core
