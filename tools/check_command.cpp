#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/pack/manifest.hpp"
#include "player/engine/project_files.hpp"
#include "tools/check/frozen_files.hpp"
#include "tools/locate.hpp"
#include "tools/project_commands.hpp"
#include "tools/testing/flashes.hpp"
#include "tools/translation/unrecorded.hpp"

namespace flipbook::core {
namespace {

// The first target decides the project, unless --project does. A project's folder, or a pack,
// means all of it.
Result<CheckOptions> check_options(const PlayArguments& arguments) {
  std::optional<fs::path> root = arguments.project;
  std::vector<std::string> names = arguments.names;
  if (!root && names.size() == 1 && (is_project_folder(names[0]) || is_pack(names[0]))) {
    root = names[0];
    names.clear();
  }
  const auto first = locate_target(names.empty() ? "" : names[0], root);
  if (!first) return first.error();
  CheckOptions options{.files = files_at(first->root),
                       .language = arguments.run.language,
                       .memory_budget = arguments.run.memory_budget.value_or(red_ram_bytes)};
  options.is_link = [folder = first->root](const std::string& path) {
    std::error_code unknown;
    return fs::is_symlink(folder / path, unknown);
  };
  // Nothing else can be said of a pack that does not open.
  const auto manifest = read_manifest(*options.files);
  if (!manifest && is_pack(first->root)) return manifest.error();
  if (names.empty() && is_pack_file(first->root))
    options.damage = find_pack_damage(std::make_shared<DiskSource>(""), first->root.string());
  for (std::size_t i = 0; names.empty() && manifest && i < manifest->files.size(); ++i) {
    if (const auto size = options.files->size(manifest->files[i]); !size)
      options.damage.push_back(size.error());
  }
  const Locale locale(*options.files, options.language);
  for (const std::string& name : names) {
    const auto located = locate_target(name, first->root);
    const auto target =
        located ? find_target(*options.files, located->target, locale) : located.error();
    if (!target) return target.error();
    options.targets.push_back(*target);
  }
  return options;
}

Diagnostics run_check(CheckOptions options, const PlayArguments& arguments, Console& console) {
  // Most projects can be checked with no GL at all.
  std::optional<Result<OffscreenCanvas>> made;
  const auto canvas = [&]() -> Result<OffscreenCanvas>& {
    return made ? *made : made.emplace(OffscreenCanvas::create(Offscreen::Precision::window));
  };
  options.progress = std::bind_front(&Console::progress, &console);
  options.compile = [&](const Preset& preset) -> Status {
    if (canvas()) return canvas()->compile(preset);
    return Error{ErrorCode::unsupported, preset.file, "",
                 "it cannot be compiled: " + canvas().error().message};
  };
  CheckReport report = check_project(options);
  std::vector<Error>& errors = report.findings.errors;
  if (!arguments.flashes) return report.findings;
  if (!canvas()) {
    errors.push_back(canvas().error());
    return report.findings;
  }
  canvas()->reduced_flashing = arguments.render.reduced_flashing;
  options.files = std::make_shared<FrozenFiles>(options.files);
  std::set<std::string> said;
  for (const Error& error : errors) said.insert(describe(error));
  const auto watch = [&](const std::vector<Request>& playable, const std::string& lead) {
    for (const Request& request : playable) {
      const auto find_flashes =
          request.target.is_cutscene() ? find_cutscene_flashes : find_scene_flashes;
      for (Error& error : find_flashes(options, request, *canvas())) {
        if (!said.insert(describe(error)).second) continue;
        error.message.insert(0, lead);
        errors.push_back(std::move(error));
      }
    }
  };
  watch(report.playable, "");
  for (const auto& [language, playable] : report.playable_in) {
    options.language = language;
    watch(playable, fmt::format("in {}, ", language));
  }
  drop_repeats_by_callers(errors);
  return report.findings;
}

// These are no findings, since a project need keep no records. A pack holds none.
void note_unrecorded(const CheckOptions& options, Console& console) {
  if (console.quiet || !options.targets.empty() || read_manifest(*options.files)) return;
  for (const auto& note : notes_of_unrecorded(*options.files, options.language, options.is_link))
    console.note(note);
}

struct Finding {
  Error error;
  const char* severity;
};

std::vector<Finding> by_file_and_place(const Diagnostics& found) {
  std::vector<Finding> findings;
  findings.reserve(found.errors.size() + found.warnings.size());
  for (const Error& error : found.errors) findings.push_back({error, "error"});
  for (const Error& warning : found.warnings) findings.push_back({warning, "warning"});
  std::ranges::stable_sort(findings, [](const Finding& a, const Finding& b) {
    return a.error.file == b.error.file ? natural_less(a.error.place, b.error.place)
                                        : natural_less(a.error.file, b.error.file);
  });
  return findings;
}

// Always four parts on one line, whatever the user's text holds, so that scripts can split it.
std::string finding_line(const Finding& finding) {
  const Error& error = finding.error;
  std::string line = fmt::format("{}: {}: {}: {}", error.file.empty() ? "." : error.file,
                                 error.place.empty() ? "whole file" : error.place, finding.severity,
                                 error.message);
  std::ranges::replace_if(line, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return line;
}

Json findings_json(const Diagnostics& found) {
  Json::Array list;
  for (const auto& [error, severity] : by_file_and_place(found)) {
    list.emplace_back(Json::Object{{"file", error.file},
                                   {"place", error.place},
                                   {"severity", severity},
                                   {"message", error.message}});
  }
  return Json::Object{{"errors", found.errors.size()},
                      {"warnings", found.warnings.size()},
                      {"findings", std::move(list)}};
}

}  // namespace

int check_command(const PlayArguments& arguments, Console& console) {
  const auto options = check_options(arguments);
  if (!options && options.error().code == ErrorCode::usage) return console.fail(options.error());
  const Diagnostics found =
      options ? run_check(*options, arguments, console) : Diagnostics{{options.error()}};
  if (options) note_unrecorded(*options, console);
  if (arguments.json) {
    console.print(format_json_line(findings_json(found)));
  } else {
    for (const Finding& finding : by_file_and_place(found)) console.print(finding_line(finding));
    const std::size_t count = found.errors.size() + found.warnings.size();
    console.note(count == 0 ? "nothing to report" : format_count(std::int64_t(count), "finding"));
  }
  return found.errors.empty() && (found.warnings.empty() || !arguments.strict) ? 0 : 1;
}

}  // namespace flipbook::core
