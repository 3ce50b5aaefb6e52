#include "player/glsl/preprocessor.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace flipbook::core::glsl {
namespace {

constexpr std::size_t max_expansion = 2'000'000;  // characters, over all uses of all macros
constexpr std::size_t max_macro_parameters = 256;
constexpr int max_macro_nesting = 64;  // of calls within arguments, and of an #if's parentheses
constexpr int max_line = 1'000'000'000;

constexpr std::string_view predefined =
    "#define __VERSION__ 330\n#define __FILE__ 0\n#define __LINE__ 0\n"
    "#define GL_core_profile 1\n#define GL_FRAGMENT_PRECISION_HIGH 1\n";

using Line = std::span<const Token>;

struct Macro {
  bool takes_arguments = false;
  Tokens parameters;
  Tokens body;
  bool is_expanding = false;
};

// The value of the expanded rest of an #if.
class Condition {
 public:
  explicit Condition(Line tokens) : rest_(tokens) {}

  Whole value() {
    const Whole result = binary(1, 0);
    return is_sound_ && rest_.empty() ? result : std::nullopt;
  }

 private:
  const Token* take() {
    is_sound_ &= !rest_.empty();
    if (!is_sound_) return nullptr;
    const Token* token = rest_.data();
    rest_ = rest_.subspan(1);
    return token;
  }

  Whole binary(int lowest, int depth) {
    Whole left = unary(depth);
    while (is_sound_ && !rest_.empty() && precedence(rest_[0].text) >= lowest) {
      const std::string_view mark = take()->text;
      left = fold(left, mark, binary(precedence(mark) + 1, depth));
    }
    return left;
  }

  Whole unary(int depth) {
    is_sound_ &= depth < max_macro_nesting;
    const Token* token = take();
    if (!token) return {};
    if (token->kind == Token::Kind::word) return 0;  // ES would refuse it
    if (token->kind == Token::Kind::number) return whole_number(token->text);
    if (is_among(token->text, "+ - ~ !")) return fold(token->text[0], unary(depth + 1));
    const Whole inner = binary(1, depth + 1);
    const Token* closer = take();
    is_sound_ &= token->text == "(" && closer && closer->text == ")";
    return inner;
  }

  Line rest_;
  bool is_sound_ = true;
};

class Preprocessor {
 public:
  void read(std::string_view text) {
    Tokens tokens = tokenize(text);
    for (std::size_t first = 0, end = 0; first < tokens.size() && !mistake_; first = end) {
      do {
        tokens[end++].line += line_shift_;
      } while (end < tokens.size() && !tokens[end].starts_line);
      const Line line(&tokens[first], end - first);
      line_ = line[0].line;
      if (line[0].text != "#") {
        if (is_live()) append(waiting_, line);
      } else if (line.size() > 1) {
        obey(line[1].text, line.subspan(2));
      }
    }
  }

  Tokens finish() {
    flush();
    if (!branches_.empty()) fail("an #if has no #endif");
    if (mistake_) output_.push_back(*mistake_);
    return std::move(output_);
  }

 private:
  enum class Branch { taken, awaited, passed };

  static void append(Tokens& tokens, Line more) {
    for (const Token& token : more) tokens.emplace_back() = token;
  }

  bool is_live() const { return branches_.empty() || branches_.back() == Branch::taken; }

  void fail(std::string_view message) {
    if (!mistake_) mistake_ = complaint(line_, join({"#error ", message}));
  }

  void obey(std::string_view directive, Line rest) {
    if (is_among(directive, "if ifdef ifndef")) {
      branches_.push_back(is_live() ? test(directive, rest) : Branch::passed);
    } else if (is_among(directive, "elif else endif")) {
      if (branches_.empty()) return fail(join({"#", directive, " has no #if"}));
      if (directive == "endif") return branches_.pop_back();
      branches_.back() =
          branches_.back() == Branch::awaited ? test(directive, rest) : Branch::passed;
    } else if (!is_live() || is_among(directive, "version extension pragma")) {
      return;
    } else if (directive == "line") {
      const Tokens numbers = expand_directive(rest);
      const Whole next = numbers.empty() ? Whole() : whole_number(numbers[0].text);
      if (!next || *next > max_line) return fail("#line needs a number");
      line_shift_ += static_cast<int>(*next) - line_ - 1;
    } else if (is_among(directive, "define undef")) {
      if (rest.empty() || rest[0].kind != Token::Kind::word) return fail("a macro needs a name");
      flush();
      if (directive == "define") return define(rest[0].text, rest.subspan(1));
      macros_.erase(rest[0].text);
    } else {
      Writer whole(0);
      for (const Token& token : rest) whole.add(token.text);
      mistake_ = complaint(line_, join({"#", directive, " ", whole.text()}));
    }
  }

  Branch test(std::string_view directive, Line rest) {
    Whole holds;
    if (directive == "else") {
      holds = 1;
    } else if (directive.ends_with("if")) {
      holds = Condition(expand_directive(rest)).value();
    } else if (!rest.empty()) {
      holds = macros_.contains(rest[0].text) == (directive == "ifdef");
    }
    if (!holds) fail(join({"the condition of this #", directive, " is not a whole number"}));
    return holds == 0 ? Branch::awaited : Branch::taken;
  }

