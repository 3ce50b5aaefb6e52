// Constructors and calls, and the conversions that 3.30 makes for their arguments.
#include <algorithm>

#include "player/glsl/builtins.hpp"
#include "player/glsl/rewriter.hpp"

namespace flipbook::core::glsl {
namespace {

constexpr int max_overloads = 256;  // of one name, with their prototypes

}  // namespace

std::vector<Rewriter::Value> Rewriter::arguments() {
  std::vector<Value> given;
  expect("(");
  if (peek(1).text == ")" && take("void")) replace(at_ - 1, at_);
  while (!has_stopped_ && !take(")")) {
    if (!given.empty()) expect(",");
    given.push_back(assignment());
  }
  return given;
}

Rewriter::Value Rewriter::construction() {
  Value value{type()};
  std::vector<Value> given = arguments();
  if (value.type.length != 0) {
    value.type.length = static_cast<int>(given.size());
    for (Value& element : given) convert(element, value.type.element());
  } else if (value.type.base == Base::record) {
    const std::vector<Parameter>& fields = records_[value.type.record].fields;
    for (std::size_t i = 0; i < std::min(given.size(), fields.size()); ++i) {
      convert(given[i], fields[i].type);
    }
  } else if (given.size() == 1 && given[0].number >= 0 && value.type.columns == 1 &&
             value.type.base != Base::boolean) {
    value.number = given[0].number;
  }
  return value;
}

Rewriter::Value Rewriter::call() {
  Value value{.name = take_name()};
  const int unconstant = unconstant_;
  std::vector<Value> given = arguments();
  if (has_stopped_) return {};
  const int newest = find(tokens_[value.name].text);
  value.symbol = find_overload(newest, given);
  if (value.symbol == nobody) {
    const Type result = call_builtin(value.name, given);
    if (unconstant_ != unconstant) steady(value.name, given, result);
    return {result};
  }

  ++unconstant_;
  const Symbol& function = symbols_[value.symbol];
  value.type = function.type;
  replace(value.name, value.name + 1, function.es_name);
  bool converts_output = false;
  for (std::size_t i = 0; i < given.size(); ++i) {
    const Parameter& parameter = function.parameters[i];
    if (parameter.is_read) convert(given[i], parameter.type);
    if (!parameter.is_read) converts_output |= fit(parameter.type, given[i].type) == Fit::converted;
  }
  if (converts_output) relay(value, given);
  return value;
}

int Rewriter::find_overload(int newest, std::span<const Value> given) const {
  int found = nobody;
  for (int candidate = newest, tried = 0;
       candidate != nobody && symbols_[candidate].kind == Symbol::Kind::function &&
       tried < max_overloads;
       candidate = symbols_[candidate].hides, ++tried) {
    const std::vector<Parameter>& parameters = symbols_[candidate].parameters;
    Fit worst = parameters.size() == given.size() ? Fit::exact : Fit::none;
    for (std::size_t i = 0; i < given.size() && worst != Fit::none; ++i) {
      if (parameters[i].is_read) worst = std::min(worst, fit(given[i].type, parameters[i].type));
      if (parameters[i].is_written) worst = std::min(worst, fit(parameters[i].type, given[i].type));
    }
    if (worst == Fit::exact) return candidate;
    if (worst == Fit::converted) found = candidate;
  }
  return found;
}

Type Rewriter::call_builtin(Place place, std::span<Value> given) {
  std::string& name = tokens_[place].text;
  if (is_among(name, "noise1 noise2 noise3 noise4") && find(name) == nobody) {
    // Nearly every driver gives zero for these, and GLSL 4.40 made that the rule.
    const Type result{Base::real, static_cast<std::uint8_t>(name.back() - '0')};
    replace(place, at_, join({name_of(result), "(0)"}));
    return result;
  }
  name = current_name(name);
  const Builtin* builtin = find_builtin(name);
  if (!builtin || given.empty()) return {};
  if (is_among(name, "dFdx dFdy fwidth")) ++unconstant_;

  bool converts = builtin->takes == Builtin::Takes::reals;
  for (const Value& argument : given) {
    converts |=
        builtin->takes == Builtin::Takes::one_base && argument.type.base != given[0].type.base;
  }
  Type widest;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (converts && (i == 0 || i != builtin->offset_at)) to_real(given[i]);
    widest = i == 0 ? given[i].type : wider(widest, given[i].type);
  }

  switch (builtin->gives) {
    case Builtin::Gives::widest:
      return builtin->result.base == Base::unknown ? widest : widest.of(builtin->result.base);
    case Builtin::Gives::transposed:
      return {Base::real, widest.columns, widest.rows};
    case Builtin::Gives::outer_product:
      return {Base::real, given.front().type.rows, given.back().type.rows};
    case Builtin::Gives::size:
      return {Base::sint, std::max<std::uint8_t>(given[0].type.rows, 2)};
    default:
      return builtin->result;
  }
}

}  // namespace flipbook::core::glsl
