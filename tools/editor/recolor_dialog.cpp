// Replace Color: a copy of a clip with one colour changed or keyed out.
#include <algorithm>

#include "formats/base/paths.hpp"
#include "importer/store/catalog.hpp"
#include "importer/upkeep/recolor.hpp"
#include "tools/editor/clip_words.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

class RecolorDialog final : public Dialog {
 public:
  RecolorDialog(Workbench& bench, std::string clip) : Dialog("Replace Color", 820) {
    request_ = {.root = bench.root,
                .original = std::move(clip),
                .recolouring = {.from = {0, 255, 0}, .to = white, .tolerance = 30, .blend = 30}};
    if (!request_.original.empty()) open_clip_of(bench);
    for (auto id = bench.catalog.clips.begin(); !clip_ && id != bench.catalog.clips.end(); ++id) {
      request_.original = *id;
      open_clip_of(bench);
    }
  }

  void draw(Workbench& bench) override {
    reader_.poll();
    if (std::exchange(stale_, false)) refresh(bench.gl);
    ImGui::BeginDisabled(job.busy());
    const float half = std::floor((ImGui::GetContentRegionAvail().x - px(20)) / 2);
    ImGui::BeginChild("before", {half, px(362)});
    original_side(bench);
    ImGui::EndChild();
    ImGui::SameLine(0, px(20));
    ImGui::BeginChild("after", {half, px(362)});
    copy_side();
    ImGui::EndChild();
    ImGui::EndDisabled();

    Status named = importer::check_new_id(request_.id);
    if (named && std::ranges::count(bench.catalog.clips, request_.id) > 0)
      named = Error{.message = "there is a clip of that name already"};
    if (failure_ || (!named && clip_))
      ui::notice(Icon::alert, failure_ ? describe(*failure_) : named.error().message,
                 ui::hue::error);
    if (footer("Make copy", clip_ && named)) bake(bench);
  }

 private:
  static ImRect picture(const Texture& texture, const char* name) {
    ImGui::InvisibleButton(name, {ImGui::GetContentRegionAvail().x, px(214)});
    const ImRect room = ui::last_item();
    ui::fill(room, ui::hue::well, px(4));
    if (!texture) return {};
    const ImRect shown = texture.draw_fitted(room);
    ui::mark(name, shown);
    return shown;
  }

  void eyedropper(const ImRect& shown) {
    const ImVec2 mouse = ImGui::GetMousePos();
    if (!ImGui::IsItemHovered() || !shown.Contains(mouse)) return;
    const ImVec2 pixel = ImMin((mouse - shown.Min) / shown.GetSize() * before_.size(),
                               before_.size() - ImVec2(1, 1));
    const std::uint8_t* rgba =
        frame_->row(static_cast<int>(pixel.y)) + 4 * static_cast<int>(pixel.x);
    if (rgba[3] == 0) return;
    const Color under{rgba[0], rgba[1], rgba[2]};
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
    ImDrawList& canvas = *ImGui::GetForegroundDrawList();
    canvas.AddCircleFilled(mouse + px(22, -22), px(14), ui::hue::text);
    canvas.AddCircleFilled(mouse + px(22, -22), px(12), IM_COL32(under.r, under.g, under.b, 255));
    if (ImGui::IsItemActive() && std::exchange(request_.recolouring.from, under) != under)
      stale_ = true;
  }

  void original_side(Workbench& bench) {
    ui::notice(Icon::drop, "Click the colour to replace", ui::hue::dim);
    eyedropper(picture(before_, "original"));
    label("Clip");
    if (ui::choose("clip", request_.original, bench.catalog.clips)) open_clip_of(bench);
    label("Frame");
    const double last = clip_ ? static_cast<double>(clip_->picture_of.size()) - 1 : 0;
    if (ui::slider("frame", frame_number_, {0, last, 1, "%.0f"})) read_frame(bench);
    label("Colour");
    stale_ |= ui::color("color", request_.recolouring.from);
    label("Save as");
    ui::text_field("name", request_.id, ui::Typed::at_once);
  }

