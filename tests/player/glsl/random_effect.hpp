// Effects made of random GLSL 3.30 expressions, with integers wherever one may stand for a float.
#pragma once

#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>

namespace flipbook::test {

class RandomEffect {
 public:
  explicit RandomEffect(unsigned seed) : random_(seed) {}

  // Each column of pixels shows an expression of its own.
  std::string text(int columns) {
    std::string text = R"(
struct Pair { float first; vec2 second; };
float kind(int a) { return 1.; }
float kind(float a) { return 2.; }
vec3 scaled(vec3 a, float by) { return a * by; }
#define HALF(a) ((a) / 2)
vec4 effect(vec2 p) {
  int i = int(p.y); uint u = uint(i) + 2u; float f = p.y / 2.; vec3 v;
)";
    for (int column = 0; column < columns; ++column) {
      text += fmt::format("  if (int(p.x) == {}) v = {};\n", column, expand("$v", 4));
    }
    return text + "  return vec4(.5 + .5 * sin(v / 4.), 1);\n}\n";
  }

 private:
  // In a form, $f and $v are a float and a vec3; $i, $u and $j an int, a uint and an ivec3; $b a
  // bool; and $1 and $3 whatever converts to a float and to a vec3. A leaf comes first.
  static std::vector<std::string_view> forms(char type) {
    switch (type) {
      case '1':
        return {"$f", "$i", "$i", "$u"};
      case '3':
        return {"$v", "$v", "$j", "uvec3($u)"};
      case 'b':
        return {"(i < 2.5)",  "($1 < $f)",       "($f >= $1)",           "($i == $f)",
                "($v != $j)", "($b && $i > $i)", "any(lessThan($j, $v))"};
      case 'u':
        return {"u", "3u", "($u / 2u)", "($u * $u % 7u)", "($u >> 1)", "max($u, 4u)"};
      case 'i':
        return {"i",           "3",        "0xA",         "($i / 2)",       "($i - $i * 2)",
                "(- $i)",      "HALF($i)", "min($i, $i)", "($b ? $i : $i)", "(abs($i) % 5)",
                "($i & 6)",    "$j.y",     "$j[1]",       "int($1)",        "sign($i)",
                "($u, i << 1)"};
      case 'j':
        return {"ivec3(i, 1, -2)", "($j / 2)", "($i + $j)", "clamp($j, -3, 5)", "$j.zxy"};
      case 'f':
        return {"f",
                "2.5f",
                "($i / 2 * $f)",
                "($f - $1 / 4.)",
                "($1 + $f)",
                "($b ? $1 : $f)",
                "($b ? $f : $1)",
                "HALF($f)",
                "kind($1)",
                "dot($3, $3)",
                "max($1, $f)",
                "clamp($f, -2, 6u)",
                "mod($1, 4)",
                "mix($1, $1, 2)",
                "mix($1, $1, $b)",
                "floor($1)",
                "step($1, $1)",
                "smoothstep(8, -8, $1)",
                "$v.z",
                "float[]($1, $1)[i & 1]",
                "Pair($1, $j.xy).second.y",
                "($b ? Pair($1, ivec2(1)) : Pair(1, $v.xy)).first"};
      default:
        return {"vec3(f, 1, i)",
                "($v + $3)",
                "($j * $f)",
                "($1 - $v)",
                "($j / 2 + $f)",
                "($b ? $3 : $v)",
                "scaled($3, $1)",
                "cross($3, $3)",
                "min($j, $f)",
                "step($1, $3)",
                "(mat3($i) * 2 * $3)",
                "($j.xy * mat3x2(2))",
                "outerProduct($3, $j.xy)[1]"};
    }
  }

  std::string expand(std::string_view form, int depth) {
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
      if (form[at] != '$') {
        text += form[at];
        continue;
      }
      const char type = form[++at];
      const bool is_either = type == '1' || type == '3';
      const std::vector<std::string_view> all = forms(type);
      const std::size_t chosen = depth > 0 || is_either ? random_() % all.size() : 0;
      text += expand(all[chosen], is_either ? depth : depth - 1);
    }
    return text;
  }

  std::minstd_rand random_;
};

}  // namespace flipbook::test
