// Declarations and statements.
#include <algorithm>
#include <utility>

#include "player/glsl/es.hpp"
#include "player/glsl/rewriter.hpp"

namespace flipbook::core::glsl {
namespace {

constexpr std::string_view qualifier_words =
    "const uniform in out inout varying layout flat smooth noperspective centroid invariant";

}  // namespace

Type Rewriter::named_type() const {
  const int symbol = find(peek().text);
  if (symbol == nobody) return builtin_type(peek().text);
  return symbols_[symbol].kind == Symbol::Kind::record ? symbols_[symbol].type : Type{};
}

bool Rewriter::starts_declaration() const {
  if (is_among(peek().text, qualifier_words) || is("struct") || is("precision")) return true;
  if (named_type().base == Base::unknown) return false;
  std::size_t ahead = 1;
  for (int open = 0; &peek(ahead) != &end_ && (open > 0 || peek(ahead).text == "["); ++ahead) {
    open += (peek(ahead).text == "[") - (peek(ahead).text == "]");
  }
  return peek(ahead).text != "(";
}

bool Rewriter::declaration() {
  Qualifiers given = qualifiers();
  if ((is("precision") && peek(2).text == ";") ||
      (tokens_[given.first].text == "invariant" && peek(1).text == ";")) {
    skip_to(";");
    replace(given.first, at_);
    return true;
  }
  const Type shared = type();
  if (is(";")) {
    replace(given.first, at_);
    return true;
  }
  if (!result_ && peek(1).text == "(") return function(shared);

  // What follows main is an effect, whose own inputs and outputs lead nowhere.
  if (main_ != 0 && !result_ && !given.is_const && !given.is_uniform &&
      !peek().text.starts_with("gl_")) {
    replace(given.first, given.end);
  }
  if (shared.length == Type::unsized) replace(at_ - 2, at_);
  do {
    variable(shared, given);
  } while (take(","));
  return true;
}

Rewriter::Qualifiers Rewriter::qualifiers() {
  Qualifiers given{.first = at_};
  for (; is_among(peek().text, qualifier_words); at_ = std::min(at_ + 1, tokens_.size())) {
    given.is_const |= is("const");
    given.is_uniform |= is("uniform");
    given.is_in |= is("in") || is("inout");
    given.is_out |= is("out") || is("inout");
    if (is("layout")) skip_to(")");
  }
  given.end = at_;
  return given;
}

Type Rewriter::type() {
  if (is("struct")) return with_length(record());
  const Type named = named_type();
  const Place name = take_name();
  if (named.base == Base::unknown) has_stopped_ = true;
  if (named.base == Base::record) replace(name, at_, name_of(named));
  return with_length(named);
}

Type Rewriter::with_length(Type type) {
  if (!take("[")) return type;
  type.length = Type::unsized;
  if (!is("]")) {
    const Value length = expression();
    const bool is_known =
        length.type.is_integer() && length.number > 0 && length.number < INT32_MAX;
    type.length = is_known ? static_cast<int>(*length.number) : Type::uncounted;
    // A struct leaves the scope of its constants.
    if (is_known) replace(length.first, length.end, std::to_string(type.length));
  }
  expect("]");
  return type;
}

// Every struct is defined globally and by name, so that helpers can take it.
Type Rewriter::record() {
  const Nesting nesting(*this);
  const Place first = at_;
  expect("struct");
  const Place name = is("{") ? 0 : take_name();
  const Type made{.base = Base::record, .record = static_cast<int>(records_.size())};
  records_.emplace_back().es_name =
      name && !result_ ? glsl_es_name(tokens_[name].text) : new_name();
  expect("{");
  while (!has_stopped_ && !take("}")) {
    const Type shared = type();
    do {
      const Place field = take_name();
      const Type full = with_length(shared);
      Record& record = records_[made.record];
      record.holds_array |=
          full.length != 0 || (full.base == Base::record && records_[full.record].holds_array);
      names_[join({std::to_string(made.record), ".", tokens_[field].text})] =
          static_cast<int>(record.fields.size());
      record.fields.push_back({full});
      replace(field, field + 1, glsl_es_name(tokens_[field].text));
    } while (take(","));
    expect(";");
  }
  if (name) declare(Symbol::Kind::record, made, name);
  replace(first, (name ? name : first) + 1, join({"struct ", name_of(made)}));
  move_to(ahead_, first, at_);
  replace(at_ - 1, at_, name_of(made));
  return made;
}

void Rewriter::variable(Type type, Qualifiers& given) {
  const Place name = take_name();
  type = with_length(type);
  const bool is_unsized = type.length == Type::unsized;
  if (is_unsized && at_ == name + 3) replace(name + 1, at_);
  const Place equals = at_;
  const int unconstant = unconstant_;
  Value initial;
  if (take("=")) {
    initial = assignment();
    convert(initial, type);
    if (is_unsized) type.length = initial.type.length > 0 ? initial.type.length : Type::uncounted;
  }
  if (has_stopped_) return;

  const int earlier = find(tokens_[name].text);
  if (!result_ && earlier != nobody && symbols_[earlier].type.length == Type::unsized &&
      type.length > 0 && at_ == equals) {
    set_length(symbols_[earlier], type.length);
    symbols_[earlier].type = type;
    return replace(name, name + 1, new_name());
  }

  const bool is_constant = unconstant_ == unconstant;
  Symbol& symbol = declare(
      given.is_const && is_constant ? Symbol::Kind::constant : Symbol::Kind::variable, type, name);
  if (symbol.kind == Symbol::Kind::constant) symbol.number = initial.number;
  if (is_unsized && type.length == Type::uncounted) tokens_[name].text += "[]";
  if (is_unsized && type.length != Type::uncounted) set_length(symbol, std::max(type.length, 1));
  if (given.is_uniform) return replace(equals, at_);
  if (is_constant) return;
  if (given.is_const) replace(std::exchange(given.first, given.end), given.end);
  if (!result_) {
    tokens_[equals].text = join({symbol.es_name, " ="});
    move_to(startup_, equals, at_);
  }
}

// ES has no arrays that take their length from the indices that are used.
void Rewriter::set_length(Symbol& array, std::int64_t length) {
  array.number = length;
  replace(array.place, array.place + 1, join({array.es_name, "[", std::to_string(length), "]"}));
}

bool Rewriter::function(Type result) {
  const Place name = take_name();
  expect("(");
  std::vector<Parameter> parameters;
  if (peek(1).text == ")") take("void");
  while (!has_stopped_ && !take(")")) {
    if (!parameters.empty()) expect(",");
    const Qualifiers given = qualifiers();
    Parameter parameter{type(), given.is_in || !given.is_out, given.is_out};
    if (peek().kind == Token::Kind::word) parameter.name = take_name();
    parameter.type = with_length(parameter.type);
    parameters.push_back(parameter);
  }
  if (is("{") && tokens_[name].text == "main") main_ = name;
  declare(Symbol::Kind::function, result, name).parameters = parameters;

  const std::size_t scope = symbols_.size();
  for (const Parameter& parameter : parameters) {
    if (parameter.name) declare(Symbol::Kind::variable, parameter.type, parameter.name);
  }
  const bool has_body = take("{");
  result_ = result;
  if (has_body) statements();
  result_.reset();
  close_scope(scope);
  return !has_body;
}

// Up to and with the closing brace.
void Rewriter::statements() {
  while (!has_stopped_ && !take("}")) {
    if (is("case") || is("default")) {
      if (!take("default") && take("case")) expression();
      expect(":");
    } else if (starts_declaration()) {
      declaration();
      expect(";");
    } else {
      statement();
    }
  }
}

// One with a scope of its own.
void Rewriter::statement() {
  const Nesting nesting(*this);
  const std::size_t scope = symbols_.size();
  if (take("{")) {
    statements();
  } else if (is("if")) {
    bool has_else = true;
    while (has_else && take("if")) {
      primary();
      statement();
      has_else = take("else");
    }
    if (has_else) statement();
  } else if (take("switch")) {
    primary();
    statement();
  } else if (take("for") || take("while")) {
    loop();
  } else if (take("do")) {
    statement();
    expect("while");
    primary();
    expect(";");
  } else if (take("return")) {
    Value value = is(";") ? Value() : expression();
    convert(value, *result_);
    expect(";");
  } else {
    if (starts_declaration()) {
      declaration();
    } else if (!take("break") && !take("continue") && !take("discard") && !is(";")) {
      expression();
    }
    expect(";");
  }
  close_scope(scope);
}

void Rewriter::loop() {
  expect("(");
  do {
    if (starts_declaration()) {
      declaration();
    } else if (!is(";") && !is(")")) {
      expression();
    }
  } while (take(";"));
  expect(")");
  statement();
}

}  // namespace flipbook::core::glsl
