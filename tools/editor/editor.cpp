#include "tools/editor/editor.hpp"

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/write/documents.hpp"
#include "formats/write/save.hpp"
#include "importer/video/video.hpp"
#include "tools/editor/commands.hpp"
#include "tools/editor/filing.hpp"
#include "tools/editor/session.hpp"

namespace flipbook::core::editor {
namespace {

constexpr double idle_wait = 1;      // seconds between looks at the disk
constexpr int frames_to_settle = 3;  // a list opens, finds its size, and then its place

ui::Context::Fonts fonts_in_use(const Resolved& resolved) {
  ui::Context::Fonts fonts = resolved.fonts->chain_for({}).fonts;
  for (const std::string& path : resolved.timeline->fonts)
    fonts.push_back(resolved.fonts->chain_for({.font = path}).fonts.front());
  return fonts;
}

}  // namespace

std::unique_ptr<Session> Session::open(const Settings& settings, Diagnostics& failure) {
  const auto fail = [&](const Error& error) {
    failure.errors.push_back(error);
    return nullptr;
  };
  auto shell = Shell::open(settings.ui_scale);
  if (!shell) return fail(shell.error());
  std::unique_ptr<Session> session(new Session(std::move(*shell)));
  if (const Status loaded = session->gl_.load(Shell::gl_loader()); !loaded)
    return fail(loaded.error());
  auto renderer = GlRenderer::create(Shell::gl_loader());
  if (!renderer) return fail(renderer.error());

  Workbench& bench = session->bench_.emplace(settings.root, session->gl_, std::move(*renderer),
                                             settings.memory_budget);
  bench.set_language(settings.language);
  failure = open_first_scene(bench, settings.target);
  if (!failure.errors.empty()) return nullptr;
  bench.catch_up();
  session->ui_map_ = settings.ui_map;
  if (!settings.ui_map.empty()) session->ui_.controls.emplace();
  return session;
}

void Session::take_window_events() {
  Workbench& bench = *bench_;
  if (shell_->take_close_request()) ask_to_quit(bench);
  if (shell_->take_refocus()) bench.rescan();
  // In reverse, so that the first video's dialog is on top.
  const std::vector<fs::path> dropped = shell_->take_dropped();
  std::for_each(dropped.rbegin(), dropped.rend(), [&](const auto& file) { add_file(bench, file); });
  const OpenScene& open = *bench.open;
  shell_->set_title(fmt::format("{}{} - sceneplay edit", file_stem(open.file.path()),
                                open.document.modified() ? " *" : ""));
}

bool Session::draw_frame() {
  const auto now = std::chrono::steady_clock::now();
  ui_.redraw_within = idle_wait;
  if (ui_.controls) ui_.controls->clear();
  ui_.set_fallback_fonts(fonts_in_use(*bench_->resolved()));
  ui_.refresh_fonts();
  shell_->begin_frame();
  desktop_.draw(*bench_,
                std::chrono::duration_cast<Time>(std::chrono::floor<std::chrono::microseconds>(
                    now - std::exchange(drawn_at_, now))));
  take_window_events();
  const bool shown = !std::exchange(ui_.skip_frame, false);
  shell_->end_frame(shown, std::exchange(ui_.new_pictures, false));
  return shown;
}

void Session::write_ui_map() {
  Json::Object controls;
  for (const auto& [name, box] : *ui_.controls)
    controls.emplace_back(name, Json::Array{box.Min.x, box.Min.y, box.GetWidth(), box.GetHeight()});
  const Json map = Json::Object{{"pauses", shell_->pauses()},
                                {"playhead", to_ms(bench_->playhead())},
                                {"notice", bench_->notice.text},
                                {"controls", controls}};
  if (const Status saved = save_file(ui_map_, format_json(map)); !saved)
    bench_->fail(saved.error());
}

void Session::run() {
  for (int settling = frames_to_settle; !bench_->quitting;) {
    const std::size_t dialogs = bench_->dialogs.size();
    const bool shown = draw_frame();
    const bool stirred = !shown || shell_->had_input() || dialogs != bench_->dialogs.size();
    settling = stirred ? frames_to_settle : std::max(settling - 1, 0);
    if (settling == 0 && ui_.controls) write_ui_map();
    // A held key repeats, and a drag at an edge scrolls.
    if (shell_->anything_held()) ui::redraw_soon(0.01);
    shell_->wait(settling > 0 || bench_->quitting ? 0 : ui_.redraw_within);
  }
}

int run(const Settings& settings, Console& console) {
  importer::silence_ffmpeg();
  Diagnostics failure;
  const auto session = Session::open(settings, failure);
  if (session) session->run();
  return console.report(failure);
}

}  // namespace flipbook::core::editor
