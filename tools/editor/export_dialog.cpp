// Export: the scene as it is in the editor, saved or not, through `sceneplay render`. Its last
// format, the pack, has a form of its own.
#include <algorithm>

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "tools/editor/pack_form.hpp"
#include "tools/editor/workbench.hpp"
#include "tools/render/render.hpp"

namespace flipbook::core::editor {
namespace {

struct ExportFormat {
  const char* name;
  const char* ending;
  const char* about;
};
constexpr ExportFormat export_formats[] = {
    {"MP4", ".mp4", "Video with sound, which plays anywhere"},
    {"WebM", ".webm", "Video with sound, for the web"},
    {"GIF", ".gif", "An animation with no sound"},
    {"Frames", "/", "A folder with a PNG for each frame"},
    {"Still", ".png", "The picture at the playhead"},
    {"WAV", ".wav", "The sound alone"},
    {"Pack", ".fbpack", "The whole project as one small file, for your game to ship"}};

class ExportDialog final : public Dialog {
 public:
  explicit ExportDialog(const Workbench& bench)
      : Dialog("Export", 560),
        path_(join_path(editing::renders_folder, file_stem(bench.open->file.path())) +
              export_formats[0].ending),
        rate_(bench.transport.rate.per_second()) {}

  void draw(Workbench& bench) override {
    ImGui::BeginDisabled(job.busy());
    choose_format();
    is_pack() ? pack_->controls() : controls(bench);
    ImGui::EndDisabled();
    is_pack() ? offer_pack(bench) : offer_render(bench);
  }

 private:
  bool is_pack() const { return ending() == ".fbpack"; }

  void offer_pack(Workbench& bench) {
    std::error_code unknown;
    const bool replaces = pack_->is_named() && !job.busy() && !pack_->has_report() &&
                          fs::exists(bench.root / pack_->output(), unknown);
    if (replaces)
      ui::notice(ui::Icon::alert, pack_->output() + " is there already", ui::hue::warning);
    pack_->status(bench, job);
    const char* action = pack_->has_report()               ? ""
                         : bench.open->document.modified() ? "Save and export"
                         : replaces                        ? "Replace"
                                                           : "Export";
    if (footer(action, pack_->is_named(), pack_->has_report() ? "Close" : "Cancel"))
      pack_->start(bench, job);
  }

  void offer_render(Workbench& bench) {
    std::error_code unknown;
    const bool named = !file_stem(path_.ends_with('/') ? parent_path(path_) : path_).empty();
    const bool replaces = named && !job.busy() && fs::exists(bench.root / output(), unknown);
    if (replaces) ui::notice(ui::Icon::alert, output() + " is there already", ui::hue::warning);
    for (const Error& failure : failures_)
      ui::notice(ui::Icon::alert, describe(failure), ui::hue::error);
    if (!failures_.empty()) ui::mark("fault");
    if (footer(replaces ? "Replace" : "Export", named)) start(bench);
  }

  std::string_view ending() const { return export_formats[format_].ending; }
  std::string output() const {
    return path_.ends_with(ending()) ? path_ : path_ + std::string(ending());
  }

  Size size_of(Size stage) const {
    const auto side = [&](int whole) {
      return std::max(static_cast<int>(std::lround(whole * percent_ / 100)), 1);
    };
    return {side(stage.width), side(stage.height)};
  }

  void choose_format() {
    std::array<const char*, std::size(export_formats)> names{};
    std::ranges::transform(export_formats, names.begin(), &ExportFormat::name);
    label("Format");
    if (const std::string_view old = ending();
        ui::segments("format", format_, names) && path_.ends_with(old))
      path_.replace(path_.size() - old.size(), old.size(), ending());
    label("");
    ui::text(export_formats[format_].about, ui::hue::faint, ui::context().small);
  }

  void controls(const Workbench& bench) {
    label("To");
    ui::text_field("path", path_, ui::Typed::at_once);
    ui::tip("A path from the project's folder, or a whole one");
    ImGui::BeginDisabled(ending() == ".wav");
    label("Size");
    const Size size = size_of(bench.timeline().stage);
    ui::slider("size", percent_,
               {10, 200, 5, fmt::format("%.0f%%  ·  {} × {}", size.width, size.height).c_str()});
    ImGui::BeginDisabled(ending() == ".png");
    label("Rate");
    ui::slider("rate", rate_, {1, 60, 1, "%.2f fps"});
    ImGui::EndDisabled();
    ImGui::EndDisabled();
  }

  void start(Workbench& bench) {
    failures_.clear();
    const Time duration = bench.timeline().duration;
    RunOptions run{.files = std::make_shared<DiskSource>(bench.root),
                   .target = "./" + bench.open->file.path(),
                   .language = bench.language(),
                   .rate = make_rate(rate_),
                   .draft = {bench.open->file.path(), bench.resolved()->scene}};
    RenderOptions options{.root = bench.root, .output = bench.root / output()};
    if (ending() != ".wav") options.size = size_of(bench.timeline().stage);
    // Its own length, and not that of what it plays next.
    (ending() == ".png" ? options.at : run.until) =
        TypedTime{ending() == ".png" ? std::min(bench.transport.playhead(), duration) : duration};
    job.start([this, &bench, run,
               options](const importer::Observer& observer) mutable -> Worker::Finish {
      options.progress = [&](std::int64_t done, std::int64_t total) {
        observer.progress("", done, total);
      };
      options.cancelled = observer.cancelled;
      return [this, &bench, found = render(in_one_pass(run), options)] {
        closed = found.errors.empty();
        if (closed && found.warnings.empty()) bench.notify("Exported " + output(), Tone::good);
        if (closed && !found.warnings.empty())
          bench.notify(fmt::format("Exported {}; {}", output(), describe(found.warnings.front())),
                       Tone::warning);
        failures_ = found.errors;
        std::erase_if(failures_,
                      [](const Error& error) { return error.code == ErrorCode::cancelled; });
      };
    });
  }

  int format_ = 0;
  std::string path_;
  double percent_ = 100;
  double rate_;
  std::vector<Error> failures_;
  const std::shared_ptr<PackForm> pack_ = std::make_shared<PackForm>();
};

}  // namespace

void show_export(Workbench& bench) {
  bench.show(std::make_unique<ExportDialog>(bench));
}

}  // namespace flipbook::core::editor
