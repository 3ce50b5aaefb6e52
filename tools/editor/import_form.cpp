#include "tools/editor/import_form.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "tools/editor/dialog.hpp"
#include "tools/editor/operations/catalog.hpp"

namespace flipbook::core::editor {
namespace {

using importer::BakeOptions, importer::InputKind;
using ui::px;

float half_of_row() {
  return std::floor((ImGui::GetContentRegionAvail().x - px(4)) / 2);
}

void preset_row(BakeOptions& options) {
  constexpr std::array names{"Light", "Balanced", "Quality", "Source"};
  const auto is_chosen = [&](const char* name) {
    return equal_ignoring_case(name, options.preset ? options.preset->name : "source");
  };
  int chosen = options.fps || options.scale
                   ? -1
                   : static_cast<int>(std::ranges::find_if(names, is_chosen) - names.begin());
  Dialog::label("Preset");
  if (!ui::segments("preset", chosen, names)) return;
  options.preset.reset();
  options.fps.reset();
  options.scale.reset();
  for (const importer::BakePreset& preset : importer::bake_presets) {
    if (equal_ignoring_case(preset.name, names[chosen])) options.preset = preset;
  }
}

void rate_and_scale_rows(const importer::Plan* plan, BakeOptions& options) {
  Dialog::label("Rate");
  double rate = options.fps ? options.fps->per_second() : plan ? plan->fps.per_second() : 24;
  if (ui::slider("rate", rate, {1, 60, 1, "%.2f fps"})) options.fps = make_rate(rate);
  Dialog::label("Scale");
  double percent =
      100 * options.scale.value_or(
                plan ? 1.0 * plan->framing.output.width / plan->framing.shown.width : 1);
  if (ui::slider("scale", percent, {5, 100, 1, "%.1f%%"})) options.scale = percent / 100;
}

void trim_rows(Time length, BakeOptions& options) {
  const double whole = to_seconds(length), least = std::min(0.02, whole);
  double from = options.from ? to_seconds(options.from->time) : 0,
         to = options.to ? to_seconds(options.to->time) : whole;
  Dialog::label("Trim");
  bool edited = ui::span_slider("trim", from, to, whole, least);
  Dialog::label("");
  const float half = half_of_row();
  ImGui::SetNextItemWidth(half);
  edited |= ui::number("from", from, {0, to - least, 0.01, "from %.3f s"});
  ImGui::SameLine(0, px(4));
  ImGui::SetNextItemWidth(half);
  edited |= ui::number("to", to, {from + least, whole, 0.01, "to %.3f s"});
  if (!edited) return;
  const auto typed = [](double seconds) {
    return std::optional(TypedTime{from_ms(std::round(seconds * 1000))});
  };
  options.from = from > 0 ? typed(from) : std::nullopt;
  options.to = to < whole ? typed(to) : std::nullopt;
}

// Two whole numbers side by side, each shown after its name.
void pixels_row(const char* first_name, int& first, const char* second_name, int& second,
                int least) {
  Dialog::label("");
  const float half = half_of_row();
  for (const auto& [name, value] : {std::pair(first_name, &first), {second_name, &second}}) {
    if (value == &second) ImGui::SameLine(0, px(4));
    ImGui::SetNextItemWidth(half);
    const std::string format = fmt::format("{} %.0f px", name);
    double pixels = *value;
    if (ui::number(name, pixels, {1.0 * least, max_image_side, 0.25, format.c_str()}))
      *value = static_cast<int>(std::lround(pixels));
  }
}

void grid_rows(Size picture, BakeOptions& options) {
  Dialog::label("Grid");
  bool cut = options.grid.has_value();
  if (ui::check("grid", cut, "Cut it into cells")) {
    const int side = std::min(picture.width, picture.height);  // right for a strip of squares
    options.grid = cut ? std::optional(Size{side, side}) : std::nullopt;
    options.from = options.to = std::nullopt;
  }
  int margin = cut ? options.grid_margin.value_or(0) : 0;
  int spacing = cut ? options.grid_spacing.value_or(0) : 0;
  if (options.grid) {
    pixels_row("width", options.grid->width, "height", options.grid->height, 1);
    pixels_row("margin", margin, "spacing", spacing, 0);
  }
  options.grid_margin = margin > 0 ? std::optional(margin) : std::nullopt;
  options.grid_spacing = spacing > 0 ? std::optional(spacing) : std::nullopt;
}

void alpha_row(BakeOptions& options) {
  constexpr std::array names{"Automatic", "Straight", "Premultiplied"};
  int chosen = options.premultiplied ? 1 + int{*options.premultiplied} : 0;
  Dialog::label("Alpha");
  if (ui::segments("alpha", chosen, names))
    options.premultiplied = chosen == 0 ? std::nullopt : std::optional(chosen == 2);
}

void sound_rows(std::span<const importer::SoundTrack> tracks, importer::VideoOptions& options) {
  const auto is_taken = [&](int number) {
    if (options.audio_streams.empty()) return options.audio && tracks[number].is_default;
    return std::ranges::count(options.audio_streams, number) > 0;
  };
  if (tracks.empty()) return;
  Dialog::label("Sound");
  constexpr std::size_t most_in_sight = 4;
  const bool scrolls = tracks.size() > most_in_sight;
  scrolls ? ui::begin_well("tracks", {0, px(104)}) : ImGui::BeginGroup();
  std::vector<int> taken;
  bool edited = false;
  for (int number = 0; number < std::ssize(tracks); ++number) {
    bool on = is_taken(number);
    edited |= ui::check(number == 0 ? "sound" : fmt::format("sound {}", number), on,
                        tracks[number].description);
    if (on) taken.push_back(number);
  }
  scrolls ? ui::end_well() : ImGui::EndGroup();
  if (!edited) return;
  options.audio = !taken.empty();
  if (taken.size() == 1 && tracks[taken.front()].is_default) taken.clear();
  options.audio_streams = std::move(taken);
}

bool is_subtitle_name(std::string_view name) {
  return editing::has_extension(name, {".srt", ".vtt", ".ass", ".ssa"});
}

void subtitle_rows(Workbench& bench, BakeOptions& options) {
  Dialog::label("Subtitles");
  if (options.subtitles.empty()) {
    if (!ui::value_button("subtitles", "Add a file…", ui::hue::dim)) return;
    return pick_file(bench, "Choose subtitles", is_subtitle_name,
                     [&options](const auto& file) { options.subtitles = {{"", file}}; });
  }
  const float half = half_of_row();
  ImGui::SetNextItemWidth(half);
  const bool removed =
      ui::value_button("subtitles", options.subtitles.front().file.filename().string());
  ui::tip("Click to leave this file out");
  ImGui::SameLine(0, px(4));
  ImGui::SetNextItemWidth(half);
  std::string encoding = options.subtitle_encoding.value_or("");
  ui::text_field("encoding", encoding, ui::Typed::at_once, "utf-8");
  ui::tip("The file's encoding, such as windows-1252 or cp932");
  if (removed) options.subtitles.clear();
  const bool stated = !removed && !trim(encoding).empty();
  options.subtitle_encoding = stated ? std::optional(to_lower(trim(encoding))) : std::nullopt;
}

}  // namespace

void import_form(Workbench& bench, const FootageProbe& probe, BakeOptions& options) {
  const importer::Footage* footage = probe.footage();
  const std::optional<InputKind> kind = probe.kind();
  if (options.grid || (kind == InputKind::picture && footage->cadence.pictures() == 1))
    grid_rows(footage->size, options);
  preset_row(options);
  rate_and_scale_rows(probe.plan(), options);
  trim_rows(footage ? footage->cadence.length() : Time(1), options);
  if (probe.has_seen_alpha()) alpha_row(options);
  if (footage) sound_rows(footage->sound_tracks, options.video);
  if (kind == InputKind::video) subtitle_rows(bench, options);
  Dialog::label("");
  ui::check("stream", options.stream, "Stream");
  ui::tip("Holds only the frames around the playhead in memory, so that a long clip fits");
  ImGui::SameLine(0, px(16));
  ui::check("dither", options.dither, "Dither");
  ui::tip("Keeps the gradients of footage with 10 bits or more from showing bands");
}

}  // namespace flipbook::core::editor
