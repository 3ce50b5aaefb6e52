// The atlas starts with Latin, and takes in other letters as they are met.
#include <backends/imgui_impl_opengl3.h>
#include <imgui_freetype.h>

#include "formats/base/embedded.hpp"
#include "player/text/font.hpp"
#include "tools/editor/ui/ui.hpp"

namespace flipbook::core {
std::span<const EmbeddedFile> built_in_fonts();  // regular, then bold
}

namespace flipbook::core::editor::ui {
namespace {

ImFont* add_font(std::span<const std::uint8_t> file, float size, const ImWchar* ranges,
                 bool merged) {
  ImFontConfig config;
  config.MergeMode = merged;
  config.FontDataOwnedByAtlas = false;
  config.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<std::uint8_t*>(file.data()),
                                                    static_cast<int>(file.size()), px(size),
                                                    &config, ranges);
}

}  // namespace

void Context::set_fallback_fonts(Fonts fonts) {
  if (fonts == fallbacks_) return;
  fallbacks_ = std::move(fonts);
  fonts_stale_ |= !letters_.empty();
}

void Context::meet_letters(std::string_view words) {
  const char* const end = words.data() + words.size();
  for (const char* at = words.data(); at < end;) {
    unsigned code = static_cast<std::uint8_t>(*at);
    at += code < 0x80 ? 1 : std::max(ImTextCharFromUtf8(&code, at, end), 1);
    const auto letter = static_cast<ImWchar>(code);
    if (letter <= 0xff || small->FindGlyphNoFallback(letter) || !letters_.insert(letter).second)
      continue;
    fonts_stale_ = skip_frame = true;
    redraw_within = 0;
  }
}

void Context::refresh_fonts() {
  if (!std::exchange(fonts_stale_, false)) return;
  std::vector<ImWchar> ranges{0x20, 0xff, u'•', u'…', u'←', u'↓', 0xfffd, 0xfffd};
  for (const ImWchar letter : letters_) ranges.insert(ranges.end(), {letter, letter});
  ranges.push_back(0);
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  atlas.FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
  const auto add_family = [&](const EmbeddedFile& first, float size) {
    ImFont* font = add_font(first.bytes, size, ranges.data(), false);
    for (const auto& fallback : fallbacks_) {
      // The atlas holds plain outlines alone.
      if (!letters_.empty() && !fallback->has_color())
        add_font(fallback->file(), size, ranges.data(), true);
    }
    return font;
  };
  add_family(built_in_fonts()[0], 15);
  bold = add_family(built_in_fonts()[1], 15);
  small = add_family(built_in_fonts()[0], 13);
  ImGui_ImplOpenGL3_NewFrame();  // which makes its objects, the first time
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
  atlas.ClearInputData();
  new_pictures = true;
}

}  // namespace flipbook::core::editor::ui
