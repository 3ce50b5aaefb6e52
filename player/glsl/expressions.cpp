// Operators, and the conversions that 3.30 makes for them.
#include "player/glsl/builtins.hpp"
#include "player/glsl/es.hpp"
#include "player/glsl/rewriter.hpp"

namespace flipbook::core::glsl {
namespace {

Type type_of_literal(std::string_view literal) {
  if (literal.find_first_of("uU") != literal.npos) return {Base::uint};
  const bool is_hexadecimal = literal.find_first_of("xX") != literal.npos;
  return {is_hexadecimal || literal.find_first_of(".eE") == literal.npos ? Base::sint : Base::real};
}

// Beyond this, the shader's arithmetic wraps around and ours would not.
Whole if_held(Whole number, Type type) {
  const bool wraps = number > INT32_MAX || (number < 0 && type.base == Base::uint);
  return wraps ? Whole() : number;
}

}  // namespace

Rewriter::Value Rewriter::expression() {
  Value value = assignment();
  if (!is(",")) return value;
  const Place first = value.first;
  std::string carrier;
  for (bool is_last = false; !is_last;) {
    is_last = !take(",");
    // WebGL allows neither void nor an array on either side of a comma.
    const bool holds_array = value.type.length != 0 || (value.type.base == Base::record &&
                                                        records_[value.type.record].holds_array);
    carrier = holds_array ? add_carrier(value.type) : "";
    make_plain(value, carrier);
    if (!is_last) value = assignment();
  }
  ++unconstant_;
  value = {value.type, first, at_};
  wrap(value, "(", ")");
  if (!carrier.empty()) wrap(value, join({carrier, "_get("}), ")");
  return value;
}

Rewriter::Value Rewriter::assignment() {
  const Nesting nesting(*this);
  const Value left = binary(1);
  if (take("?")) return choice(left);
  if (!is_among(peek().text, "= += -= *= /= %= <<= >>= &= |= ^=")) return left;
  ++at_;
  Value right = assignment();
  if (left.type.is_real()) to_real(right);
  return {left.type, left.first, at_};
}

Rewriter::Value Rewriter::choice(const Value& condition) {
  Value yes = expression();
  expect(":");
  Value no = assignment();
  balance(yes, no);
  Value value{yes.type.length < 0 ? no.type : yes.type, condition.first, at_};
  if (condition.number) value.number = condition.number != 0 ? yes.number : no.number;

  // WebGL chooses between neither voids, structs nor arrays.
  const bool is_compound = value.type.length != 0 || value.type.base == Base::record;
  const std::string carrier = is_compound ? add_carrier(value.type) : "";
  make_plain(yes, carrier);
  make_plain(no, carrier);
  if (!carrier.empty()) wrap(value, join({carrier, "_get("}), ")");
  return value;
}

Rewriter::Value Rewriter::binary(int lowest) {
  const Nesting nesting(*this);
  Value left = unary();
  while (precedence(peek().text) >= lowest) {
    const std::string_view mark = tokens_[at_++].text;
    Value right = binary(precedence(mark) + 1);
    balance(left, right);
    Type type = mark == "*" ? product(left.type, right.type) : wider(left.type, right.type);
    if (is_among(mark, "<< >>")) type = left.type;
    if (is_among(mark, "|| ^^ && == != < > <= >=")) type = {Base::boolean};
    const bool is_whole = !(type.is_real() && mark == "/");
    left = {type, left.first, at_,
            is_whole && type.rows == 1 ? if_held(fold(left.number, mark, right.number), type)
                                       : Whole()};
  }
  return left;
}

Rewriter::Value Rewriter::unary() {
  const Place first = at_;
  while (is_among(peek().text, "+ - ! ~ ++ --")) ++at_;
  const Place operand = at_;
  const int unconstant = unconstant_;
  Value value = primary();
  for (bool goes_on = true; goes_on;) {
    if (take("[")) {
      index(value);
    } else if (take(".")) {
      member(value);
      if (value.number) unconstant_ = unconstant;  // even a variable's length is constant
    } else {
      goes_on = take("++") || take("--");
    }
  }
  for (Place sign = operand; sign-- > first;) {
    value.number = if_held(fold(tokens_[sign].text[0], value.number), value.type);
  }
  value.first = first;
  value.end = at_;
  return value;
}

Rewriter::Value Rewriter::primary() {
  const Place first = at_;
  Value value;
  if (take("(")) {
    value = expression();
    expect(")");
  } else if (peek().kind == Token::Kind::number) {
    value.type = type_of_literal(peek().text);
    value.number = if_held(whole_number(tokens_[at_++].text), value.type);
  } else if (named_type().base != Base::unknown) {
    value = construction();
  } else if (peek(1).text == "(") {
    value = call();
  } else {
    const std::string& name = tokens_[take_name()].text;
    value.symbol = find(name);
    if (value.symbol == nobody) {
      value.type = builtin_variable(name);
      if (is_among(name, "true false")) value.number = name == "true";
      if (!value.number && !value.type.is_integer()) ++unconstant_;
    } else {
      const Symbol& symbol = symbols_[value.symbol];
      value.type = symbol.type;
      if (symbol.kind == Symbol::Kind::constant) value.number = symbol.number;
      if (symbol.kind != Symbol::Kind::constant) ++unconstant_;
      replace(first, at_, symbol.es_name);
      if (symbol.kind == Symbol::Kind::function) value = {};
    }
  }
  value.first = first;
  value.end = at_;
  return value;
}

void Rewriter::index(Value& value) {
  const Whole index = expression().number;
  expect("]");
  if (value.type.length == Type::unsized && value.symbol != nobody && index) {
    Symbol& array = symbols_[value.symbol];
    if (array.number && array.number <= index) set_length(array, *index + 1);
  }
  value = {value.type.element(), value.first};
}

void Rewriter::member(Value& value) {
  const Place place = take_name();
  const std::string& name = tokens_[place].text;
  const Type whole = value.type;
  value = {.first = value.first};
  if (take("(")) {
    expect(")");
    value.type = {Base::sint};
    if (whole.length > 0) value.number = whole.length;
  } else if (whole.base == Base::record) {
    const int field = find(join({std::to_string(whole.record), ".", name}));
    if (field != nobody) value.type = records_[whole.record].fields[field].type;
    replace(place, at_, glsl_es_name(name));
  } else if (is_among(name, "near far diff")) {  // of gl_DepthRange
    value.type = {Base::real};
  } else if (name.size() <= 4) {
    value.type = {whole.base, static_cast<std::uint8_t>(name.size())};
  }
}

void Rewriter::to_real(Value& value) {
  if (!value.type.is_integer()) return;
  value.type.base = Base::real;
  wrap(value, join({name_of(value.type), "("}), ")");
}

void Rewriter::convert(Value& value, Type wanted) {
  if (fit(value.type, wanted) == Fit::converted) to_real(value);
}

void Rewriter::balance(Value& a, Value& b) {
  if (a.type.is_real()) to_real(b);
  if (b.type.is_real()) to_real(a);
}

}  // namespace flipbook::core::glsl
