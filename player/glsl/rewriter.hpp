// Parses a shader once, working out types as it goes, and edits the tokens that ES would refuse.
// It builds no tree. At a syntax error it stops, and leaves the rest as it is.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "player/glsl/tokens.hpp"
#include "player/glsl/types.hpp"

namespace flipbook::core::glsl {

class Rewriter {
 public:
  explicit Rewriter(Tokens tokens);

  void write_to(Writer& writer);

 private:
  using Place = std::size_t;  // of a token
  static constexpr int nobody = -1;

  struct Parameter {
    Type type;
    bool is_read = true;
    bool is_written = false;
    Place name = 0;  // 0 for none
  };

  struct Symbol {
    enum class Kind { variable, constant, function, record };

    Kind kind = Kind::variable;
    Type type;  // a function's result
    Place place = 0;
    Whole number;  // a constant's value, or the length so far of an unsized array
    std::vector<Parameter> parameters;
    std::string es_name;
    int* newest = nullptr;  // its entry in names_
    int hides = nobody;     // the earlier symbol of this name, which may be an overload
  };

  struct Record {
    std::string es_name;
    std::vector<Parameter> fields;
    bool holds_array = false;
  };

  // An expression that has been parsed.
  struct Value {
    Type type;
    Place first = 0;
    Place end = 0;
    Whole number;         // of each component, if it is constant and we can tell
    int symbol = nobody;  // the variable that it is, or the function that it calls
    Place name = 0;       // where that is named
  };

  struct Qualifiers {
    Place first = 0;
    Place end = 0;
    bool is_const = false;
    bool is_uniform = false;
    bool is_in = false;
    bool is_out = false;
  };

  // Counts the depth of recursion, and ends the parse before the stack would.
  class Nesting {
   public:
    explicit Nesting(Rewriter& rewriter);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --rewriter_.depth_; }

   private:
    Rewriter& rewriter_;
  };

  // rewriter.cpp: reading and editing tokens, and names
  const Token& peek(std::size_t ahead = 0) const;
  bool is(std::string_view text) const;
  bool take(std::string_view text);
  void expect(std::string_view text);
  Place take_name();
  void skip_to(std::string_view text);
  void give_up(std::string_view reason);
  void replace(Place first, Place end, std::string_view text = {});
  void wrap(const Value& value, std::string_view before, std::string_view after);
  void move_to(Writer& writer, Place first, Place end);
  int find(const std::string& name) const;
  Symbol& declare(Symbol::Kind kind, Type type, Place name);
  void close_scope(std::size_t symbols);
  std::string new_name();
  std::string name_of(Type type) const;

  // declarations.cpp
  Type named_type() const;
  bool starts_declaration() const;
  bool declaration();  // false after a function's body, which needs no semicolon
  Qualifiers qualifiers();
  Type type();
  Type with_length(Type type);
  Type record();
  void variable(Type type, Qualifiers& given);
  void set_length(Symbol& array, std::int64_t length);
  bool function(Type result);
  void statement();
  void statements();
  void loop();

  // expressions.cpp
  Value expression();
  Value assignment();
  Value choice(const Value& condition);
  Value binary(int lowest);
  Value unary();
  Value primary();
  void index(Value& value);
  void member(Value& value);
  void to_real(Value& value);
  void convert(Value& value, Type wanted);
  void balance(Value& a, Value& b);

  // calls.cpp
  std::vector<Value> arguments();
  Value construction();
  Value call();
  int find_overload(int newest, std::span<const Value> given) const;
  Type call_builtin(Place place, std::span<Value> given);

  // helpers.cpp: functions that are added to the shader, to say what ES or WebGL cannot
  void add_helper(std::initializer_list<std::string_view> parts);
  void steady(Place name, std::span<const Value> given, Type result);
  void relay(Value& call, std::span<const Value> given);
  std::string add_carrier(Type type);
  void make_plain(Value& value, std::string_view carrier);

  Tokens tokens_;
  Place at_ = 0;
  bool has_stopped_ = false;
  Token end_;  // what `peek` gives past the end, or after a stop
  std::optional<Token> refusal_;
  int depth_ = 0;

  std::vector<Symbol> symbols_;  // those in scope, oldest first
  // From a name to its newest symbol, from "3.x" to a field of record 3, and from the signature of
  // each helper of `steady` to 0.
  std::map<std::string, int> names_;
  std::vector<Record> records_;
  std::optional<Type> result_;  // of the function that is being parsed
  Place main_ = 0;
  int unconstant_ = 0;  // grows with each thing that a constant expression may not hold

  Writer ahead_{0};     // what goes before the current global declaration
  Writer startup_{-2};  // the initialisers of globals, which run before main
  int new_names_ = 0;
  std::size_t helper_bytes_ = 0;
};

}  // namespace flipbook::core::glsl
