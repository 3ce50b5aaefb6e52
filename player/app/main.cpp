#include <fmt/core.h>

#include "cli/console.hpp"
#include "formats/disk.hpp"
#include "formats/paths.hpp"
#include "player/app/arguments.hpp"
#include "player/app/editor/editor.hpp"
#include "player/app/locate.hpp"
#include "player/app/preview/preview.hpp"
#include "player/app/tools/goldens.hpp"
#include "player/app/tools/profile.hpp"
#include "player/app/tools/trace.hpp"

namespace flipbook::core {
namespace {

int preview_command(const PlayArguments& arguments, const std::filesystem::path& root,
                    Console& console) {
  const RunOptions& run = arguments.run;
  preview::Settings options{root,
                            run.target,
                            run.language,
                            run.memory_budget,
                            {run.flags.begin(), run.flags.end()},
                            run.rewind_speed.value_or(0),
                            {},
                            arguments.loop,
                            arguments.fullscreen};
  if (arguments.from) {
    Run probe(run, {.frames = FramePolicy::none});
    if (arguments.from->frames) probe.start();  // which finds the rate
    options.from = arguments.from->at(probe.rate());
  }
  return preview::run(options, console);
}

int profile_command(const PlayArguments& arguments, Console& console) {
  Diagnostics found;
  if (const auto result = profile(arguments.run, arguments.render.size, found)) {
    console.print(arguments.json ? format_json_line(profile_json(*result)) : profile_text(*result));
  }
  return console.report(found);
}

int test_command(const PlayArguments& arguments, const std::filesystem::path& root,
                 Console& console) {
  const auto names = arguments.names.empty() ? list_stems(*arguments.run.files, "tests", ".json")
                                             : arguments.names;
  if (names.empty())
    return console.fail(
        {ErrorCode::not_found, (root / "tests").string(), "", "there is no test here"});
  for (const std::string& name : names) {
    if (const Status valid = check_id(name); !valid)
      return console.fail({ErrorCode::usage, "", "", valid.error().message});
  }
  auto canvas = Canvas::create();
  if (!canvas) return console.fail(canvas.error());
  std::size_t failed = 0;
  for (const std::string& name : names) {
    const TestOutcome outcome =
        run_scene_test(root, arguments.run, name, arguments.update, *canvas);
    for (const Error& warning : outcome.warnings) console.warn(warning);
    console.print(fmt::format("{} {}",
                              !outcome.failures.empty() ? "FAIL"
                              : arguments.update        ? "kept"
                                                        : "ok  ",
                              name));
    for (const Error& failure : outcome.failures) console.print("     " + describe(failure));
    failed += outcome.failures.empty() ? 0 : 1;
  }
  console.print(fmt::format("{} passed, {} failed", names.size() - failed, failed));
  return failed > 0 ? 1 : 0;
}

int run_sceneplay(std::vector<std::string> words, Console& console) {
  using Verb = PlayArguments::Command;
  auto arguments = parse_play_arguments(std::move(words));
  if (!arguments) return console.fail(arguments.error());
  if (arguments->command == Verb::print) {
    console.print(arguments->text);
    return 0;
  }
  console.quiet = arguments->quiet;
  const auto located = locate_target(arguments->run.target, arguments->project);
  if (!located) return console.fail(located.error());
  arguments->run.files = std::make_shared<DiskSource>(located->root);
  arguments->run.target = located->target;
  arguments->render.progress = [&](auto done, auto total) {
    console.progress("rendering", done, total);
  };

  switch (arguments->command) {
    case Verb::render:
      return console.report(render(arguments->run, arguments->render));
    case Verb::trace:
      return console.report(
          trace(arguments->run, arguments->step, [&](const auto& line) { console.print(line); }));
    case Verb::profile:
      return profile_command(*arguments, console);
    case Verb::test:
      return test_command(*arguments, located->root, console);
    case Verb::edit:
      return editor::run({located->root, located->target, arguments->run.language,
                          arguments->run.memory_budget, arguments->ui_scale, arguments->ui_map},
                         console);
    default:
      return preview_command(*arguments, located->root, console);
  }
}

}  // namespace
}  // namespace flipbook::core

int main(int argc, char** argv) {
  using namespace flipbook::core;
  Console console("sceneplay");
  try {
    return run_sceneplay({argv + 1, argv + argc}, console);
  } catch (const std::bad_alloc&) {
    return console.fail({.code = ErrorCode::limit, .message = "out of memory"});
  } catch (const std::exception& failure) {
    return console.fail({.code = ErrorCode::io, .message = failure.what()});
  }
}
