#include <algorithm>

#include <fmt/core.h>

#include "formats/pack/manifest.hpp"
#include "formats/pack/pack_source.hpp"
#include "formats/write/save.hpp"
#include "importer/pack/content.hpp"
#include "importer/pack/packer.hpp"
#include "importer/store/system.hpp"
#include "player/engine/targets.hpp"
#include "tools/render/page_text.hpp"
#include "tools/render/render.hpp"
#include "tools/render/web_runtime.hpp"

namespace flipbook::core {
namespace {

Status check_page_options(const RunOptions& run, const RenderOptions& options) {
  const std::pair<const char*, bool> refused[] = {{"--fps", run.rate.has_value()},
                                                  {"--size", options.size.has_value()},
                                                  {"--input", run.inputs.has_value()},
                                                  {"--until", run.until.has_value()},
                                                  {"--rewind", run.rewind_speed.has_value()},
                                                  {"--ram-budget", run.memory_budget.has_value()}};
  for (const auto& [flag, is_given] : refused) {
    if (!is_given) continue;
    return usage_error(fmt::format(
        "{} is not for a page, which plays the whole target live in the viewer's window", flag));
  }
  return {};
}

Status check_site(const importer::Originals& originals, const fs::path& folder,
                  std::span<const SiteFile> files, const fs::path& pack) {
  std::vector<fs::path> outputs{pack};
  outputs.reserve(files.size() + 1);
  for (const SiteFile& file : files) outputs.push_back(folder / file.name);
  for (const fs::path& output : outputs) {
    if (std::error_code unknown; fs::is_directory(output, unknown)) {
      return Error{.file = output.string(),
                   .message = "this is a folder; write the output somewhere else"};
    }
  }
  return importer::check_outputs(originals, outputs);
}

// Writes each as a draft, then calls `finish`. Only if all that succeeds do the drafts take their
// places, from the last to the first.
Status replace_together(const fs::path& folder, std::span<const SiteFile> files,
                        const std::function<Status()>& finish) {
  if (files.empty()) return finish();
  const fs::path path = folder / files[0].name;
  return replace_file(path, [&](const fs::path& draft) -> Status {
    auto file = importer::NewFile::create(importer::real_path(draft), path.string());
    if (!file) return file.error();
    Status written = file->write(files[0].content);
    if (written) written = file->close_flushed();
    return written ? replace_together(folder, files.subspan(1), finish) : written;
  });
}

Status pack_target(const RunOptions& run, const RenderOptions& options, const Target& target,
                   const fs::path& output, std::vector<Error>& warnings) {
  const importer::PackRequest request{
      .root = options.root, .output = output, .target = target.path};
  const importer::Observer observer{
      .progress = [&](std::string_view, std::int64_t done,
                      std::int64_t total) { options.progress(done, total); },
      .warn =
          [&](const Error& warning) {
            if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
          },
      .cancelled = options.cancelled};
  if (file_exists(*run.files, manifest_file))
    return importer::copy_from_pack(request, run.files, observer);
  const auto packed = importer::pack_project(request, observer);
  return packed ? Status() : packed.error();
}

// Its id, unless that means another.
std::string name_in_pack(const FileSource& files, const Locale& locale, const Target& target) {
  const auto by_id = find_target(files, target.id(), locale);
  return by_id && *by_id == target ? target.id() : "./" + target.path;
}

}  // namespace

Diagnostics export_page(const RunOptions& run, const RenderOptions& options) {
  if (const Status fit = check_page_options(run, options); !fit) return {{fit.error()}};
  auto files = read_web_runtime(options.runtime);
  if (!files) return {{files.error()}};
  const Locale locale(*run.files, run.language);
  const auto target = find_target(*run.files, run.target, locale);
  if (!target) return {{target.error()}};

  // Not plain x.fbpack, which may be the pack that a game ships.
  const std::string pack_name =
      fmt::format("{}.page{}", options.output.stem().string(), pack_extension);
  const std::string text =
      page_text({target->id(), pack_name, name_in_pack(*run.files, locale, *target), run.language,
                 run.flags, options.reduced_flashing, run.auto_advance});
  files->insert(files->begin(), {options.output.filename().string(), {text.begin(), text.end()}});
  const fs::path folder = options.output.parent_path();
  const fs::path pack = folder / pack_name;
  if (const Status apart = check_site(originals_of(options.root, run), folder, *files, pack);
      !apart)
    return {{apart.error()}};

  // A run with no frames finds what would keep it from playing, before any time goes on encoding.
  Run probe(run, {.frames = FramePolicy::none});
  probe.start();
  Diagnostics found = probe.diagnostics();
  if (!found.errors.empty()) return found;

  const bool is_new_folder = !folder.empty() && !importer::is_present(folder);
  const Status written = replace_together(
      folder, *files, [&] { return pack_target(run, options, *target, pack, found.warnings); });
  if (written) return found;
  if (std::error_code ignored; is_new_folder) fs::remove(folder, ignored);  // if it is empty
  found.errors.push_back(written.error());
  return found;
}

}  // namespace flipbook::core
