#include "player/glsl/es.hpp"

namespace flipbook::core {

std::string to_glsl_es(std::string_view shader) {
  std::string text(shader);
  for (auto at = text.find("\nuniform "); at != text.npos; at = text.find("\nuniform ", at + 1)) {
    const auto value = text.find_first_of("=;", at);
    if (value != text.npos && text[value] == '=') text.erase(value, text.find(';', value) - value);
  }
  return "#version 300 es\nprecision highp float; precision highp int; "
         "precision highp sampler2D;\n" +
         text;
}

std::string glsl_es_name(std::string_view name) {
  return std::string(name);
}

}  // namespace flipbook::core