  void define(const std::string& name, Line rest) {
    Macro macro{.takes_arguments = !rest.empty() && rest[0].text == "(" && !rest[0].after_space};
    std::size_t at = 0;
    if (macro.takes_arguments) {
      for (at = 1; at < rest.size() && rest[at].text != ")"; ++at) {
        if (rest[at].text != ",") macro.parameters.push_back(rest[at]);
      }
      if (at++ == rest.size()) return fail("a macro's parameters have no end");
      if (macro.parameters.size() > max_macro_parameters) return fail("too many parameters");
    }
    append(macro.body, rest.subspan(at));
    const auto [entry, is_new] = macros_.try_emplace(name);
    if (!is_new &&
        !std::ranges::equal(entry->second.body, macro.body, {}, &Token::text, &Token::text)) {
      fail(join({"the macro ", name, " is already defined"}));
    }
    entry->second = std::move(macro);
  }

  // Text waits until the macros change, because a macro's arguments may span lines.
  void flush() {
    const int line = line_;
    expand(waiting_, output_, 0);
    waiting_.clear();
    line_ = line;
  }

  Tokens expand_directive(Line rest) {
    Tokens expanded;
    in_directive_ = true;
    expand(rest, expanded, 0);
    in_directive_ = false;
    return expanded;
  }

  // `stack` holds the tokens to come, the next one last.
  const Token* peek(Tokens& stack) {
    while (!stack.empty() && stack.back().kind == Token::Kind::end_of_macro) {
      macros_[stack.back().text].is_expanding = false;
      stack.pop_back();
    }
    return stack.empty() || mistake_ ? nullptr : &stack.back();
  }

  Token pop(Tokens& stack) {
    if (!peek(stack)) return {};
    Token token = std::move(stack.back());
    stack.pop_back();
    return token;
  }

  static void push(Tokens& stack, Line tokens) {
    for (std::size_t i = tokens.size(); i-- > 0;) stack.emplace_back() = tokens[i];
  }

  void expand(Line input, Tokens& output, int depth) {
    if (depth > max_macro_nesting) return fail("macros are nested too deeply");
    Tokens stack;
    push(stack, input);
    while (peek(stack)) {
      Token token = pop(stack);
      if (depth == 0) line_ = token.line;
      if (token.text == "__LINE__") token = {std::to_string(line_), line_, Token::Kind::number};
      if (token.text == "defined" && in_directive_) {
        Token name = pop(stack);
        if (name.text == "(") {
          name = pop(stack);
          if (pop(stack).text != ")") fail("\"defined(\" needs a name and \")\"");
        }
        token = {macros_.contains(name.text) ? "1" : "0", line_, Token::Kind::number};
      }
      const auto found = macros_.find(token.text);
      Macro* macro = found == macros_.end() ? nullptr : &found->second;
      token.settled |= macro && macro->is_expanding;
      if (!macro || token.settled ||
          (macro->takes_arguments && !(peek(stack) && stack.back().text == "("))) {
        output.push_back(std::move(token));
        continue;
      }
      const Tokens replacement =
          substitute(*macro, take_arguments(token.text, *macro, stack), depth);
      macro->is_expanding = true;
      token.kind = Token::Kind::end_of_macro;
      stack.push_back(std::move(token));
      push(stack, replacement);
    }
  }

  std::vector<Tokens> take_arguments(std::string_view name, const Macro& macro, Tokens& stack) {
    if (!macro.takes_arguments) return {};
    std::vector<Tokens> arguments(1);
    pop(stack);
    for (int open = 1; !mistake_;) {
      if (!peek(stack)) fail(join({"the arguments of the macro ", name, " have no end"}));
      Token token = pop(stack);
      open += (token.text == "(") - (token.text == ")");
      if (open == 0) break;
      if (open == 1 && token.text == ",") {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(token));
      }
    }
    if (macro.parameters.empty() && arguments[0].empty()) arguments.pop_back();
    if (arguments.size() != macro.parameters.size()) {
      fail(join({"the macro ", name, " is given the wrong number of arguments"}));
    }
    return arguments;
  }

  Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, int depth) {
    Tokens result;
    const Tokens& body = macro.body;
    std::size_t operand = 0;  // where the left side of a ## starts
    for (std::size_t i = 0; i < body.size() && !mistake_; ++i) {
      if (body[i].text == "##") continue;
      const bool pastes_back = i > 0 && body[i - 1].text == "##";
      const bool pastes_on = i + 1 < body.size() && body[i + 1].text == "##";
      const std::size_t parameter =
          std::ranges::find(macro.parameters, body[i].text, &Token::text) -
          macro.parameters.begin();
      const bool is_argument = parameter < arguments.size();
      const Line piece = is_argument ? Line(arguments[parameter]) : Line(&body[i], 1);
      const std::size_t seam = result.size();
      if (!pastes_back) operand = seam;
      spend(piece);
      if (is_argument && !pastes_back && !pastes_on) {
        expand(piece, result, depth + 1);
      } else if (seam > operand && !piece.empty()) {
        result.back().text += piece[0].text;
        result.back().settled = false;
        append(result, piece.subspan(1));
      } else {
        append(result, piece);
      }
    }
    spend(result);
    for (Token& token : result) token.line = line_;
    return result;
  }

  void spend(Line tokens) {
    ++spent_;
    for (const Token& token : tokens) spent_ += token.text.size();
    if (spent_ > max_expansion) fail("the macros expand to too much text");
  }

  std::map<std::string, Macro> macros_;
  std::vector<Branch> branches_;
  Tokens waiting_;
  Tokens output_;
  std::optional<Token> mistake_;
  std::size_t spent_ = 0;
  int line_ = 0;
  int line_shift_ = 0;
  bool in_directive_ = false;
};

}  // namespace

Tokens preprocess(std::string_view text) {
  Preprocessor preprocessor;
  preprocessor.read(predefined);
  preprocessor.read(text);
  return preprocessor.finish();
}

}  // namespace flipbook::core::glsl
