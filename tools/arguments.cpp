#include "tools/arguments.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "formats/base/names.hpp"

namespace flipbook::core {
namespace {

using Verb = PlayArguments::Command;

constexpr const char* overview_help =
    R"(A TARGET is a path, or the id of a scene, cutscene or clip; write clip:intro to say which.
A time is 1.5s, 1500ms, 0:01.5 or 36f (frames). A size is 512MiB, 2G and the like.

Examples:
  sceneplay intro                               preview it in a window
  sceneplay render intro -o shot.png --at 2.5s  one picture, with no display
  sceneplay trace intro --input 2s:skip         what a skip tells the game
  sceneplay render intro -o trailer.mp4         a video, with sound
  sceneplay render intro -o site/index.html     a web page, ready to upload
  sceneplay intro --project game.fbpack         play it from a pack
  sceneplay check --strict                      what would go wrong in play
  sceneplay render --help                       the options of one command)";

constexpr const char* play_help = R"(Keys:
  Space  pause          , .    step a frame     Left, Right  seek 1 s (Up, Down: 10 s)
  Home   restart        R      rewind           Shift        fast-forward
  Esc    skip           Enter or a click  advance; hold either to skip
  S      screenshot     F      full screen      Q            quit
  A      auto-advance on or off

In a choice, Up, Down, W and S select; Enter, a digit or a click chooses.
Saving any file that the scene uses reloads it in place.

Examples:
  sceneplay intro --from 4s --lang de
  sceneplay clip:bunny --loop)";

constexpr const char* render_help = R"(Examples:
  sceneplay render intro -o shot.png --at 2.5s
  sceneplay render intro -o sheet.png --sheet 12
  sceneplay render intro -o trailer.mp4
  sceneplay render intro -o trailer.gif --fps 20 --size 480x270
  sceneplay render intro -o site/index.html --lang de
  sceneplay render intro -o frames/ --fps 60 --size 640x360
  sceneplay render intro -o mix.wav --input 2s:skip --until 4s)";

constexpr const char* check_help = R"(Each finding is a line: file: place: error|warning: sentence.

Examples:
  sceneplay check --strict --flashes
  sceneplay check intro --lang de)";

constexpr const char* test_help = R"(A test is a file such as tests/intro.json:
  { "target": "intro", "at": [0, 1500, "end"], "input": "2s:skip" }

Examples:
  sceneplay test intro --update
  sceneplay test --pack game.fbpack
  sceneplay test --report report --junit report/scenes.xml)";

constexpr const char* strings_help =
    R"(With no option, it adds each lid that a language's file lacks, and names the
translations that are stale. A new entry is empty, and the authored text shows until
it is filled in. What a file holds already is kept.

Examples:
  sceneplay strings --assign
  sceneplay strings de --export de.po
  sceneplay strings de --import de.po
  sceneplay strings de --accept gate.the_password
  sceneplay strings de pt-BR)";

Result<Size> parse_picture_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const double width = parse_number(text.substr(0, cross)).value_or(0);
  const double height =
      cross == std::string_view::npos ? 0 : parse_number(text.substr(cross + 1)).value_or(0);
  if (width < 1 || height < 1 || width != std::floor(width) || height != std::floor(height)) {
    return is_not(text, "a size; write it like 1280x720");
  }
  if (std::max(width, height) > max_image_side) {
    return limit_error(fmt::format("{} is past the limit of 16,384 pixels a side", text));
  }
  return Size{static_cast<int>(width), static_cast<int>(height)};
}

Result<FrameRate> parse_fps(std::string_view text) {
  if (const auto rate = parse_rate(text)) return *rate;
  return is_not(text, "a rate up to 1000; write it like 24, 29.97 or 30000/1001");
}

Result<TypedTime> parse_step(std::string_view text) {
  auto step = parse_time(text);
  if (step && step->at({}) == Time::zero()) return usage_error("a step must be longer than 0");
  return step;
}

Result<double> parse_rewind_speed(std::string_view text) {
  const double speed = parse_number(text).value_or(0);
  if (speed >= min_rewind_speed && speed <= max_rewind_speed) return speed;
  return is_not(text, "a speed from 0.01 to 1000");
}

