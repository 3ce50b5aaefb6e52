// From the text of an expression to its nodes, by precedence climbing.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/expression.hpp"

namespace flipbook::core {
namespace {

using Op = Expression::Op;

enum Binding : std::uint8_t { either, both, negation, comparison, sum, product, sign };

struct Operator {
  std::string_view spelling;
  Op op;
  Binding binding;
};

constexpr Operator operators[] = {{"or", Op::logical_or, either},
                                  {"and", Op::logical_and, both},
                                  {"==", Op::equal, comparison},
                                  {"!=", Op::unequal, comparison},
                                  {"<=", Op::at_most, comparison},
                                  {">=", Op::at_least, comparison},
                                  {"<", Op::less, comparison},
                                  {">", Op::greater, comparison},
                                  {"+", Op::add, sum},
                                  {"-", Op::subtract, sum},
                                  {"*", Op::multiply, product},
                                  {"/", Op::divide, product},
                                  {"%", Op::remainder, product}};

// What other languages and word processors write, and what to write here.
constexpr std::pair<std::string_view, std::string_view> foreign_spellings[] = {
    {"&&", "and"}, {"||", "or"}, {"!", "not"}, {"=", "=="}, {"=>", ">="}, {"=<", "<="},
    {"<>", "!="},  {"≥", ">="},  {"≤", "<="},  {"≠", "!="}, {"×", "*"},   {"÷", "/"},
    {"−", "-"},    {"–", "-"},   {"“", "\""},  {"„", "\""}, {"‘", "'"}};

constexpr std::string_view no_break_space = "\xc2\xa0";

bool begins_letter(char byte) {
  return (byte & 0xc0) != 0x80;
}

bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

// Whether `text` starts with part of a name or a number. Beyond ASCII, only the blocks that hold
// spaces, punctuation and signs are not.
bool starts_in_word(std::string_view text) {
  if (text.starts_with('\xc2') || text.starts_with('\xe2') || text.starts_with("\xe3\x80"))
    return text.starts_with("\xe2\x80\x8c");  // the non-joiner, as within Persian words
  return text[0] == '.' ||
         (is_word(text.substr(0, 1)) && !text.starts_with("×") && !text.starts_with("÷"));
}

class ExpressionParser {
 public:
  explicit ExpressionParser(std::string_view source) : source_(source) { step(); }

  Result<Expression> parse() {
    expression(either);
    if (!lexeme_.empty() && starts_in_word(lexeme_) && nodes_.back().op == Op::flag)
      fail(fmt::format("expected an operator, not {}; a text needs its own quotes", lexeme_));
    if (!lexeme_.empty()) unexpected("an operator");
    if (fault_) return *fault_;
    return Expression{std::string(source_), std::move(nodes_)};
  }

 private:
  // After a fault the text seems to end, so that every rule returns.
  void fail(std::string_view message) {
    if (!fault_) fault_ = expression_fault(source_, column_, message);
    lexeme_ = {};
    at_ = source_.size();
  }

  void unexpected(std::string_view wanted) {
    if (lexeme_.empty()) return fail(fmt::format("expected {}, but it ends", wanted));
    for (const auto& [theirs, ours] : foreign_spellings) {
      if (lexeme_ == theirs) return fail(fmt::format("write {} in place of {}", ours, theirs));
    }
    fail(fmt::format("expected {}, not {}", wanted, lexeme_));
  }

  void take_letter() {
    for (++at_, ++letters_; at_ < source_.size() && !begins_letter(source_[at_]);) ++at_;
  }

  void take_quoted() {
    const char quote = source_[at_];
    text_.clear();
    for (take_letter(); at_ < source_.size() && source_[at_] != quote;) {
      const std::string_view rest = source_.substr(at_);
      if (rest.size() > 1 && rest[0] == '\\' && (rest[1] == quote || rest[1] == '\\'))
        take_letter();
      const std::size_t from = at_;
      take_letter();
      text_ += source_.substr(from, at_ - from);
    }
    if (at_ == source_.size()) return fail("this quote is never closed");
    take_letter();
  }

  // To the next word, quoted text or sign.
  void step() {
    const auto rest = [&] { return source_.substr(at_); };
    const auto is_among = [&](std::string_view bytes) {
      return at_ < source_.size() && bytes.find(source_[at_]) != std::string_view::npos;
    };
    while (is_among(" \t\r\n") || rest().starts_with(no_break_space)) take_letter();
    const std::size_t from = at_;
    column_ = static_cast<std::uint16_t>(letters_ + 1);
    if (is_among("\"'")) {
      take_quoted();
    } else if (is_among("<>=!&|")) {
      while (is_among("<>=!&|")) take_letter();
    } else if (!rest().empty() && !starts_in_word(rest())) {
      take_letter();
    } else {
      while (!rest().empty() && starts_in_word(rest())) take_letter();
    }
    if (!fault_) lexeme_ = source_.substr(from, at_ - from);
  }

