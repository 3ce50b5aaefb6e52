// GLSL's types, and what operators make of them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace flipbook::core::glsl {

struct Type {
  // Nothing is done to what is `unknown`: it comes of a mistake, which the driver will name.
  enum class Base : std::uint8_t { unknown, none, sampler, record, boolean, sint, uint, real };
  static constexpr int unsized = -1;    // written with []
  static constexpr int uncounted = -2;  // by a constant that we cannot work out

  Base base = Base::unknown;
  std::uint8_t rows = 1;
  std::uint8_t columns = 1;
  int record = 0;  // which struct
  int length = 0;  // 0 unless it is an array

  bool operator==(const Type&) const = default;

  bool is_integer() const { return (base == Base::sint || base == Base::uint) && length == 0; }
  bool is_real() const { return base == Base::real && length == 0; }
  Type of(Base other) const { return {other, rows, columns}; }
  Type element() const;  // what indexing gives
};

using Base = Type::Base;

Type builtin_type(std::string_view name);
std::string builtin_type_name(Type type);  // without an array's length

enum class Fit { none, converted, exact };
Fit fit(Type given, Type wanted);

Type wider(Type a, Type b);    // of a scalar and a vector, the vector
Type product(Type a, Type b);  // of a * b

}  // namespace flipbook::core::glsl
