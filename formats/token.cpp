#include "formats/token.hpp"

#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

std::string escape_argument(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '|' || c == '=' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

// Moves the argument at the front of `rest` into `token`; false when it was the last.
bool take_argument(std::string_view& rest, Token& token) {
  std::optional<std::string> name;
  std::string value;
  bool more = false;
  while (!rest.empty() && !more) {
    const char c = rest[0];
    rest.remove_prefix(1);
    // Any other backslash is itself, as in a path typed on Windows.
    if (c == '\\' && rest.find_first_of("|=\\") == 0) {
      value += rest[0];
      rest.remove_prefix(1);
    } else if (c == '=' && !name && is_word(trim(value))) {
      name = trim(value);
      value.clear();
    } else if (c == '|') {
      more = true;
    } else {
      value += c;
    }
  }
  if (name) {
    token.named.emplace_back(std::move(*name), std::move(value));
  } else {
    token.args.push_back(std::move(value));
  }
  return more;
}

}  // namespace

Result<Token> parse_token(std::string_view text) {
  const std::size_t colon = text.find(':');
  Token token{std::string(trim(text.substr(0, colon)))};
  if (token.verb.empty() || token.verb.find_first_of(" \t\r\n|=") != std::string::npos) {
    return Error{.message = fmt::format("\"{}\" is not a token; write VERB or VERB:arg|arg", text)};
  }
  std::string_view rest = colon == std::string_view::npos ? "" : text.substr(colon + 1);
  for (bool more = !rest.empty(); more;) more = take_argument(rest, token);
  return token;
}

std::string format_token(const Token& token) {
  std::string text = token.verb;
  char separator = ':';
  for (const std::string& arg : token.args) {
    text += std::exchange(separator, '|') + escape_argument(arg);
  }
  for (const auto& [name, value] : token.named) {
    text += std::exchange(separator, '|') + name + '=' + escape_argument(value);
  }
  return text;
}

FlagValue parse_flag_value(std::string_view text) {
  if (equal_ignoring_case(text, "true")) return true;
  if (equal_ignoring_case(text, "false")) return false;
  if (const auto number = parse_number(text)) return *number;
  return std::string(text);
}

}  // namespace flipbook::core
