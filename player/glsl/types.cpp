#include "player/glsl/types.hpp"

#include <array>

namespace flipbook::core::glsl {
namespace {

struct Family {
  Base base;
  std::string_view scalar;
  std::string_view vector;
};

constexpr std::array<Family, 6> families{{{Base::real, "float", "vec"},
                                          {Base::sint, "int", "ivec"},
                                          {Base::uint, "uint", "uvec"},
                                          {Base::boolean, "bool", "bvec"},
                                          {Base::none, "void", "void"},
                                          {Base::sampler, "sampler2D", "sampler2D"}}};

std::uint8_t side_of(char digit) {
  return digit >= '2' && digit <= '4' ? static_cast<std::uint8_t>(digit - '0') : 0;
}

}  // namespace

Type Type::element() const {
  if (length != 0) return {base, rows, columns, record};
  return columns > 1 ? Type{base, rows} : rows > 1 ? Type{base} : Type{};
}

Type builtin_type(std::string_view name) {
  const std::uint8_t side = name.empty() ? 0 : side_of(name.back());
  const std::string_view stem = name.substr(0, name.size() - 1);
  for (const Family& family : families) {
    if (name == family.scalar) return {family.base};
    if (side && stem == family.vector && family.base >= Base::boolean) return {family.base, side};
  }
  const bool is_matrix =
      name.starts_with("mat") && side && (name.size() == 4 || (name.size() == 6 && name[4] == 'x'));
  if (is_matrix && side_of(name[3])) return {Base::real, side, side_of(name[3])};
  const bool is_sampler = name == "sampler3D" || name == "samplerCube" || name == "sampler2DArray";
  return is_sampler ? Type{Base::sampler, 3} : Type{};
}

std::string builtin_type_name(Type type) {
  const char rows = static_cast<char>('0' + type.rows);
  if (type.columns > 1) return {'m', 'a', 't', static_cast<char>('0' + type.columns), 'x', rows};
  for (const Family& family : families) {
    if (family.base != type.base) continue;
    return type.rows == 1 ? std::string(family.scalar) : std::string(family.vector) + rows;
  }
  return {};
}

Fit fit(Type given, Type wanted) {
  if (given.length * std::int64_t{wanted.length} != 0 && (given.length < 0 || wanted.length < 0)) {
    given.length = wanted.length;
  }
  if (given == wanted || given.base == Base::unknown || wanted.base == Base::unknown) {
    return Fit::exact;
  }
  return given.is_integer() && given.of(Base::real) == wanted ? Fit::converted : Fit::none;
}

Type wider(Type a, Type b) {
  if (a.base == Base::unknown || b.base == Base::unknown) return {};
  return b.rows > a.rows ? b : a;
}

Type product(Type a, Type b) {
  if (a.rows == 1 || b.rows == 1 || (a.columns == 1 && b.columns == 1)) return wider(a, b);
  return a.columns == 1 ? Type{a.base, b.columns} : Type{a.base, a.rows, b.columns};
}

}  // namespace flipbook::core::glsl
