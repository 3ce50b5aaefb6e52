#include <algorithm>

#include <fmt/core.h>

#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/write/save.hpp"
#include "importer/outputs.hpp"
#include "player/engine/project_files.hpp"
#include "tools/locate.hpp"
#include "tools/project_commands.hpp"
#include "tools/testing/reports.hpp"
#include "tools/testing/scene_tests.hpp"

namespace flipbook::core {
namespace {

// A test may be named by its path, which a shell completes. That path then finds the project.
Result<fs::path> root_of_tests(const PlayArguments& arguments) {
  std::optional<fs::path> root = arguments.project;
  std::error_code unknown;
  if (!root && !arguments.names.empty() && arguments.names[0].ends_with(".json") &&
      fs::is_regular_file(arguments.names[0], unknown))
    root = fs::absolute(arguments.names[0], unknown).lexically_normal().parent_path().parent_path();
  const auto located = locate_target("", root);
  if (!located) return located.error();
  if (!is_pack(located->root)) return located->root;
  return Error{ErrorCode::usage, located->root.string(), "",
               "a pack holds no tests; to play a project's tests from it, name it with --pack"};
}

// Of the pack that the tests are played from, if they are.
Result<std::optional<Manifest>> manifest_under_test(const PlayArguments& arguments,
                                                    const FileSource& files) {
  if (!arguments.pack) return std::optional<Manifest>();
  if (arguments.update)
    return usage_error("goldens are written from the project, so --update cannot go with --pack");
  if (std::error_code unknown; !is_pack(*arguments.pack)) {
    return Error{ErrorCode::not_found, arguments.pack->string(), "",
                 fs::exists(*arguments.pack, unknown)
                     ? "this is not a pack; make one with sceneimport pack"
                     : "no such pack"};
  }
  auto manifest = read_manifest(files);
  if (!manifest) return manifest.error();
  return std::optional(std::move(*manifest));
}

Result<std::vector<std::string>> names_of_tests(const std::vector<std::string>& typed,
                                                const fs::path& root) {
  const auto all = list_stems(DiskSource(root), "tests", ".json");
  if (all.empty())
    return Error{ErrorCode::not_found, (root / "tests").string(), "", "there is no test here"};
  std::vector<std::string> names;
  for (const std::string& each : typed) {
    const bool is_path = each.ends_with(".json") && std::ranges::find(all, each) == all.end();
    names.emplace_back(is_path ? fs::path(each).stem().string() : each);
    if (std::ranges::find(all, names.back()) != all.end()) continue;
    return Error{
        ErrorCode::not_found, "", "",
        fmt::format(R"(there is no test "{}"{})", names.back(), did_you_mean(names.back(), all))};
  }
  return names.empty() ? all : names;
}

fs::path report_page(const fs::path& report) {
  return report.extension() == ".html" ? report : report / "index.html";
}

// Goldens and pictures of failures are the tests' own to replace, unless they are more than that.
Status check_test_outputs(const PlayArguments& arguments, const fs::path& root,
                          const std::vector<std::string>& names) {
  std::vector<fs::path> reports, own;
  if (!arguments.junit.empty()) reports.emplace_back(arguments.junit);
  if (!arguments.report.empty()) reports.push_back(report_page(arguments.report));
  for (const std::string& name : names) {
    const auto add = [&](const fs::path& folder) {
      for (const std::string& file : DiskSource(folder).list("")) own.push_back(folder / file);
    };
    add(root / "tests/failures" / name);
    if (arguments.update) add(root / "tests/golden" / name);
  }
  if (Status apart = importer::check_outputs({root}, reports); !apart) return apart;
  if (arguments.pack) {
    if (Status apart = importer::check_outputs({*arguments.pack}, reports); !apart) return apart;
  }
  return importer::check_outputs({.root = root, .goldens = !arguments.update}, own);
}

void print_outcome(const TestOutcome& outcome, Console& console) {
  console.print(fmt::format(
      "{} {}{}", outcome.failures.empty() ? "ok  " : "FAIL", outcome.name,
      outcome.updated > 0 ? fmt::format(" ({} updated)", format_count(outcome.updated, "golden"))
                          : ""));
  for (const TestFailure& failure : outcome.failures)
    console.print("     " + describe(failure.error));
}

Json outcomes_json(std::span<const TestOutcome> outcomes) {
  Json::Array tests;
  for (const TestOutcome& outcome : outcomes) {
    Json::Array failures;
    for (const TestFailure& failure : outcome.failures) {
      const Error& error = failure.error;
      failures.emplace_back(
          Json::Object{{"file", error.file}, {"place", error.place}, {"message", error.message}});
    }
    tests.emplace_back(Json::Object{{"name", outcome.name},
                                    {"passed", outcome.failures.empty()},
                                    {"updated", outcome.updated},
                                    {"failures", std::move(failures)}});
  }
  return tests;
}

}  // namespace

int test_command(const PlayArguments& arguments, Console& console) {
  const auto root = root_of_tests(arguments);
  const auto names = root ? names_of_tests(arguments.names, *root) : root.error();
  if (!names) return console.fail(names.error());
  RunOptions defaults = arguments.run;
  defaults.files = files_at(arguments.pack.value_or(*root));
  const auto pack = manifest_under_test(arguments, *defaults.files);
  if (!pack) return console.fail(pack.error());
  if (const Status apart = check_test_outputs(arguments, *root, *names); !apart)
    return console.fail(apart.error());
  auto canvas = OffscreenCanvas::create();
  if (!canvas) return console.fail(canvas.error());

  std::vector<TestOutcome> outcomes;
  int status = 0;
  for (const std::string& name : *names) {
    console.progress("testing", std::ssize(outcomes), std::ssize(*names));
    TestOutcome& outcome = outcomes.emplace_back(
        run_scene_test({*root, defaults, arguments.update, *pack}, name, *canvas));
    for (const Error& warning : outcome.warnings) console.warn(warning);
    if (!arguments.json) print_outcome(outcome, console);
    if (!outcome.failures.empty()) status = 1;
  }
  console.print(arguments.json ? format_json_line(outcomes_json(outcomes))
                               : test_summary(outcomes));

  const auto save = [&](const fs::path& file, const std::string& content) {
    if (const Status saved = save_file(file, content); !saved) status = console.fail(saved.error());
  };
  if (!arguments.junit.empty()) save(arguments.junit, junit_report(outcomes));
  if (!arguments.report.empty()) save(report_page(arguments.report), html_report(outcomes));
  return status;
}

}  // namespace flipbook::core
