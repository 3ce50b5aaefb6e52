// Functions that are added to the shader, to say what ES or WebGL cannot.
#include <algorithm>
#include <array>

#include "player/glsl/rewriter.hpp"

namespace flipbook::core::glsl {
namespace {

constexpr std::size_t max_helper_bytes = 2'000'000;

// Built-in functions that shaders call beyond where GLSL defines them, and get away with on a
// desktop. The parameters are a, b and c.
struct Formula {
  std::string_view name;
  std::size_t parameters;
  std::string_view body;
};

constexpr std::array<Formula, 3> formulas{{
    // Compilers multiply for a whole exponent up to 4. For others, a negative base ends up black.
    {"pow", 2,
     "return pow(max(a, -a * step(fract(b) + max(b - 4.0, 0.0), b * 0.0)), b) * "
     "(1.0 + 2.0 * mod(floor(b), 2.0) * min(sign(a), 0.0));"},
    // Falling edges.
    {"smoothstep", 3, "c = clamp((c - a) / (b - a), 0.0, 1.0); return c * (c * (3.0 - 2.0 * c));"},
    // Some GPUs divide one infinity by another.
    {"tanh", 1, "return tanh(clamp(a, -10.0, 10.0));"},
}};

}  // namespace

void Rewriter::add_helper(std::initializer_list<std::string_view> parts) {
  if (has_stopped_) return;
  const std::string text = join(parts);
  ahead_.add(text);
  ++unconstant_;
  helper_bytes_ += text.size();
  if (helper_bytes_ > max_helper_bytes) give_up("the shader is too long to translate");
}

void Rewriter::steady(Place name, std::span<const Value> given, Type result) {
  const auto formula = std::ranges::find(formulas, tokens_[name].text, &Formula::name);
  if (formula == formulas.end() || given.size() != formula->parameters) return;
  // A call that fits no overload stays, so that the driver's message is about what was written.
  const Type edge = given.size() == 3 && given[0].type == result.element() ? given[0].type : result;
  if (!result.is_real() || result.columns > 1) return;
  const std::string helper = join({"fb_es", formula->name});
  std::string signature = join({name_of(result), " ", helper, "("});
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].type != (i + 1 < given.size() ? edge : result)) return;
    signature += join({i > 0 ? ", " : "", name_of(given[i].type), " ", {&"abc"[i], 1}});
  }
  if (find(signature) == nobody) add_helper({signature, ") { ", formula->body, " }"});
  names_[signature] = 0;
  replace(name, name + 1, helper);
}

// Sends a call through a function that converts its outputs to the types `given`, if there are
// any, and returns a bool in place of void.
void Rewriter::relay(Value& call, std::span<const Value> given) {
  const Symbol& function = symbols_[call.symbol];
  const bool is_void = function.type.base == Base::none;
  const std::string result = is_void ? "bool" : name_of(function.type);
  const std::string name = new_name();
  std::string locals;
  std::string passed;
  std::string outputs;
  add_helper({result, " ", name, "("});
  for (std::size_t i = 0; i < function.parameters.size() && !has_stopped_; ++i) {
    const Parameter& parameter = function.parameters[i];
    const std::string_view comma = i > 0 ? ", " : "";
    const std::string outer = new_name();
    const bool converts = !given.empty() && fit(parameter.type, given[i].type) == Fit::converted;
    const std::string type = name_of(converts ? given[i].type : parameter.type);
    add_helper({comma, parameter.is_read ? "in" : "", parameter.is_written ? "out " : " ", type,
                " ", outer});
    passed += join({comma, outer, converts ? "_whole" : ""});
    if (!converts) continue;
    locals += join({name_of(parameter.type), " ", outer, "_whole; "});
    outputs += join({outer, " = ", type, "(", outer, "_whole); "});
  }
  add_helper({") { ", locals, result, " fb_result = ", is_void ? "true; " : "", function.es_name,
              "(", passed, "); ", outputs, "return fb_result; }"});
  replace(call.name, call.name + 1, name);
  call.symbol = nobody;
}

// Takes a struct or an array past an operator that cannot: NAME_put(value) keeps it and gives a
// bool, and NAME_get(that bool) gives it back.
std::string Rewriter::add_carrier(Type type) {
  if (type.length < 0 || has_stopped_) return {};
  const std::string of = name_of(type);
  std::string name = new_name();
  add_helper({of, " ", name, "; bool ", name, "_put(", of, " fb_value) { ", name,
              " = fb_value; return true; } ", of, " ", name, "_get(bool fb_put) { return ", name,
              "; }"});
  return name;
}

void Rewriter::make_plain(Value& value, std::string_view carrier) {
  if (!carrier.empty()) wrap(value, join({carrier, "_put("}), ")");
  const bool is_call = value.symbol != nobody && value.name != 0;
  if (is_call && value.type.base == Base::none) relay(value, {});
}

}  // namespace flipbook::core::glsl
