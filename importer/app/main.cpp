#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/write/documents.hpp"
#include "importer/app/arguments.hpp"
#include "importer/app/reports.hpp"
#include "importer/stills/sequence.hpp"
#include "importer/store/draft.hpp"
#include "importer/upkeep/update.hpp"
#include "system/process.hpp"
#include "tools/common/program.hpp"

namespace flipbook::core::importer {
namespace {

std::string_view refresh_name(Refresh refresh) {
  constexpr std::string_view names[] = {"up to date", "baked", "captions refreshed", "skipped",
                                        "failed"};
  return names[static_cast<int>(refresh)];
}

class Command {
 public:
  Command(const Arguments& arguments, const Observer& observer, Console& console)
      : arguments_(arguments), observer_(observer), console_(console) {}

  // Returns the exit status: that of the first failure, where there are several.
  int run() {
    switch (arguments_.verb) {
      case Verb::bake:
        bake();
        break;
      case Verb::list:
        list();
        break;
      case Verb::update:
        update();
        break;
      case Verb::recolor:
        recolor();
        break;
      case Verb::gc:
        arguments_.restore ? restore() : sweep();
        break;
      case Verb::pack:
        pack();
        break;
      case Verb::print:
        console_.print(arguments_.text);
        break;
    }
    if (arguments_.json) console_.print(format_json(result_));
    return status_;
  }

 private:
  // The text is a result unless --json takes its place.
  void say(const std::string& text) {
    if (!arguments_.json) console_.print(text);
  }

  // The failure is also the result, unless the command sets another.
  void fail(const Error& error) {
    const int status = console_.fail(error);
    if (status_ == 0) status_ = status;
    result_ = Json::Object{{"error", describe(error)}};
  }

  void bake() {
    Json::Array results;
    ImportRequest request = arguments_.import;
    std::uint64_t disk_bytes = 0;
    if (arguments_.names.size() > 1 && std::ranges::all_of(arguments_.names, is_still_name)) {
      console_.warn({.message = "each picture becomes a clip of its own; for one clip, name their "
                                "folder or a pattern such as 'shot_%04d.png'"});
    }
    for (const std::string& input : arguments_.names) {
      if (observer_.cancelled()) break;
      request.input = input;
      const auto reports = import_footage(request, observer_);
      if (!reports) {
        fail(reports.error());
        results.push_back(result_);
        continue;
      }
      for (const ImportReport& report : *reports) {
        results.push_back(report_json(report));
        say(report_text(report));
        if (report.outcome != ImportOutcome::up_to_date) disk_bytes += report.clip.disk_bytes;
      }
    }
    if (disk_bytes > 100 * mebibyte)
      console_.note("these PNGs are for working; sceneimport pack makes them small enough to ship");
    result_ = results.size() == 1 ? results.front() : Json(results);
  }

  void list() {
    finish_broken_swaps(arguments_.root);
    const Inventory inventory = take_inventory(arguments_.root);
    for (Error error : inventory.unreadable) {
      error.message += "; what this file uses may be left out";
      console_.warn(error);
    }
    result_ = inventory_json(inventory);
    say(inventory_text(inventory));
  }

  void update() {
    Json::Array results;
    const auto finished = [&](const ClipUpdate& update) {
      Json& json = results.emplace_back(update.clip ? summary_json(*update.clip)
                                                    : Json::Object{{"id", update.id}});
      json.set("status", refresh_name(update.refresh));
      if (update.reason) json.set("reason", describe(*update.reason));
      if (update.refresh == Refresh::failed) return fail(*update.reason);
      if (update.reason) console_.warn(*update.reason);
      say(fmt::format("{}: {}{}", update.id, refresh_name(update.refresh),
                      update.clip ? " again; " + describe_clip(*update.clip) : ""));
    };
    update_clips(arguments_.root, arguments_.names, arguments_.threads, observer_, finished);
    if (results.empty()) say("no baked clips");
    result_ = results;
  }

  void recolor() {
    const auto report = recolor_clip(arguments_.recolor, observer_);
    if (!report) return fail(report.error());
    result_ = report_json(*report);
    say(report_text(*report));
  }

  void sweep() {
    const auto swept = sweep_unused(arguments_.root, arguments_.dry_run, observer_);
    if (!swept) return fail(swept.error());
    Json::Array ids;
    for (const ClipSummary& clip : *swept) {
      ids.emplace_back(clip.id);
      say(fmt::format("{} {} ({}) to .trash/", arguments_.dry_run ? "would move" : "moved", clip.id,
                      format_size(clip.disk_bytes)));
    }
    if (ids.empty()) say("no unused clips");
    result_ = Json::Object{{"swept", ids}, {"dryRun", arguments_.dry_run}};
  }

  void restore() {
    const auto ids = restore_swept(arguments_.root, arguments_.dry_run, observer_);
    if (!ids) return fail(ids.error());
    for (const std::string& id : *ids)
      say((arguments_.dry_run ? "would restore " : "restored ") + id);
    if (ids->empty()) say("nothing to restore");
    result_ = Json::Object{{"restored", Json::Array(ids->begin(), ids->end())},
                           {"dryRun", arguments_.dry_run}};
  }

  void pack() {
    const auto report = pack_project(arguments_.pack, observer_);
    if (!report) return fail(report.error());
    if (arguments_.json) result_ = report_json(*report);
    say(report_text(*report));
  }

  const Arguments& arguments_;
  const Observer& observer_;
  Console& console_;
  Json result_;
  int status_ = 0;
};

int run_sceneimport(const std::vector<std::string>& words, Console& console) {
  silence_ffmpeg();
  const Observer observer{.progress = std::bind_front(&Console::progress, &console),
                          .warn = std::bind_front(&Console::warn, &console),
                          .note = std::bind_front(&Console::note, &console),
                          .cancelled = cancel_on_signal()};
  const auto arguments = parse_arguments(words);
  if (!arguments) {
    if (std::ranges::count(words, "--json") > 0)
      console.print(format_json(Json::Object{{"error", describe(arguments.error())}}));
    return console.fail(arguments.error());
  }
  console.quiet = arguments->quiet;
  return Command(*arguments, observer, console).run();
}

}  // namespace
}  // namespace flipbook::core::importer

int main(int argc, char** argv) {
  using namespace flipbook::core;
  return run_program("sceneimport", [&](Console& console) {
    return importer::run_sceneimport(command_line(argc, argv), console);
  });
}
