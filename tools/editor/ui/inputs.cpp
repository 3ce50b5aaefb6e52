// Controls for numbers, colours and text.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor::ui {
namespace {

constexpr unsigned first_stand_in = 0xe000, stand_ins = 0x1900;  // the private use area

std::string hidden_label(std::string_view name) {
  return "##" + std::string(name);
}

// Dear ImGui edits 16-bit characters, and would spoil any other, such as an emoji. While a text is
// being typed in, each of those has a private character standing in for it.
Context::Typing shield(ImGuiID field, const std::string& value) {
  Context::Typing typing{field};
  for (const char* at = value.c_str(); *at != 0;) {
    unsigned code = 0;
    std::string letter(at, ImTextCharFromUtf8(&code, at, nullptr));
    at += letter.size();
    const bool at_risk = letter.size() == 4 || code - first_stand_in < stand_ins;
    if (at_risk && typing.shielded.size() < stand_ins) {
      std::array<char, 5> encoded{};
      ImTextCharToUtf8(encoded.data(),
                       first_stand_in + static_cast<unsigned>(typing.shielded.size()));
      typing.shielded.push_back(std::exchange(letter, encoded.data()));
    }
    typing.text += letter;
  }
  return typing;
}

std::string unshield(const Context::Typing& typing) {
  std::string value;
  for (const char* at = typing.text.c_str(); *at != 0;) {
    unsigned code = 0;
    const std::string letter(at, ImTextCharFromUtf8(&code, at, nullptr));
    at += letter.size();
    value += code - first_stand_in < typing.shielded.size() ? typing.shielded[code - first_stand_in]
                                                            : letter;
  }
  return value;
}

// `format` with no more decimals than the value has, so that a field reads "1.5" and not "1.500".
std::string brief_format(std::string format, double value) {
  if (format.find("%.") == std::string::npos) return format;
  const std::size_t digit = format.find("%.") + 2;
  const auto shown = [&] { return std::llround(value * std::pow(10, format[digit] - '0')); };
  while (format[digit] > '0' && shown() % 10 == 0) --format[digit];
  return format;
}

}  // namespace

bool number(std::string_view name, double& value, const Range& range) {
  const std::string label = hidden_label(name);
  const double before = value;
  const bool dragged = ImGui::GetActiveID() == ImGui::GetID(label.c_str());
  ImGui::DragScalar(label.c_str(), ImGuiDataType_Double, &value, static_cast<float>(range.speed),
                    &range.min, &range.max, brief_format(range.format, value).c_str(),
                    ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
  mark(name);
  if (!std::isfinite(value)) value = before;
  if (ImGui::TempInputIsActive(ImGui::GetItemID())) return value != before;
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (dragged && value != before && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    const double steps = range.speed >= 0.5 ? 1 : range.speed >= 0.05 ? 10 : 1000;  // in 1
    value = std::clamp(std::round(value * steps) / steps, range.min, range.max);
  }
  return value != before;
}

bool color(std::string_view name, Color& value) {
  const Color before = value;
  const float whole = ImGui::CalcItemWidth();
  ImGui::PushID(hidden_label(name).c_str());
  ImVec4 channels = ImGui::ColorConvertU32ToFloat4(IM_COL32(value.r, value.g, value.b, value.a));
  if (ImGui::ColorButton("##swatch", channels,
                         ImGuiColorEditFlags_AlphaPreviewHalf | ImGuiColorEditFlags_NoTooltip |
                             ImGuiColorEditFlags_NoDragDrop,
                         {px(40), ImGui::GetFrameHeight()})) {
    ImGui::OpenPopup("picker");
  }
  if (ImGui::BeginPopup("picker")) {
    ImGui::SetNextItemWidth(px(230));
    if (ImGui::ColorPicker4("##picker", &channels.x,
                            ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoSidePreview |
                                ImGuiColorEditFlags_NoSmallPreview |
                                ImGuiColorEditFlags_DisplayRGB)) {
      const auto byte = [](float part) {
        return static_cast<std::uint8_t>(IM_F32_TO_INT8_SAT(part));
      };
      value = {byte(channels.x), byte(channels.y), byte(channels.z), byte(channels.w)};
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, px(4));
  ImGui::SetNextItemWidth(whole - px(40) - px(4));
  if (std::string hex = format_color(value); text_field(name, hex, Typed::when_done))
    value = parse_color(hex.starts_with('#') ? hex : '#' + hex).value_or(value);
  ImGui::PopID();
  return value != before;
}

bool was_entered() {
  return ImGui::IsItemDeactivated() &&
         (ImGui::IsKeyPressedMap(ImGuiKey_Enter) || ImGui::IsKeyPressedMap(ImGuiKey_KeyPadEnter));
}

bool text_field(std::string_view name, std::string& value, Typed mode, const char* hint) {
  const std::string label = hidden_label(name);
  const ImGuiID id = ImGui::GetID(label.c_str());
  std::vector<Context::Typing>& all = context().typing;
  std::erase_if(all, [](const Context::Typing& each) {
    return each.field != GImGui->ActiveId && each.field != GImGui->ActiveIdPreviousFrame;
  });
  const auto begun = std::ranges::find(all, id, &Context::Typing::field);
  Context::Typing typing = begun == all.end() ? shield(id, value) : *begun;
  std::erase_if(all, [&](const Context::Typing& each) { return each.field == id; });

  const bool edited =
      mode == Typed::as_lines
          ? ImGui::InputTextMultiline(label.c_str(), &typing.text, {ImGui::CalcItemWidth(), px(56)})
          : ImGui::InputTextWithHint(label.c_str(), hint, &typing.text,
                                     ImGuiInputTextFlags_AutoSelectAll);
  mark(name);
  context().meet_letters(typing.text);
  if (GImGui->ActiveId == id) all.push_back(typing);
  if (!(mode == Typed::when_done ? ImGui::IsItemDeactivated() : edited)) return false;
  const std::string before = std::exchange(value, unshield(typing));
  return value != before;
}

}  // namespace flipbook::core::editor::ui