// Unlike other times, a bare number is milliseconds.
Result<Time> parse_delay(std::string_view text) {
  const auto delay = parse_time(std::string(text) + (parse_number(text) ? "ms" : ""));
  if (delay && !delay->frames && delay->time <= max_auto_advance) return delay->time;
  return is_not(text, "a delay of up to 10 minutes; write it like 500, 500ms or 1.5s");
}

Result<int> parse_moments(std::string_view text) {
  return parse_whole(text, 1, max_sheet_moments);
}

// CLI11 would show a flag's default value as --rewind{2}.
class PlayHelp final : public CLI::Formatter {
  std::string make_option_name(const CLI::Option* option, bool is_positional) const override {
    if (option->check_lname("auto-advance")) return "--auto-advance[=MS]";
    return option->check_lname("rewind") ? "--rewind[=SPEED]"
                                         : Formatter::make_option_name(option, is_positional);
  }
};

class PlayGrammar {
 public:
  PlayGrammar() {
    app_.footer(overview_help);
    app_.set_version_flag("--version", "sceneplay " FLIPBOOK_VERSION);
    app_.require_subcommand(1);
    app_.formatter(std::make_shared<PlayHelp>());
    app_.get_formatter()->column_width(28);
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    add_shared_options(app_);

    CLI::App& play =
        with_target(command(Verb::play, "play", "Preview a target in a window (the default)"));
    play.footer(play_help);
    value(play, "--from", "T", "Start at this time", parse_time, out_.from);
    play.add_flag("--loop", out_.loop, "Play it over and over");
    play.add_flag("--fullscreen", out_.fullscreen, "Fill the screen");

    CLI::App& render =
        scripted(command(Verb::render, "render", "Write pictures, video, sound or a web page"));
    render.footer(render_help);
    render
        .add_option("-o,--output", output_,
                    "x.png, x.mp4, x.webm, x.gif, x.wav, x.html or a folder/")
        ->required()
        ->type_name("OUT");
    value(render, "--at", "T", "The picture's elapsed time (0)", parse_time, out_.render.at);
    value(render, "--sheet", "N", "Make x.png a contact sheet of N moments", parse_moments,
          out_.render.sheet);
    add_picture_options(render);
    add_reduced_flashing(render);
    render
        .add_option_function<std::string>(
            "--runtime", [this](const std::string& folder) { out_.render.runtime = folder; },
            "The npm package flipbook-player, for x.html (the one installed with sceneplay)")
        ->type_name("DIR");

    CLI::App& trace = scripted(command(Verb::trace, "trace", "Print each event as a line of JSON"));
    trace.footer(
        "Example:\n  sceneplay trace intro --input \"1s:press,3s:release\" --flag met_guard");
    value(trace, "--step", "T", "Update in steps of this length; the output is the same",
          parse_step, out_.step);

    CLI::App& profile = scripted(
        command(Verb::profile, "profile", "Play offscreen in real time, and report the costs"));
    profile.footer("Example:\n  sceneplay profile intro --ram-budget 256MiB --json");
    profile.add_flag("--json", out_.json, "Print one JSON object");
    add_picture_options(profile);

    add_project_commands();

    CLI::App& edit = command(Verb::edit, "edit", "Open the scene editor");
    edit.footer("Examples:\n  sceneplay edit\n  sceneplay edit intro --lang de");
    edit.add_option("TARGET", out_.run.target, "A scene, old or new, or a clip to start one from")
        ->type_name("");
    edit.add_option("--ui-scale", out_.ui_scale, "Size of the controls (the display's)")
        ->check(CLI::Range(0.5, 4.0).description(""))
        ->type_name("F");
    edit.add_option("--ui-map", out_.ui_map, "Keep a list of the controls here, for automation")
        ->type_name("FILE");
  }

