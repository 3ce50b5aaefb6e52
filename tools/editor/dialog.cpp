#include "tools/editor/dialog.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {
namespace {

using ui::px;

ui::Button answer_look(bool primary, bool enabled = true) {
  return {.look = primary ? ui::Button::Look::primary : ui::Button::Look::plain,
          .enabled = enabled,
          .width = px(84)};
}

void align_right(float width) {
  ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width);
}

class Question final : public Dialog {
 public:
  Question(std::string heading, std::string text, std::vector<Answer> answers)
      : Dialog(std::move(heading), 500), text_(std::move(text)), answers_(std::move(answers)) {}

  void dismiss() override {
    closed = std::ranges::any_of(answers_, [](const Answer& answer) { return !answer.act; });
  }

  void draw(Workbench& /*bench*/) override {
    ui::paragraph(text_);
    ImGui::Dummy(px(0, 8));
    float total = -ImGui::GetStyle().ItemSpacing.x;
    for (const Answer& answer : answers_)
      total += ui::width_of(answer.label, answer_look(false)) + ImGui::GetStyle().ItemSpacing.x;
    align_right(total);
    for (const Answer& answer : answers_) {
      if (ui::button(answer.label, answer_look(&answer == &answers_.back()))) {
        closed = true;
        if (answer.act) answer.act();
      }
      if (&answer != &answers_.back()) ImGui::SameLine();
    }
  }

 private:
  std::string text_;
  std::vector<Answer> answers_;
};

}  // namespace

void Dialog::dismiss() {
  if (job.busy()) return job.cancel();
  closed = true;
}

bool Dialog::footer(std::string_view action, bool enabled, std::string_view cancel) {
  ImGui::Dummy(px(0, 6));
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float total = ui::width_of(cancel, answer_look(false)) +
                      (action.empty() ? 0 : gap + ui::width_of(action, answer_look(true)));
  if (job.busy()) {
    const double progress = job.progress();
    ImGui::ProgressBar(static_cast<float>(progress), {-total - 2 * gap, 0},
                       fmt::format("{:.0f}%", 100 * progress).c_str());
    ui::mark("progress");
    ImGui::SameLine();
  }
  align_right(total);
  if (ui::button(cancel, answer_look(false))) dismiss();
  if (action.empty()) return false;
  ImGui::SameLine();
  return ui::button(action, answer_look(true, enabled && !job.busy()));
}

void Dialog::label(std::string_view words) {
  const float left = ImGui::GetCursorScreenPos().x;
  ImGui::AlignTextToFramePadding();
  ui::text(words, ui::hue::dim);
  ImGui::SameLine(0, std::max(left + px(86) - ImGui::GetItemRectMax().x, px(8)));
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
}

void draw_dialogs(Workbench& bench) {
  if (bench.dialogs.empty()) return;
  Dialog& dialog = *bench.dialogs.back();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const bool escaped = ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape), false) &&
                       !ImGui::IsAnyItemActive() && !bench.had_popup;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(screen);
  ImGui::Begin(
      "veil", nullptr,
      ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  const ImVec2 size =
      ImMin({px(dialog.width), dialog.height > 0 ? dialog.height : screen.y}, screen - px(16, 16));
  const ImVec2 corner = ImFloor((screen - size) / 2);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRectFullScreen();
  ui::fill({{0, 0}, screen}, ui::rgb(0x000000, 150));
  ui::fill({corner, corner + size}, ui::hue::panel, px(8));
  canvas.AddRect(corner, corner + size, ui::hue::hover, px(8));
  canvas.PopClipRect();

  ImGui::SetCursorScreenPos(corner);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 18));
  const bool overflows = dialog.height > size.y;
  ImGui::BeginChild(
      dialog.title.c_str(), size, false,
      ImGuiWindowFlags_AlwaysUseWindowPadding | (overflows ? 0 : ImGuiWindowFlags_NoScrollbar));
  ImGui::PopStyleVar();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 6));
  {
    const ui::Scope scope("dialog");
    ui::text(dialog.title, ui::hue::text, ui::context().bold);
    ui::mark(dialog.title);
    ImGui::Dummy(px(0, 2));
    dialog.job.poll();
    dialog.draw(bench);
  }
  const float height = ImGui::GetCursorPosY() + px(12);
  // Its height is known only once it is drawn, so a frame in which that changes is not shown.
  if (std::exchange(dialog.height, height) != height) {
    ui::context().skip_frame = true;
    ui::redraw_soon(0);
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
  ImGui::End();
  if (escaped) dialog.dismiss();
}

void ask(Workbench& bench, std::string title, std::string text, std::vector<Answer> answers) {
  bench.show(std::make_unique<Question>(std::move(title), std::move(text), std::move(answers)));
}

}  // namespace flipbook::core::editor
