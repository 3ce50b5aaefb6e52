// A text that is ready to show but for its placeholders, and the filling of those.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/base/limits.hpp"
#include "formats/markup.hpp"
#include "formats/token.hpp"

namespace flipbook::core {

inline constexpr std::size_t max_filled_bytes = mebibyte;  // past it, a text takes no more values

// In the language that shows. Its icons are indices into the sequences.
struct Wording : Markup {
  std::string language;
  bool reads_flags = false;  // as only markup does
};

struct FillValue {
  std::string text;
  std::string language;  // empty unless it has a lid
};

using FillValues = std::map<std::string, FillValue, std::less<>>;

// What the scene tracks on the way down to a text give it, nearest first.
struct ValueScope {
  const FillValues& values;
  const ValueScope* outer = nullptr;
};

void append_value(const FlagValue& value, std::string& text);  // as people write it: 3, not 3.0

// One wording, or several as lines, with the placeholders filled. It keeps its memory when cleared.
class FilledText {
 public:
  void clear();
  // Either may be null. A name that neither has stays as it was typed.
  void add_line(const Wording& wording, const ValueScope* scope, const Flags* flags);

  std::span<const TextRun> runs() const { return {runs_.data(), run_count_}; }
  std::string plain() const;  // without the marks

  std::string text;
  std::string language;  // of its first line
  std::vector<Markup::Pause> pauses;
  // Where it has a character that nobody typed: an icon, or an isolate that keeps a value of the
  // other direction in its place. Each is as long as `icon_mark`.
  std::vector<std::size_t> marks;

 private:
  class Filler;

  std::vector<TextRun> runs_;  // those past the count are kept for their fonts' memory
  std::size_t run_count_ = 0;
};

}  // namespace flipbook::core
