#include "player/glsl/es.hpp"
#include "tests/support/test.hpp"

using namespace flipbook::core;

namespace {

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

// Each macro is `body` with the one before it in place of @.
std::string macro_tower(std::string_view parameters, std::string_view body) {
  std::string text;
  for (int level = 1; level <= 60; ++level) {
    text.append("#define M").append(std::to_string(level)).append(parameters).append(" ");
    for (const char letter : body) {
      text += letter == '@' ? "M" + std::to_string(level - 1) : std::string(1, letter);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

TEST_CASE("marks, line ends and comments leave no trace") {
  CHECK(
      to_glsl_es("\xef\xbb\xbf// caf\xc3\xa9\r\nfloat /* \xe5\xa4\xa7\r\n */ a\\\r\nb;\rint c;") ==
      to_glsl_es("\nfloat\nab;\n\nint c;"));
}

TEST_CASE("only reserved names change, and no two become one") {
  CHECK(glsl_es_name("radius") == "radius");
  CHECK(glsl_es_name("sample") != "sample");
  CHECK(glsl_es_name("__a__b").find("__") == std::string::npos);
  CHECK(glsl_es_name("a__0_b") != glsl_es_name("a_0__b"));
}

TEST_CASE("macros that would expand without end are refused") {
  const std::string text =
      GENERATE(macro_tower("", "@ @") + "M60", "#define M0\n" + macro_tower("", "@ @") + "M60",
               "#define P(a) a##a\n#define M0(a) P(a)\n" + macro_tower("(a)", "@(@(a))") + "M60(x)",
               macro_tower("", "@ + @") + "#if M60\n#endif");
  const std::string es = to_glsl_es(text);
  CHECK_THAT(es.substr(es.rfind('#')), has_text("#error the macros expand to too much text"));
  CHECK(es.size() < 8'000'000);
}

TEST_CASE("nesting that would overflow the stack is refused") {
  const auto [start, part] = GENERATE(table<std::string, std::string>({
      {"float a = ", "("},
      {"float a = ", "sin("},
      {"float a = ", "a = "},
      {"float a = ", "true ? 1 : "},
      {"float a", "[float"},
      {"", "struct {"},
      {"void f() ", "{"},
      {"void f() {", "if (true) "},
      {"#if ", "-("},
  }));
  INFO(part);
  CHECK_THAT(to_glsl_es(start + repeated(part, 20'000)), has_text("\n#error "));
}

TEST_CASE("macro calls that would overflow the stack are refused") {
  CHECK_THAT(to_glsl_es("#define F(a) a\n" + repeated("F(", 500) + repeated(")", 500)),
             has_text("#error macros are nested too deeply"));
}

TEST_CASE("a long chain is not nesting") {
  const std::string es =
      to_glsl_es("void f(float a) { " + repeated("if (a > 1) a = 0; else ", 2000) +
                 "a = " + repeated("a + ", 2000) + "7; }");
  CHECK_THAT(es.substr(es.size() - 40), has_text("a + float(7) ;"));
}
