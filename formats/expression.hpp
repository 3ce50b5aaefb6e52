// The language of `when` and `set`: gold >= 10 and not banned. docs/cutscenes.md is its manual.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/token.hpp"

namespace flipbook::core {

inline constexpr std::size_t max_expression_letters = 1000;
inline constexpr int max_expression_depth = 32;  // brackets, `not` and signs, one within another
inline constexpr std::size_t max_joined_bytes = 65'536;  // of a text that `+` makes

struct Expression {
  enum class Op : std::uint8_t {
    literal,
    flag,
    played,
    // These have a `left`,
    negate,
    logical_not,
    // and these a `right` too.
    logical_or,
    logical_and,
    equal,
    unequal,
    at_most,
    at_least,
    less,
    greater,
    add,
    subtract,
    multiply,
    divide,
    remainder,
  };

  struct Node {
    Op op = Op::literal;
    std::uint16_t column = 0;  // in letters, from 1
    std::uint16_t left = 0, right = 0;
    FlagValue value;  // a literal; or the name of a flag or a cutscene

    const std::string& name() const { return std::get<std::string>(value); }
    bool compares() const { return op >= Op::equal && op <= Op::greater; }
  };

  std::string source;       // as it was typed
  std::vector<Node> nodes;  // each after its operands; none where the field was left out

  bool empty() const { return nodes.empty(); }
  bool operator==(const Expression& other) const { return source == other.source; }
};

// What an expression reads.
class Facts {
 public:
  virtual const FlagValue* flag(std::string_view name) const = 0;  // null when it is absent
  virtual std::uint32_t times_played(std::string_view cutscene) const = 0;

 protected:
  ~Facts() = default;
};

// Errors here carry only a message, with the column; the caller knows the file and place.
Result<Expression> parse_expression(std::string_view source);

// An empty expression is true.
Result<FlagValue> value_of(const Expression& expression, const Facts& facts);
Result<bool> holds(const Expression& expression, const Facts& facts);

bool is_set(const FlagValue& value);  // it is not false, 0 or empty

// `column 7 of "gold / n": ` and then the message.
Error expression_fault(std::string_view source, std::size_t column, std::string_view message);

}  // namespace flipbook::core
