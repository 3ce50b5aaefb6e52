#include "formats/plural.hpp"

#include <algorithm>
#include <string>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {
namespace cldr {

using enum Plural;

constexpr int million = 1'000'000;

// CLDR's operands, by its names. Of a million or more, each keeps the last six digits, after a 1.
struct Operands {
  int i = 0;  // the digits before the point
  int v = 0;  // how many come after it
  int f = 0;  // those
  int t = 0;  // those without trailing zeros

  int n() const { return f == 0 ? i : -1; }      // 1.0 is 1, and a fraction is in no range
  int whole() const { return v == 0 ? i : -1; }  // nor, here, is 1.0
  int last() const { return v == 0 ? i : f; }
};

Operands operands_of(std::string_view number) {
  Operands x;
  bool is_past_point = false;
  for (const char c : number) {
    is_past_point |= c == '.';
    if (c < '0') continue;
    int& part = is_past_point ? x.f : x.i;
    part = part * 10 + (c - '0');
    if (part >= million) part = million + part % million;
    x.v += is_past_point ? 1 : 0;
    if (c != '0') x.t = x.f;
  }
  return x;
}

bool in(int n, int first, int last) {
  return n >= first && n <= last;
}

Plural one_if(bool is_one, Plural otherwise = other) {
  return is_one ? one : otherwise;
}

// 1, 21 and 31, but not 11; then 2 to 4 likewise.
Plural slavic(int n, Plural rest) {
  if (in(n % 100, 11, 14)) return rest;
  return one_if(n % 10 == 1, in(n % 10, 2, 4) ? few : rest);
}

Plural east_slavic(int n) {
  return n < 0 ? other : slavic(n, many);
}

Plural romance(const Operands& x, bool is_one) {
  return one_if(is_one, x.whole() == million ? many : other);
}

Plural dual(int n, Plural rest = other) {
  return one_if(n == 1, n == 2 ? two : rest);
}

Plural slovene(int n) {
  return dual(n % 100, in(n % 100, 3, 4) ? few : other);
}

Plural latvian(const Operands& x) {
  if (x.n() % 10 == 0 || in((x.v == 2 && x.f != 0 ? x.f : x.n()) % 100, 11, 19)) return zero;
  return one_if(x.n() % 10 == 1 || x.f % 10 == 1);
}

Plural lithuanian(const Operands& x) {
  if (x.f != 0) return many;
  return x.i % 10 == 0 || in(x.i % 100, 11, 19) ? other : one_if(x.i % 10 == 1, few);
}

Plural breton(int n) {
  const int tens = n % 100 / 10;
  if (n == million) return many;
  if (tens == 1 || tens == 7 || tens == 9) return other;
  return dual(n % 10, in(n % 10, 3, 4) || n % 10 == 9 ? few : other);
}

Plural cornish(int n) {
  const int thousands = n % 1000 == 0 ? n % 100'000 / 1000 : 0;
  if (in(n, 0, 1)) return one_if(n == 1, zero);
  if (n % 20 == 2 || in(thousands, 1, 20) || (thousands > 0 && thousands % 20 == 0) ||
      n % million == 100'000)
    return two;
  return n % 20 == 3 ? few : n % 20 == 1 ? many : other;
}

Plural arabic(int n) {
  return n == 0 ? zero : dual(n, in(n % 100, 3, 10) ? few : n % 100 > 10 ? many : other);
}

struct Family {
  std::string_view languages;  // each between two spaces
  Plural (*rule)(const Operands& x);
};

// Chinese, Japanese and the rest that have one form need no row. Those that CLDR has added up to
// its release 48 are here too: blo, csw, cv, ie, kok, lld and sgs.
constexpr Family families[]{
    {" ast de en et fi fy gl ia ie io ji lij nl sc scn sv sw ur yi ",
     [](const Operands& x) { return one_if(x.whole() == 1); }},
    {" af an asa az bal bem bez bg brx ce cgg chr ckb dv ee el eo eu fo fur gsw ha haw hu jgo jmc"
     " ka kaj kcg kk kkj kl ks ksb ku ky lb lg mas mgo ml mn mr nah nb nd ne nn nnh no nr ny nyn om"
     " or os pap ps rm rof rwk saq sd sdh seh sn so sq ss ssy st syr ta te teo tig tk tn tr ts ug"
     " uz ve vo vun wae xh xog ",
     [](const Operands& x) { return one_if(x.n() == 1); }},
    {" am as bn doi fa gu hi kn kok pcm zu ",
     [](const Operands& x) { return one_if(x.i == 0 || x.n() == 1); }},
    {" ak bho csw guw ln mg nso pa ti wa ",
     [](const Operands& x) { return one_if(in(x.n(), 0, 1)); }},
    {" ff hy kab ", [](const Operands& x) { return one_if(x.i < 2); }},
    {" si ", [](const Operands& x) { return one_if(in(x.n(), 0, 1) || (x.i == 0 && x.f == 1)); }},
    {" tzm ", [](const Operands& x) { return one_if(in(x.n(), 0, 1) || in(x.n(), 11, 99)); }},
    {" da ", [](const Operands& x) { return one_if(x.i < 2 && x.n() != 0); }},
    {" is ", [](const Operands& x) { return one_if(slavic(x.t == 0 ? x.i : x.t, other) == one); }},
    {" mk ", [](const Operands& x) { return one_if(slavic(x.last(), other) == one); }},
    {" ceb fil tl ",
     [](const Operands& x) {
       const int digit = x.last() % 10;
       return one_if(digit != 4 && digit != 6 && digit != 9);
     }},
    {" blo cv ksh ", [](const Operands& x) { return x.n() == 0 ? zero : one_if(x.n() == 1); }},
    {" lag ", [](const Operands& x) { return x.n() == 0 ? zero : one_if(x.i < 2); }},
    {" shi ",
     [](const Operands& x) {
       return one_if(x.i == 0 || x.n() == 1, in(x.n(), 2, 10) ? few : other);
     }},
    {" iu naq sat se sma smi smj smn sms ", [](const Operands& x) { return dual(x.n()); }},

    {" fr pt ", [](const Operands& x) { return romance(x, x.i < 2); }},
    {" ca it lld pt-pt vec ", [](const Operands& x) { return romance(x, x.whole() == 1); }},
    {" es ", [](const Operands& x) { return romance(x, x.n() == 1); }},
    {" mo ro ",
     [](const Operands& x) {
       return one_if(x.whole() == 1, x.whole() < 1 || in(x.i % 100, 1, 19) ? few : other);
     }},

    {" ru uk ", [](const Operands& x) { return east_slavic(x.whole()); }},
    {" be ", [](const Operands& x) { return east_slavic(x.n()); }},
    {" pl ",
     [](const Operands& x) {
       const Plural form = east_slavic(x.whole());
       return form == one && x.i != 1 ? many : form;
     }},
    {" cs sk ",
     [](const Operands& x) {
       return x.v > 0 ? many : one_if(x.i == 1, in(x.i, 2, 4) ? few : other);
     }},
    {" bs hr sh sr ", [](const Operands& x) { return slavic(x.last(), other); }},
    {" sl ", [](const Operands& x) { return x.v > 0 ? few : slovene(x.i); }},
    {" dsb hsb ", [](const Operands& x) { return slovene(x.last()); }},
    {" lt ", lithuanian},
    {" sgs ", [](const Operands& x) { return x.n() == 2 ? two : lithuanian(x); }},
    {" lv prg ", latvian},

    {" ga ",
     [](const Operands& x) {
       return dual(x.n(), in(x.n(), 3, 6) ? few : in(x.n(), 7, 10) ? many : other);
     }},
    {" gd ", [](const Operands& x) { return in(x.n(), 1, 19) ? dual(x.i % 10, few) : other; }},
    {" gv ",
     [](const Operands& x) {
       return x.v > 0 ? many : dual(x.i % 10, x.i % 20 == 0 ? few : other);
     }},
    {" cy ",
     [](const Operands& x) {
       return x.n() == 0 ? zero : dual(x.n(), x.n() == 3 ? few : x.n() == 6 ? many : other);
     }},
    {" br ", [](const Operands& x) { return breton(x.n()); }},
    {" kw ", [](const Operands& x) { return cornish(x.n()); }},

    {" ar ars ", [](const Operands& x) { return arabic(x.n()); }},
    {" mt ",
     [](const Operands& x) { return x.n() == 0       ? few
                                    : x.i % 100 > 19 ? other
                                                     : arabic(x.n()); }},
    {" he iw ", [](const Operands& x) { return one_if(x.i == 0 && x.v > 0, dual(x.whole())); }},
};

// CLDR's name for the rules of a tag, between two spaces. Only Portugal has rules of its own.
std::string family_key(std::string_view tag) {
  const auto next_subtag = [&tag] {
    const std::string_view subtag = tag.substr(0, tag.find_first_of("-_"));
    tag.remove_prefix(std::min(tag.size(), subtag.size() + 1));
    return to_lower(subtag.substr(0, 5));  // which is too short to allocate
  };
  std::string key = ' ' + next_subtag();
  std::string region = next_subtag();
  if (region.size() == 4) region = next_subtag();  // past a script
  return key.append(key == " pt" && region == "pt" ? "-pt " : " ");
}

}  // namespace cldr
}  // namespace

std::optional<double> parse_decimal(std::string_view text) {
  constexpr std::size_t longest_decimal = 320;  // the largest double, written out
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  if (text.empty() || text.size() > longest_decimal || text.back() == '.') return std::nullopt;
  double digits = 0;
  double scale = 0;  // until the point
  for (const char c : text) {
    if (c == '.' && scale == 0) {
      scale = 1;
    } else if (c >= '0' && c <= '9') {
      digits = digits * 10 + (c - '0');
      scale *= 10;
    } else {
      return std::nullopt;
    }
  }
  return (is_negative ? -digits : digits) / std::max(scale, 1.0);
}

Plural plural_of(std::string_view number, std::string_view language) {
  if (!parse_decimal(number)) return Plural::other;
  const std::string key = cldr::family_key(language);
  for (const auto& [languages, rule] : cldr::families) {
    if (languages.find(key) != std::string_view::npos) return rule(cldr::operands_of(number));
  }
  return Plural::other;
}

}  // namespace flipbook::core
