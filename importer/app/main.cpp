#include <algorithm>
#include <atomic>
#include <csignal>

#include "formats/write/documents.hpp"
#include "importer/app/commands.hpp"
#include "tools/common/program.hpp"

namespace {

using namespace flipbook::core;

std::atomic<int> caught_signal = 0;

// The first signal lets the import clear its working folder; a second ends the program at once.
void on_signal(int number) {
  caught_signal = number;
  std::signal(number, SIG_DFL);
}

int run(int argc, char** argv, Console& console) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto arguments = importer::parse_arguments(words);
  if (!arguments) {
    if (std::ranges::count(words, "--json") > 0) {
      console.print(format_json(Json::Object{{"error", describe(arguments.error())}}));
    }
    return console.fail(arguments.error());
  }
  console.quiet = arguments->quiet;
  const importer::Observer observer{.progress = std::bind_front(&Console::progress, &console),
                                    .warn = std::bind_front(&Console::warn, &console),
                                    .note = std::bind_front(&Console::note, &console),
                                    .cancelled = [] { return caught_signal != 0; }};
  return importer::run_command(*arguments, observer, console);
}

}  // namespace

int main(int argc, char** argv) {
  importer::silence_ffmpeg();
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  const int status = run_program("sceneimport", std::bind_front(run, argc, argv));
  // Dying of the signal is what tells a shell to stop its script too.
  if (caught_signal != 0) std::raise(caught_signal);
  return status;
}