  Result<PlayArguments> read(std::vector<std::string> words) && {
    if (words.empty())
      return usage_error("name a scene, cutscene or clip to play; see sceneplay --help");
    const std::string hint = lacks_command(words) ? command_hint(words[0]) : "; see --help";
    if (lacks_command(words)) words.insert(words.begin(), "play");
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::CallForHelp&) {
      return PlayArguments{Verb::print, std::string(trim(app_.help()))};
    } catch (const CLI::CallForVersion& version) {
      return PlayArguments{Verb::print, version.what()};
    } catch (const CLI::ExtrasError&) {
      return fault_.value_or(usage_error(
          fmt::format("\"{}\" was not expected{}", app_.remaining(true).front(), hint)));
    } catch (const CLI::ParseError& error) {
      std::string message = error.what();
      if (!message.starts_with("TARGET")) message.replace(0, 1, to_lower(message.substr(0, 1)));
      return fault_.value_or(usage_error(message + "; see --help"));
    }
    if (fault_) return *fault_;
    out_.render.output = output_;
    return std::move(out_);
  }

 private:
  void add_project_commands() {
    CLI::App& check = command(Verb::check, "check", "Find what would go wrong in play");
    check.footer(check_help);
    add_names(check, "TARGET", "Else the whole project");
    check.add_flag("--flashes", out_.flashes, "Also draw each scene, and look for flashing");
    add_reduced_flashing(check);
    check.add_flag("--strict", out_.strict, "Fail on a warning too");
    check.add_flag("--json", out_.json, "Print one JSON object");

    CLI::App& test = command(Verb::test, "test", "Compare scenes with their goldens");
    test.footer(test_help);
    add_names(test, "NAME", "Of tests/NAME.json; else all");
    test.add_flag("--update", out_.update, "Write the goldens");
    test.add_option_function<std::string>(
            "--pack", [this](const std::string& pack) { out_.pack = pack; },
            "Play them from this pack, allowing for its quality")
        ->type_name("PACK");
    test.add_option("--report", out_.report, "Write DIR/index.html, which shows each failure")
        ->type_name("DIR");
    test.add_option("--junit", out_.junit, "Write the results as JUnit XML")->type_name("FILE");
    test.add_flag("--json", out_.json, "Print one JSON list");

    add_strings_command();
  }

  void add_strings_command() {
    CLI::App& strings =
        command(Verb::strings, "strings", "List, export and import what is to be translated");
    strings.footer(strings_help);
    add_names(strings, "LANG", "Of strings/LANG.json; else all that there are");
    strings.add_flag("--assign", out_.assign, "Give a lid to each text that has none");
    const auto file_option = [&](const char* name, const char* help, auto& into) {
      return strings
          .add_option_function<std::string>(
              name, [&into](const std::string& file) { into = file; }, help)
          ->type_name("FILE");
    };
    CLI::Option* to_file = file_option(
        "--export", "Write x.po, x.csv or the template x.pot for a translator", out_.export_file);
    CLI::Option* from_file =
        file_option("--import", "Take in a translator's file", out_.import_file)->excludes(to_file);
    file_option("--encoding", "Of that file, if it is not Unicode, such as windows-1250",
                out_.encoding)
        ->type_name("NAME")
        ->needs(from_file);
    strings
        .add_option_function<std::vector<std::string>>(
            "--accept",
            [this](std::vector<std::string> lids) {
              std::erase(lids, "");
              out_.accept = std::move(lids);
            },
            "Take these stale translations, or all, as still right")
        ->expected(0, -1)
        ->take_all()
        ->type_name("LID")
        ->excludes(to_file, from_file);
    strings.add_flag("--json", out_.json, "Print one JSON list");
  }

  void add_names(CLI::App& app, const char* name, const char* help) {
    app.add_option(name, out_.names, help)->type_name("")->take_all();
  }

  void add_reduced_flashing(CLI::App& app) {
    app.add_flag("--reduced-flashing", out_.render.reduced_flashing,
                 "Calm the presets, as a game's option does");
  }

  // For a first word that was taken as a target, in case it was meant as a command.
  std::string command_hint(const std::string& word) {
    if (word == "export") return "; to export, use: sceneplay render TARGET -o x.mp4";
    for (const CLI::App* sub : app_.get_subcommands({})) {
      if (is_typo_of(word, sub->get_name()))
        return fmt::format("; did you mean \"sceneplay {}\"?", sub->get_name());
    }
    return "; see --help";
  }

  // `sceneplay intro` means `sceneplay play intro`, also after options.
  bool lacks_command(const std::vector<std::string>& words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (!words[i].starts_with('-')) {
        return app_.get_subcommands([&](CLI::App* sub) { return sub->get_name() == words[i]; })
            .empty();
      }
      const CLI::Option* option = app_.get_option_no_throw(words[i].substr(0, words[i].find('=')));
      if (option == nullptr) return true;
      if (option->get_items_expected_max() > 0 && words[i].find('=') == std::string::npos) ++i;
    }
    return false;
  }

  template <class Parse, class Into>
  auto setter(const char* name, Parse parse, Into& into) {
    return [this, name, parse, &into](const std::string& text) {
      if (auto parsed = parse(text)) {
        into = std::move(*parsed);
      } else if (!fault_) {
        fault_ = Error{parsed.error().code, "", name, parsed.error().message};
      }
    };
  }

  template <class Parse, class Into>
  void value(CLI::App& app, const char* name, const char* type, const char* help, Parse parse,
             Into& into) {
    app.add_option_function<std::string>(name, setter(name, parse, into), help)->type_name(type);
  }

  void add_shared_options(CLI::App& app) {
    app.add_option_function<std::string>(
           "--project", [this](const std::string& folder) { out_.project = folder; },
           "The project's root, or a pack; else it is found from the target")
        ->type_name("PATH");
    app.add_option("--lang", out_.run.language, "Language of strings and captions, or pseudo")
        ->type_name("L");
    value(app, "--ram-budget", "SIZE",
          "Frames past this much are streamed (half the RAM, up to 3GiB)", parse_size,
          out_.run.memory_budget);
    app.add_flag_callback(
        "-q,--quiet", [this] { out_.quiet = true; }, "Print only results and errors");
  }

  void add_picture_options(CLI::App& app) {
    value(app, "--fps", "R", "Frames a second (a clip's own, else 30)", parse_fps, out_.run.rate);
    value(app, "--size", "WxH", "Of each picture (the stage's)", parse_picture_size,
          out_.render.size);
  }

  CLI::App& command(Verb verb, const char* name, const char* help) {
    CLI::App& sub = *app_.add_subcommand(name, help);
    sub.callback([this, verb] { out_.command = verb; });
    add_shared_options(sub);
    return sub;
  }

  CLI::App& with_target(CLI::App& app) {
    app.add_option("TARGET", out_.run.target, "A path, or the id of a scene, cutscene or clip")
        ->required()
        ->type_name("");
    app.add_flag("--rewind{2}")
        ->description("Rewind it, as REWINDSCENE does (at speed 2)")
        ->each(setter("--rewind", parse_rewind_speed, out_.run.rewind_speed));
    app.add_flag("--auto-advance{" + format_ms(usual_auto_advance) + "}")
        ->description("Close each line this long after its text and voice (1000)")
        ->each(setter("--auto-advance", parse_delay, out_.run.auto_advance));
    app.add_option("--flag")
        ->description("Set a flag first; may repeat")
        ->type_name("NAME[=VALUE]")
        ->take_all()
        ->each([this](std::string_view text) {
          const std::size_t equals = text.find('=');
          if (equals == 0 || text.empty())
            fault_ = Error{ErrorCode::usage, "", "--flag", "the flag's name is missing"};
          out_.run.flags[std::string(text.substr(0, equals))] =
              equals == std::string_view::npos ? true : parse_flag_value(text.substr(equals + 1));
        });
    return app;
  }

  CLI::App& scripted(CLI::App& app) {
    value(with_target(app), "--input", "LIST",
          "Such as \"2s:skip\": skip, press, release, advance, choose=N, seek=T, stop",
          parse_inputs, out_.run.inputs);
    value(app, "--until", "T",
          "Run to this elapsed time, into a hold, round a loop or past the end", parse_time,
          out_.run.until);
    return app;
  }

  CLI::App app_{"Plays, renders and tests a Flipbook project's scenes, cutscenes and clips.",
                "sceneplay"};
  PlayArguments out_;
  std::string output_;
  std::optional<Error> fault_;
};

}  // namespace

Result<PlayArguments> parse_play_arguments(std::vector<std::string> words) {
  return PlayGrammar().read(std::move(words));
}

}  // namespace flipbook::core
