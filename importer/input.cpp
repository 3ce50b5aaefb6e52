#include "importer/input.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "importer/footage/digest.hpp"
#include "importer/stills/picture_file.hpp"
#include "importer/stills/stills.hpp"
#include "importer/store/system.hpp"
#include "importer/video/playlist.hpp"
#include "player/platform/disk.hpp"

namespace flipbook::core::importer {
namespace {

// A file that really has such a name comes first.
std::optional<NamePattern> as_pattern(const fs::path& path) {
  if (std::error_code ignored; fs::exists(path, ignored)) return std::nullopt;
  return parse_name_pattern(path.filename().string());
}

bool is_stills(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored) || as_pattern(path);
}

Error not_for_grid(const fs::path& path, std::string_view why) {
  return {ErrorCode::usage, path.string(), "",
          fmt::format("--grid cuts up a single picture, but {}", why)};
}

Result<Sheet> read_grid(const fs::path& path, const BakeOptions& options,
                        const Observer& observer) {
  if (is_sheet_name(path)) return not_for_grid(path, "this describes its frames itself");
  if (!is_picture_file(path)) return not_for_grid(path, "this is not a still picture");
  const Grid grid{*options.grid, options.grid_margin.value_or(0), options.grid_spacing.value_or(0)};
  return cut_grid(path, grid, options.colours(), observer);
}

// The usual slips are a name's letter case and its extension.
std::string missing_file_hint(const fs::path& path) {
  if (path.string().find("://") != std::string::npos) {
    return "; inputs are local files, so download it first";
  }
  if (!path.has_filename())
    return " or folder; every name is an input, and clips go to clips/<id>/";
  const fs::path folder = path.parent_path();
  std::vector<std::string> names = DiskSource(folder.empty() ? "." : folder).list("");
  std::ranges::sort(names);
  const auto twin = std::ranges::find_if(names, [&](const fs::path& name) {
    const std::string type = to_lower(name.extension().string());
    return name != path.filename() && !type.empty() && type != ".srt" && type != ".vtt" &&
           equal_ignoring_case(name.stem().string(), path.stem().string());
  });
  return twin == names.end() ? "" : "; did you mean \"" + *twin + "\"?";
}

Status check_readable(const fs::path& path) {
  const auto refuse = [&](ErrorCode code, std::string why) {
    return Error{code, path.string(), "", std::move(why)};
  };
  std::error_code failure;
  const fs::file_status status = fs::status(path, failure);
  if (status.type() == fs::file_type::not_found) {
    return refuse(ErrorCode::not_found, "no such file" + missing_file_hint(path));
  }
  if (failure) return system_error(path.string(), "read it", failure);
  if (!fs::is_regular_file(status)) {
    return refuse(ErrorCode::invalid, "this is a pipe or a device; save the video as a file first");
  }
  if (fs::is_empty(path, failure)) return refuse(ErrorCode::invalid, "the file is empty");
  return {};
}

}  // namespace

Result<Input> Input::find(const fs::path& path, const BakeOptions& options,
                          const Observer& observer) {
  Input input(path.has_filename() || !path.has_relative_path() ? path : path.parent_path(),
              observer);
  if (is_stills(path)) {
    if (options.grid) return not_for_grid(path, "this is a folder or a pattern");
    auto stills = find_sequence(input.path_, observer);
    if (!stills) return stills.error();
    input.kind_ = InputKind::stills;
    input.files_ = stills->files;
    input.first_release_files_ = std::move(stills->first_release_files);
    input.stills_ = std::move(*stills);
    return input;
  }
  if (Status readable = check_readable(path); !readable) return readable.error();
  input.files_ = {path};
  if (is_playlist(path)) {
    input.kind_ = InputKind::playlist;  // under any name; opening it says what to do
  } else if (options.grid || is_sheet_name(path)) {
    auto sheet = options.grid ? read_grid(path, options, observer)
                              : read_sheet(path, options.colours(), observer);
    if (!sheet) return sheet.error();
    input.kind_ = InputKind::sheet;
    input.files_ = sheet->files;
    if (sheet->files.size() > 2) input.first_release_files_ = {sheet->files[0], sheet->files[1]};
    input.sheet_ = std::make_shared<const Sheet>(std::move(*sheet));
  } else if (is_picture_file(path)) {
    input.kind_ = InputKind::picture;
  }
  return input;
}

std::vector<std::string> Input::tags() const {
  if (!sheet_) return {""};
  std::vector<std::string> names;
  for (const SheetSequence& sequence : sheet_->sequences) names.push_back(sequence.name);
  return names;
}

std::optional<SheetCanvas> Input::shared_canvas() const {
  return sheet_ ? sheet_->canvas : std::nullopt;
}

Result<std::string> Input::hash() {
  if (hash_) return *hash_;
  auto hash = hash_files(files_, *observer_);
  if (!hash) return hash;
  if (kind_ != InputKind::stills) return *(hash_ = *hash);
  // Renumbering them is a change too.
  const std::string timed = fmt::format("{} {}", *hash, fmt::join(stills_.holds, " "));
  return *(hash_ = hash_bytes(bytes_of(timed)));
}

Result<bool> Input::has_hash(const std::string& recorded) {
  const auto now = hash();
  if (!now) return now.error();
  if (*now == recorded || first_release_files_.empty()) return *now == recorded;
  if (!first_release_hash_) {
    const Status hashed = assign(first_release_hash_, hash_files(first_release_files_, *observer_));
    if (!hashed) return hashed.error();
  }
  return *first_release_hash_ == recorded;
}

Result<std::unique_ptr<Footage>> Input::open(const BakeOptions& options, int threads) const {
  // Stills have no rate of their own, so --fps gives them one rather than dropping any.
  const FrameRate rate = options.fps.value_or(FrameRate{});
  using enum InputKind;
  auto footage = kind_ == stills    ? open_stills(stills_, rate)
                 : kind_ == picture ? open_picture(path_, rate)
                 : kind_ == sheet   ? open_sheet(sheet_, options.tag, rate)
                                    : open_video(path_, options.video, threads, *observer_);
  if (!footage) return in_file(path_.string(), footage.error());
  return footage;
}

std::vector<fs::path> files_of_input(const fs::path& input) {
  if (is_stills(input)) {
    auto stills = find_sequence(input, {});
    return stills ? std::move(stills->files) : std::vector<fs::path>();
  }
  return is_sheet_name(input) ? files_of_sheet(input) : std::vector{input};
}

std::string default_id(const fs::path& input) {
  std::error_code ignored;
  fs::path whole = fs::absolute(input, ignored).lexically_normal();
  if (!whole.has_filename()) whole = whole.parent_path();
  if (const auto pattern = as_pattern(input)) {
    const std::string name =
        pattern->before.substr(0, pattern->before.find_last_not_of("_-. ") + 1);
    return name.empty() ? whole.parent_path().filename().string() : name;
  }
  return (fs::is_directory(input, ignored) ? whole.filename() : whole.stem()).string();
}

}  // namespace flipbook::core::importer
