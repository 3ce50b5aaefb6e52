#include "player/glsl/es.hpp"

#include "player/glsl/builtins.hpp"
#include "player/glsl/preprocessor.hpp"
#include "player/glsl/rewriter.hpp"

namespace flipbook::core {

std::string to_glsl_es(std::string_view shader) {
  glsl::Writer writer(-2);
  writer.add(
      "#version 300 es\nprecision highp float; precision highp int; precision highp sampler2D; "
      "precision highp sampler3D; precision highp sampler2DArray;");
  glsl::Rewriter(glsl::preprocess(shader)).write_to(writer);
  return writer.text();
}

std::string glsl_es_name(std::string_view name) {
  if (!glsl::is_taken_in_es(name)) return std::string(name);
  std::string renamed(glsl_es_prefix);
  for (const char letter : name) {
    if (letter == '_') renamed += '0';  // so that no two are together
    renamed += letter;
  }
  return renamed;
}

}  // namespace flipbook::core