  void copy_side() {
    ui::text("The copy", ui::hue::dim);
    picture(after_, "copy");
    label("Becomes");
    int keyed = keyed_out_ ? 0 : 1;
    stale_ |= ui::segments("becomes", keyed, std::array{"Transparent", "Another colour"});
    keyed_out_ = keyed == 0;
    label("With");
    ImGui::BeginDisabled(keyed_out_);
    stale_ |= ui::color("with", request_.recolouring.to);
    ImGui::EndDisabled();
    const auto distance = [&](const char* name, const char* words, int& value, const char* tip) {
      label(words);
      double edited = value;
      stale_ |= ui::slider(name, edited, {0, 255, 1, "%.0f"});
      ui::tip(tip);
      value = static_cast<int>(edited);
    };
    distance("tolerance", "Tolerance", request_.recolouring.tolerance,
             "Colours this near are replaced wholly");
    distance("blend", "Blend", request_.recolouring.blend,
             "Over this much further, they are replaced less and less");
  }

  importer::RecolorRequest request() const {
    importer::RecolorRequest whole = request_;
    if (keyed_out_) whole.recolouring.to = transparent;
    return whole;
  }

  void open_clip_of(Workbench& bench) {
    Diagnostics found;
    clip_ = open_clip(bench.files, clip_folder(request_.original), found);
    failure_ = clip_ ? std::nullopt : std::optional(found.errors.front());
    request_.id = request_.original + "_recolored";
    frame_number_ = clip_ ? std::floor(static_cast<double>(clip_->picture_of.size()) / 2) : 0;
    read_frame(bench);
  }

  void read_frame(Workbench& bench) {
    if (!clip_) return;
    const std::size_t picture = clip_->picture_of[static_cast<std::size_t>(frame_number_)];
    reader_.start([this, &bench, clip = clip_->reader, picture,
                   most = px(400, 214)](const importer::Observer&) -> Worker::Finish {
      Image whole;
      ImageReader scratch;
      if (const Status read = clip->read(picture, scratch, whole); !read)
        return [this, read] { failure_ = read.error(); };
      // Exact, so that the eyedropper finds only colours that the clip really has.
      const auto small = std::make_shared<Image>(
          shrunk(whole, {static_cast<int>(most.x), static_cast<int>(most.y)}, /*exact=*/true));
      return [this, &bench, small] {
        frame_ = small;
        before_ = Texture(bench.gl, *frame_);
        stale_ = true;
      };
    });
  }

  void refresh(Gl& gl) {
    if (!frame_) return;
    Image copy(frame_->size());
    std::ranges::copy(frame_->bytes(), copy.bytes().begin());
    importer::recolour(copy, request().recolouring);
    after_ = Texture(gl, copy);
  }

  void bake(Workbench& bench) {
    failure_.reset();
    job.start(
        [this, &bench, whole = request()](const importer::Observer& observer) -> Worker::Finish {
          return [this, &bench, report = importer::recolor_clip(whole, observer)] {
            closed = bool(report);
            if (report) return announce_clip(bench, report->clip, job.warnings);
            if (report.error().code != ErrorCode::cancelled) failure_ = report.error();
          };
        });
  }

  importer::RecolorRequest request_;
  bool keyed_out_ = true;
  std::optional<Sequence> clip_;
  double frame_number_ = 0;
  std::shared_ptr<const Image> frame_;
  Texture before_, after_;
  bool stale_ = false;  // `after_`
  std::optional<Error> failure_;
  Worker reader_;
};

}  // namespace

void show_recolor(Workbench& bench, std::string clip) {
  bench.show(std::make_unique<RecolorDialog>(bench, std::move(clip)));
}

}  // namespace flipbook::core::editor
