// The file chooser.
#include <algorithm>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "player/platform/files.hpp"
#include "system/process.hpp"
#include "tools/common/units/units.hpp"
#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {
namespace {

using ui::Icon, ui::px;

struct FolderEntry {
  std::string name;
  std::optional<std::uint64_t> bytes;  // nothing for a folder
};

Result<std::vector<FolderEntry>> read_folder(const fs::path& folder) {
  std::vector<FolderEntry> entries;
  std::error_code failure, unknown;
  for (const std::string& name : names_in(folder, failure)) {
    if (name.starts_with('.')) continue;
    const fs::file_status status = fs::status(folder / name, unknown);
    if (fs::is_directory(status)) entries.push_back({name});
    if (fs::is_regular_file(status))
      entries.push_back({name, fs::file_size(folder / name, unknown)});
  }
  if (failure) return Error{.message = failure.message()};
  std::ranges::sort(entries, [](const FolderEntry& a, const FolderEntry& b) {
    return a.bytes.has_value() != b.bytes.has_value()
               ? !a.bytes
               : natural_less(to_lower(a.name), to_lower(b.name));
  });
  return entries;
}

class FileChooser final : public Dialog {
 public:
  FileChooser(std::string heading, const fs::path& folder, NameFilter wanted,
              std::function<void(const fs::path&)> then)
      : Dialog(std::move(heading), 640), wanted_(std::move(wanted)), then_(std::move(then)) {
    enter(folder);
  }

  void draw(Workbench& bench) override {
    reader_.poll();
    const bool is_top = !folder_.has_relative_path();
    const bool has_drives_above = !folder_.empty() && !drives().empty();
    if (ui::tool(Icon::up, "Up", "The folder above", false, !is_top || has_drives_above))
      is_top ? show_drives() : enter(folder_.parent_path());
    if (ui::tool("Project", {})) enter(bench.root);
    const auto home = home_folder();
    if (ui::button("Home", {.look = ui::Button::Look::flat, .enabled = home.has_value()}))
      enter(*home);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    ui::text_field("path", typed_, ui::Typed::at_once);
    bool accepted = ui::was_entered();

    ui::begin_well(folder_.string(), {0, px(330)});
    accepted |= entry_list();
    ui::end_well();
    ui::check("all", all_files_, "Show all files");
    const fs::path chosen = folder_ / trim(typed_);
    std::error_code unknown;
    const bool is_there = chosen != folder_ && fs::exists(chosen, unknown);
    if (!footer("Open", is_there) && !(accepted && is_there)) return;
    if (fs::is_directory(chosen, unknown)) return enter(chosen);
    closed = true;
    bench.last_folder = chosen.parent_path();
    then_(chosen);
  }

 private:
  void enter(const fs::path& folder) {
    std::error_code unknown;
    folder_ = fs::weakly_canonical(fs::absolute(folder, unknown), unknown);
    typed_ = folder_.string();
    entries_.reset();
    reader_.start([this, folder = folder_](const importer::Observer&) -> Worker::Finish {
      return [this, found = read_folder(folder)] { entries_ = found; };
    });
  }

  void show_drives() {
    folder_ = typed_ = "";
    entries_.reset();
    reader_.start([this](const importer::Observer&) -> Worker::Finish {
      std::vector<FolderEntry> tops;
      std::ranges::transform(drives(), std::back_inserter(tops),
                             [](const fs::path& top) { return FolderEntry{top.string()}; });
      return [this, tops] { entries_ = tops; };
    });
  }

  // Whether the user has opened an entry: a folder by a click, or a file by two.
  bool entry_list() {
    if (!entries_) return false;
    if (!*entries_) {
      ui::notice(Icon::alert, entries_->error().message, ui::hue::error);
      return false;
    }
    bool opened = false, any = false;
    for (const FolderEntry& entry : **entries_) {
      if (entry.bytes && !all_files_ && !wanted_(entry.name)) continue;
      any = true;
      const bool is_chosen = entry.name == fs::path(typed_).filename().string();
      const bool pressed =
          ui::list_item(entry.name, is_chosen, entry.bytes ? Icon::sheet : Icon::folder,
                        entry.bytes ? format_size(*entry.bytes) : "");
      if (pressed) typed_ = (folder_ / entry.name).string();
      opened |= entry.bytes ? is_chosen && ImGui::IsItemHovered() &&
                                  ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)
                            : pressed;
    }
    if (!any)
      ui::draw_centred(ImGui::GetCurrentWindow()->Rect(), "Nothing of that kind is here",
                       ui::hue::faint);
    return opened;
  }

  NameFilter wanted_;
  std::function<void(const fs::path&)> then_;
  fs::path folder_;  // empty for the list of drives
  std::string typed_;
  std::optional<Result<std::vector<FolderEntry>>> entries_;
  bool all_files_ = false;
  Worker reader_;
};

}  // namespace

void pick_file(Workbench& bench, std::string title, NameFilter wanted,
               std::function<void(const fs::path&)> then) {
  bench.show(std::make_unique<FileChooser>(std::move(title), bench.last_folder, std::move(wanted),
                                           std::move(then)));
}

}  // namespace flipbook::core::editor
