// Shader text as tokens, and tokens as text again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flipbook::core::glsl {

struct Token {
  enum class Kind : std::uint8_t { mark, word, number, end_of_macro };

  std::string text;  // rewriting a token is editing this; empty leaves it out
  int line = 0;
  Kind kind = Kind::mark;
  bool starts_line = false;
  bool after_space = false;
  bool settled = false;  // a macro's name within that macro, which never expands
};

using Tokens = std::vector<Token>;

// Leaves out comments. A character that GLSL lacks becomes a mark.
Tokens tokenize(std::string_view text);

// Has the driver report `directive`, such as "#error too long", at `line`. Nothing may follow it.
Token complaint(int line, std::string_view directive);

// Puts each token on its own line number, in whatever order they come.
class Writer {
 public:
  explicit Writer(int first_line) : line_(first_line) {}

  void go_to(int line);
  void add(std::string_view text);
  void add(const Token& token);
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  int line_;
};

std::string join(std::initializer_list<std::string_view> parts);
bool is_among(std::string_view word, std::string_view words);  // which spaces part

int precedence(std::string_view mark);  // of a binary operator, from 1 for ||; else 0

// Arithmetic on constants. There is no result for a fraction, or outside 32 bits.
using Whole = std::optional<std::int64_t>;
Whole whole_number(std::string_view literal);
Whole fold(char sign, Whole operand);
Whole fold(Whole left, std::string_view mark, Whole right);

}  // namespace flipbook::core::glsl
