#include <algorithm>

#include "player/engine/project_files.hpp"
#include "player/platform/machine_memory.hpp"
#include "system/process.hpp"
#include "system/wildcards.hpp"
#include "tools/arguments.hpp"
#include "tools/common/program.hpp"
#include "tools/editor/editor.hpp"
#include "tools/locate.hpp"
#include "tools/preview/preview.hpp"
#include "tools/project_commands.hpp"
#include "tools/render/profile.hpp"

namespace flipbook::core {
namespace {

int preview_command(const PlayArguments& arguments, const fs::path& root, Console& console) {
  const RunOptions& run = arguments.run;
  const bool is_file = is_pack_file(root);
  preview::Settings options{is_file ? root.parent_path() : root,
                            is_file ? root.filename().string() : "",
                            run.target,
                            run.language,
                            run.memory_budget,
                            {run.flags.begin(), run.flags.end()},
                            run.rewind_speed.value_or(0),
                            {},
                            arguments.loop,
                            arguments.fullscreen,
                            run.auto_advance};
  if (arguments.from) {
    Run probe(run, {.frames = FramePolicy::none});
    if (arguments.from->frames) probe.start();  // which finds the rate
    options.from = arguments.from->at(probe.rate());
  }
  return preview::run(options, console);
}

int edit_command(const PlayArguments& arguments, const fs::path& root, Console& console) {
  const RunOptions& run = arguments.run;
  if (const Status editable = refuse_pack(root, "edit"); !editable)
    return console.fail(editable.error());
  if (!arguments.ui_map.empty()) {
    const Status apart = importer::check_output(originals_of(root, run), arguments.ui_map);
    if (!apart) return console.fail(apart.error());
  }
  return editor::run(
      {root, run.target, run.language, run.memory_budget.value_or(default_memory_budget()),
       arguments.ui_scale, arguments.ui_map},
      console);
}

void print_as_json(const Error& error, Console& console) {
  console.print(format_json_line(Json::Object{{"error", describe(error)}}));
}

int profile_command(const PlayArguments& arguments, Console& console) {
  Diagnostics found;
  if (const auto result = profile(arguments.run, arguments.render.size, found)) {
    console.print(arguments.json ? format_json_line(profile_json(*result)) : profile_text(*result));
  } else if (arguments.json && !found.errors.empty()) {
    print_as_json(found.errors[0], console);
  }
  return console.report(found);
}

int render_command(PlayArguments& arguments, Console& console) {
  arguments.render.progress = std::bind_front(&Console::progress, &console, "rendering");
  arguments.render.cancelled = cancel_on_signal();
  return console.report(render(arguments.run, arguments.render));
}

int run_sceneplay(std::vector<std::string> words, Console& console) {
  using Verb = PlayArguments::Command;
  const auto fail = [&console, json = std::ranges::count(words, "--json") > 0](const Error& error) {
    if (json) print_as_json(error, console);
    return console.fail(error);
  };
  auto arguments = parse_play_arguments(std::move(words));
  if (!arguments) return fail(arguments.error());
  if (arguments->command == Verb::print) {
    console.print(arguments->text);
    return 0;
  }
  console.quiet = arguments->quiet;
  expand_wildcards(arguments->names);
  if (arguments->command == Verb::check) return check_command(*arguments, console);
  if (arguments->command == Verb::test) return test_command(*arguments, console);
  if (arguments->command == Verb::strings) return strings_command(*arguments, console);

  const auto located = locate_target(arguments->run.target, arguments->project);
  if (!located) return fail(located.error());
  arguments->run.files = files_at(located->root);
  arguments->run.target = located->target;
  arguments->render.root = located->root;

  switch (arguments->command) {
    case Verb::render:
      return render_command(*arguments, console);
    case Verb::trace:
      return console.report(
          trace(arguments->run, arguments->step, [&](const auto& line) { console.print(line); }));
    case Verb::profile:
      return profile_command(*arguments, console);
    case Verb::edit:
      return edit_command(*arguments, located->root, console);
    default:
      return preview_command(*arguments, located->root, console);
  }
}

}  // namespace
}  // namespace flipbook::core

int main(int argc, char** argv) {
  using namespace flipbook::core;
  return run_program("sceneplay", [&](Console& console) {
    return run_sceneplay(command_line(argc, argv), console);
  });
}
