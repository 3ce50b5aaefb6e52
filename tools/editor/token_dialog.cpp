// The token picker: a verb from a list, then each of its arguments from a list of its own.

#include "formats/base/names.hpp"
#include "formats/write/documents.hpp"
#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {
namespace {

using editing::VerbForm;
using ui::px;

class TokenPicker final : public Dialog {
 public:
  TokenPicker(const Workbench& bench, editing::TokenUse use, std::string_view token,
              std::function<void(const std::string&)> then)
      : Dialog(use == editing::TokenUse::cue ? "Token for the cue" : "Token for the scene's end",
               640),
        verbs_(editing::offered_verbs(bench.catalog.project, use)),
        draft_(editing::draft_of(token, bench.catalog.project)),
        flags_(bench.catalog.flags),
        then_(std::move(then)) {
    editing::collect_flags(write_scene(bench.scene()), bench.catalog.project, flags_);
    if (draft_.verb.name.empty()) choose_verb(verbs_.front());
  }

  void draw(Workbench& bench) override {
    ui::begin_well("verbs", px(200, 372));
    verb_list();
    ui::end_well();
    ImGui::SameLine(0, px(18));
    ImGui::BeginChild("arguments", {0, px(372)});
    ui::text(draft_.verb.name, ui::hue::text, ui::context().bold);
    ui::paragraph(draft_.verb.summary);
    ImGui::Dummy(px(0, 2));
    for (std::size_t i = 0; i < draft_.values.size(); ++i)
      argument_row(bench.catalog, draft_.verb.args[i], draft_.values[i]);
    ImGui::EndChild();

    const std::string fault = find_fault();
    if (fault.empty()) {
      ui::notice(ui::Icon::bolt, draft_.text(),
                 draft_.complete() ? ui::hue::bright : ui::hue::faint);
    } else {
      ui::notice(ui::Icon::alert, fault, ui::hue::error);
    }
    if (!footer("Use token", draft_.complete() && fault.empty())) return;
    closed = true;
    then_(draft_.text());
  }

 private:
  void choose_verb(const VerbForm& verb) {
    draft_ = {verb, std::vector<std::string>(verb.args.size())};
    naming_ = nullptr;
  }

  void verb_list() {
    constexpr std::array headings{"The game's", "Flags and scenes", "Audio"};
    for (const VerbForm* above = nullptr; const VerbForm& verb : verbs_) {
      if (!above || above->group != verb.group)
        ui::text(headings[static_cast<int>(verb.group)], ui::hue::faint, ui::context().small);
      above = &verb;
      if (ui::list_item(verb.name, verb.name == draft_.verb.name) && verb.name != draft_.verb.name)
        choose_verb(verb);
    }
  }

  void argument_row(const editing::Catalog& catalog, const VerbForm::Argument& argument,
                    std::string& value) {
    const ui::Scope scope(argument.name);
    label(argument.name);
    const char* none = argument.optional ? "None" : nullptr;
    if (!argument.values.empty()) {
      ui::choose("", value, argument.values, none);
    } else if (argument.type == ArgumentType::flag) {
      flag_control(value);
    } else if (argument.type == ArgumentType::text || argument.type == ArgumentType::number) {
      ui::text_field("", value, ui::Typed::at_once,
                     argument.optional                       ? "optional"
                     : argument.type == ArgumentType::number ? "a number"
                                                             : "");
    } else {
      ui::choose("", value,
                 argument.type == ArgumentType::audio   ? catalog.sounds
                 : argument.type == ArgumentType::scene ? catalog.scenes
                                                        : catalog.cutscenes,
                 none);
    }
  }

  // No file declares flags, so a new one has to be named once. From then on it is in the list.
  void flag_control(std::string& value) {
    if (naming_ == &value) {
      if (std::exchange(just_begun_, false)) ImGui::SetKeyboardFocusHere();
      ui::text_field("", value, ui::Typed::at_once, "the new flag's name");
      if (ImGui::IsItemDeactivated() && value.empty()) naming_ = nullptr;
    } else if (ui::begin_list("", value.empty() ? "Choose…" : value,
                              value.empty() ? ui::hue::dim : ui::hue::text)) {
      if (ui::list_item("New flag…", false, ui::Icon::add)) {
        naming_ = &value;
        just_begun_ = true;
        value.clear();
      }
      if (const auto chosen = ui::list_items(flags_, value)) value = flags_[*chosen];
      ui::end_list();
    }
  }

  std::string find_fault() const {
    for (std::size_t i = 0; i < draft_.values.size(); ++i) {
      const VerbForm::Argument& argument = draft_.verb.args[i];
      if (argument.type == ArgumentType::number && !draft_.values[i].empty() &&
          !parse_number(draft_.values[i]))
        return argument.name + " must be a number";
    }
    if (!draft_.complete()) return "";
    const auto token = parse_token(draft_.text());
    const auto action = token ? interpret(*token) : token.error();
    return action ? "" : action.error().message;
  }

  std::vector<VerbForm> verbs_;
  editing::TokenDraft draft_;
  editing::Catalog::Names flags_;
  std::function<void(const std::string&)> then_;
  const std::string* naming_ = nullptr;  // the value that is a new flag's name
  bool just_begun_ = false;
};

}  // namespace

void pick_token(Workbench& bench, editing::TokenUse use, std::string_view token,
                std::function<void(const std::string&)> then) {
  bench.show(std::make_unique<TokenPicker>(bench, use, token, std::move(then)));
}

}  // namespace flipbook::core::editor