  bool is(std::string_view spelling) const { return equal_ignoring_case(lexeme_, spelling); }
  bool is_quoted() const { return lexeme_.starts_with('"') || lexeme_.starts_with('\''); }

  const Operator* binary_operator() const {
    const auto* found =
        std::ranges::find_if(operators, [&](const Operator& one) { return is(one.spelling); });
    return found == std::end(operators) ? nullptr : found;
  }

  void close_bracket() { is(")") ? step() : unexpected("a closing bracket"); }

  std::uint16_t add(Expression::Node node) {
    nodes_.push_back(std::move(node));
    return static_cast<std::uint16_t>(nodes_.size() - 1);
  }

  // Of operators that bind at least so tightly.
  std::uint16_t expression(int least) {
    std::uint16_t left = operand(least);
    for (bool compared = false;;) {
      const Operator* found = binary_operator();
      if (!found || found->binding < least) return left;
      if (std::exchange(compared, found->binding == comparison) && compared)
        fail("comparisons do not chain; join them with and");
      if (found->binding >= sum && source_.substr(at_).starts_with('='))
        fail(fmt::format("write {0} in place of {0}=", found->spelling));
      const std::uint16_t column = column_;
      step();
      left = add({found->op, column, left, expression(found->binding + 1)});
    }
  }

  std::uint16_t nested(int least) {
    if (++depth_ > max_expression_depth) {
      fail(fmt::format("it nests past the limit of {} deep", max_expression_depth));
      if (fault_) fault_->code = ErrorCode::limit;
    }
    step();
    const std::uint16_t inner = expression(least);
    --depth_;
    return inner;
  }

  std::uint16_t operand(int least) {
    const std::uint16_t column = column_;
    if (is("not") && least <= negation) return add({Op::logical_not, column, nested(negation)});
    if (is("-")) return add({Op::negate, column, nested(sign)});
    if (!is("(")) return add(leaf());
    const std::uint16_t inner = nested(either);
    close_bracket();
    return inner;
  }

  Expression::Node leaf() {
    Expression::Node node{.column = column_};
    if (is_quoted()) {
      node.value = text_;
    } else if (is("true") || is("false")) {
      node.value = is("true");
    } else if (lexeme_.empty() || !starts_in_word(lexeme_) || binary_operator() || is("not")) {
      unexpected("a flag, a number or a text");
    } else if (!is_digit(lexeme_[0]) && lexeme_[0] != '.') {
      return named();
    } else if (const auto number = parse_number(lexeme_)) {
      node.value = *number;
    } else {
      fail(fmt::format("{0} is no number; for a flag of that name, write flag('{0}')", lexeme_));
    }
    step();
    return node;
  }

  // A flag; or played("id"), or flag("any name").
  Expression::Node named() {
    Expression::Node node{is("played") ? Op::played : Op::flag, column_, 0, 0,
                          std::string(lexeme_)};
    const bool is_function = is("played") || is("flag");
    step();
    if (!is("(")) {
      node.op = Op::flag;
      return node;
    }
    if (!is_function) {
      column_ = node.column;
      fail(fmt::format("there is no {}(), only played() and flag()", node.name()));
    }
    step();
    if (!is_quoted() || text_.empty()) unexpected("a name in quotes");
    node.value = text_;
    step();
    close_bracket();
    return node;
  }

  std::string_view source_;
  std::size_t at_ = 0, letters_ = 0;  // how far it has read
  std::string_view lexeme_;           // empty at the end
  std::uint16_t column_ = 1;          // of that
  std::string text_;                  // within its quotes
  int depth_ = 0;
  std::vector<Expression::Node> nodes_;
  std::optional<Error> fault_;
};

}  // namespace

Error expression_fault(std::string_view source, std::size_t column, std::string_view message) {
  constexpr std::size_t longest_quoted = 120;
  if (source.size() > longest_quoted)
    return {.message = fmt::format("column {}: {}", column, message)};
  return {.message = fmt::format("column {} of \"{}\": {}", column, source, message)};
}

Result<Expression> parse_expression(std::string_view source) {
  // The first test is for bytes that are not UTF-8.
  if (source.size() > 4 * max_expression_letters ||
      std::cmp_greater(std::ranges::count_if(source, begins_letter), max_expression_letters))
    return limit_error("the expression is past the limit of 1,000 characters");
  return ExpressionParser(source).parse();
}

}  // namespace flipbook::core
