#include "tools/editor/workbench.hpp"

#include <array>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "tools/check/check.hpp"

namespace flipbook::core::editor {
namespace {

constexpr const char* refusal = "Not changed: ";

// In the order of Track's alternatives.
constexpr std::array<KindLook, 8> kind_looks{{{"Sprite", ui::Icon::picture, ui::rgb(0x5b8fe0)},
                                              {"Text", ui::Icon::letter, ui::rgb(0xdb9552)},
                                              {"FX", ui::Icon::spark, ui::rgb(0xa57ce6)},
                                              {"Audio", ui::Icon::note, ui::rgb(0x4cbb8a)},
                                              {"Cue", ui::Icon::bolt, ui::rgb(0xe8718d)},
                                              {"Rect", ui::Icon::stop, ui::rgb(0x58b6c9)},
                                              {"Group", ui::Icon::folder, ui::rgb(0x9aa4b8)},
                                              {"Scene", ui::Icon::copy, ui::rgb(0xc9b458)}}};

}  // namespace

Workbench::Workbench(fs::path project_root, Gl& functions, std::unique_ptr<GlRenderer> renderer,
                     std::uint64_t memory_budget)
    : root(std::move(project_root)),
      gl(functions),
      catalog(editing::scan_project(files)),
      scene_files(std::make_shared<WatchedFiles>(root, std::chrono::milliseconds(250))),
      transport(scene_files, memory_budget),
      monitor(gl, std::move(renderer)) {}

void Workbench::begin_frame(Time elapsed) {
  std::erase_if(dialogs, [](const auto& dialog) { return dialog->closed; });
  had_popup = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (!ImGui::IsAnyItemActive()) ++gestures_;
  if (scene_files->take_changes()) {
    forget_files();
    sketches.forget();
    rescan();
  }
  scanner_.poll();
  catch_up();
  if (checked_ != resolved_ && !checker_.busy() && !ImGui::IsAnyMouseDown()) check_scene();
  checker_.poll();
  sketches.begin_frame();
  if (!dialogs.empty()) transport.pause();
  transport.update(elapsed);
  if (transport.playing()) ui::redraw_soon(0);
  while (const auto event = transport.engine.poll()) {
    if (event->kind == EventKind::error) fail(event->error);
  }
  if (const auto error = monitor.take_error()) fail(*error);
}

void Workbench::catch_up() {
  const editing::Document& document = open->document;
  if (std::exchange(stale_, false) || resolved_->scene != document.snapshot()) {
    resolved_ = transport.set_scene({open->file.path(), document.snapshot()}, language_);
    ui::redraw_soon(0);
  }
  selection.drop_missing(scene());
}

void Workbench::check_scene() {
  checked_ = resolved_;
  checker_.start([this, scene = resolved_->scene,
                  file = open->file.path()](const importer::Observer&) -> Worker::Finish {
    return [this, file, found = check_edited_scene(*scene, file, files)] {
      if (file != open->file.path()) return;
      findings.clear();
      for (const Error& error : found.errors) findings.push_back({error, true});
      for (const Error& warning : found.warnings) findings.push_back({warning, false});
      // A place in another file is no field of this scene.
      for (Finding& finding : findings) {
        if (finding.file != file) finding = {{.message = describe(finding)}, finding.is_error};
      }
    };
  });
}

void Workbench::edit(std::string label, const editing::Change& change) {
  const ImGuiID control = ImGui::GetActiveID();
  const editing::Gesture gesture =
      control == 0 ? editing::no_gesture : editing::Gesture{gestures_} << 32 | control;
  const Status done = open->document.edit(std::move(label), change, gesture);
  if (notice.text.starts_with(refusal)) notice = {};
  if (!done) refuse(done.error().message);
}

void Workbench::refuse(const std::string& why) {
  notify(refusal + why, Tone::error);
}

void Workbench::undo() {
  if (const std::string* label = open->document.undo_label()) notify("Undone: " + *label);
  open->document.undo();
}

void Workbench::redo() {
  if (const std::string* label = open->document.redo_label()) notify("Redone: " + *label);
  open->document.redo();
}

void Workbench::adopt(editing::SceneFile file, Scene scene) {
  editing::Document document(std::move(scene), file.path());
  open = {std::move(file), std::move(document)};
  ++scenes_opened;
  selection = {};
  findings.clear();
  notice = {};
  transport.seek({});
  forget_files();
}

void Workbench::forget_files() {
  transport.engine.reload({{""}});
  stale_ = true;
}

void Workbench::rescan() {
  scanner_.start([this](const importer::Observer&) -> Worker::Finish {
    return [this, found = editing::scan_project(files)] {
      catalog = found;
      stale_ = true;
    };
  });
}

void Workbench::set_language(std::string tag) {
  language_ = std::move(tag);
  stale_ = true;
}

void Workbench::notify(std::string text, Tone tone) {
  notice = {std::move(text), tone, ImGui::GetTime()};
}

std::string track_name(const Track& track) {
  if (!track_id(track).empty()) return track_id(track);
  if (const auto* sprite = std::get_if<SpriteTrack>(&track))
    return sprite->clip.empty() ? std::string(file_stem(sprite->image)) : sprite->clip;
  if (const auto* text = std::get_if<TextTrack>(&track)) {
    if (!text->captions.empty()) return "captions";
    return text->text.value_or(text->lid.empty() ? "lines" : text->lid);
  }
  if (const auto* audio = std::get_if<AudioTrack>(&track))
    return std::string(file_stem(audio->src));
  if (const auto* fx = std::get_if<FxTrack>(&track)) return fx->preset;
  if (const auto* nest = std::get_if<SceneTrack>(&track)) return nest->scene;
  return std::holds_alternative<CueTrack>(track) ? "cues" : to_lower(kind_look(track).name);
}

KindLook kind_look(const Track& track) {
  KindLook look = kind_looks[track.index()];
  const auto* sprite = std::get_if<SpriteTrack>(&track);
  if (sprite && !sprite->clip.empty()) look.icon = ui::Icon::film;
  return look;
}

}  // namespace flipbook::core::editor
