#include "importer/app/arguments.hpp"

#include <CLI/CLI.hpp>

#include "formats/base/language.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/pack/manifest.hpp"
#include "importer/captions.hpp"
#include "importer/input.hpp"
#include "importer/pack/project_tree.hpp"
#include "importer/store/system.hpp"
#include "system/wildcards.hpp"
#include "tools/common/project_root.hpp"

namespace flipbook::core::importer {
namespace {

constexpr int most_threads = 256;

constexpr const char* bake_footer = R"(Other commands, each with its own --help:
  list      Show the clips, their costs and what uses them
  update    Bake again the clips whose footage changed or whose frames are missing
  recolor   Make a recoloured copy of a clip, or key a colour out
  gc        Move unused clips to .trash/, or back
  pack      Make the project into one small file to ship

Examples:
  sceneimport intro.mp4
  sceneimport intro.mp4 --preset balanced --from 1.5s --duration 6s --scene
  sceneimport trailer.mov --estimate --preview first.png
  sceneimport trailer.mov --stream --max-error 2 --subtitles de=trailer.srt
  sceneimport intro_german.mp4 --id intro --lang de
  sceneimport logo.webm --max-ram 256MiB --fit
  sceneimport 'render/shot_%04d.png' --fps 30
  sceneimport hero.json --scale 4 --filter nearest
  sceneimport hero.png --grid 32x48 --fps 12
  sceneimport pack -o game.fbpack

A time T is 1.5s, 1500ms, 0:01.5 or 36f (frames). A SIZE is 512MiB, 2G and the like.
Exit status: 0 done, 1 failed, 2 wrong usage, 3 refused by a limit.)";

constexpr const char* pack_footer =
    R"(It holds what scenes, cutscenes, triggers and strings reach. In flipbook.json, list
clips that only the game's code names under "keep", and other files under "pack.include".

Against the baked frames, exact has the same pixels, and high, medium and low a PSNR of at
least 40, 37 and 34 dB. Lossless sound becomes Vorbis, except at exact.

Examples:
  sceneimport pack -o game.fbpack
  sceneimport pack -o game.fbpack --max-size 20MiB
  sceneimport pack -o game.fbpack --lang de,fr
  sceneimport pack -o dist/cinematics/ --quality medium

Exit status: 0 done, 1 failed, 2 wrong usage, 3 too large or out of space.)";

// Each heading of --help starts at the option that it names.
constexpr std::pair<std::string_view, std::string_view> headings[] = {
    {"preset", "Rate and size"},   {"alpha", "Picture"},       {"grid", "Grids"}, {"from", "Trim"},
    {"stream", "Memory and disk"}, {"video-stream", "Streams"}};

// What other tools call our options.
constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {" -i --input ", "name the video by itself"},
    {" -o --output --name ", "give --id, and --project for another folder"},
    {" -s --size --height ", "give --width or --scale"},
    {" -r --rate --framerate ", "give --fps"},
    {" -ss --start ", "give --from"},
    {" -t -to --end --length --frames ", "give --to, --duration or --count"},
    {" -n --dry-run ", "give --estimate"},
    {" -f -y --overwrite ", "give --force"},
    {" -an --mute ", "give --no-audio"}};

struct VerbHelp {
  const char* name;
  Verb verb;
  const char* summary;
  const char* footer;
};

constexpr VerbHelp verbs[] = {
    {"bake", Verb::bake, "Bakes video, stills and sprite sheets into clips/<id>/, as PNG frames.",
     bake_footer},
    {"list", Verb::list, "Shows the clips, their costs and what uses them.",
     "Example:\n  sceneimport list --json"},
    {"update", Verb::update,
     "Bakes again the clips whose footage changed or whose frames are missing.",
     "Examples:\n  sceneimport update\n  sceneimport update intro"},
    {"recolor", Verb::recolor, "Makes a recoloured copy of a clip, or keys a colour out.",
     "Examples:\n  sceneimport recolor hero --color '#d03030' --with '#3050d0' --id hero_blue\n"
     "  sceneimport recolor shot --color '#0f0' --with '#00000000' --tolerance 60 --blend 40 --id "
     "keyed"},
    {"gc", Verb::gc, "Moves baked clips that nothing uses to .trash/, or back.",
     "A clip is used when a scene, cutscene, trigger or test names it or one of its files.\n"
     "List those that only the game's code names under \"keep\" in flipbook.json.\n\n"
     "Examples:\n  sceneimport gc --dry-run\n  sceneimport gc --restore"},
    {"pack", Verb::pack, "Makes the project into one small file to ship.", pack_footer},
};

// Takes the verb out of `words`. Only the options that every verb has may come before it.
const VerbHelp& take_verb(std::vector<std::string>& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (const VerbHelp& verb : verbs) {
      if (words[i] != verb.name) continue;
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(i));
      return verb;
    }
    if (words[i] == "--project") {
      ++i;
    } else if (words[i] != "--quiet" && words[i] != "-q" && words[i] != "--json" &&
               !words[i].starts_with("--project=")) {
      break;
    }
  }
  return verbs[0];
}

class Parser {
 public:
  explicit Parser(const VerbHelp& verb)
      : app_(verb.summary,
             verb.verb == Verb::bake ? "sceneimport" : std::string("sceneimport ") + verb.name) {
    arguments_.verb = verb.verb;
    app_.footer(verb.footer);
    app_.get_formatter()->column_width(28);
    app_.set_help_flag("-h,--help", "Show this help");
    app_.set_version_flag("--version", "sceneimport " FLIPBOOK_VERSION, "Show the version");
    app_.add_flag("-q,--quiet", arguments_.quiet, "Print only results and errors");
    app_.add_flag("--json", arguments_.json, "Print the result as one JSON value");
    add("project", "DIR", "The project's root (default: the nearest flipbook.json's, or here)",
        [this](const std::string& text) { return set_root(text); });
    if (verb.verb == Verb::bake) add_bake();
    if (verb.verb == Verb::recolor) add_recolor();
    if (verb.verb == Verb::pack) add_pack();
    if (verb.verb == Verb::update)
      app_.add_option("ID", arguments_.names, "The clips to look at (default: all)")->type_name("");
    if (verb.verb == Verb::gc) {
      app_.add_flag("--dry-run", arguments_.dry_run, "Only say what would be moved");
      app_.add_flag("--restore", arguments_.restore, "Move swept clips back");
    }
    if (verb.verb != Verb::gc && verb.verb != Verb::list) {
      add("threads", "N", "How many to use (default: one for each core)",
          [this](const std::string& text) {
            return assign(arguments_.threads, parse_whole(text, 1, most_threads));
          });
    }
  }

  Result<Arguments> parse(std::vector<std::string> words) {
    std::ranges::reverse(words);  // as CLI11 takes them
    try {
      app_.parse(words);
    } catch (const CLI::CallForHelp&) {
      return Arguments{.verb = Verb::print, .text = app_.help()};
    } catch (const CLI::CallForVersion& version) {
      return Arguments{.verb = Verb::print, .text = version.what()};
    } catch (const CLI::ExtrasError&) {
      return unexpected(app_.remaining().front());
    } catch (const CLI::ArgumentMismatch& error) {
      const std::string text = error.what();  // "--fps: 1 required R missing"
      if (!text.ends_with(" missing")) return usage_error(text);
      return lacks_value(text.substr(0, text.find(':')));
    } catch (const CLI::ParseError& error) {
      return usage_error(std::string(error.what()) + "; see " + app_.get_name() + " --help");
    }
    if (fault_) return *fault_;
    expand_wildcards(arguments_.names);
    if (const Status valid = check_inputs(); !valid) return valid.error();
    if (arguments_.verb == Verb::update) {
      for (std::string& name : arguments_.names) take_clip_path(name);
    }
    RecolorRequest& recolor = arguments_.recolor;
    take_clip_path(recolor.original);
    recolor.id = id_in_locale(locale_in(recolor.original), recolor.id);  // beside its original
    if (arguments_.root.empty()) arguments_.root = find_project_root();
    if (is_present(arguments_.root / manifest_file)) return is_a_pack(arguments_.root.string());
    arguments_.import.root = arguments_.recolor.root = arguments_.pack.root = arguments_.root;
    arguments_.import.threads = arguments_.recolor.threads = arguments_.threads;
    arguments_.pack.threads = arguments_.threads;
    return arguments_;
  }

 private:
  using Setter = std::function<Status(const std::string&)>;

  CLI::Option* add(std::string_view name, std::string_view value, std::string_view help,
                   const Setter& set) {
    const std::string flag = "--" + std::string(name);
    const auto apply = [this, flag, set](const std::string& text) {
      const Status status = set(text);
      if (!status && !fault_) fault_ = {ErrorCode::usage, "", flag, status.error().message};
    };
    if (value.empty())
      return app_.add_flag_callback(flag, [apply] { apply("true"); }, std::string(help));
    return app_.add_option_function<std::string>(flag, apply, std::string(help))
        ->type_name(std::string(value))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->trigger_on_parse();
  }

  static Status colour(const std::string& text, Color& field) {
    auto parsed = parse_color(text.starts_with('#') ? text : "#" + text);
    if (equal_ignoring_case(text, "transparent")) parsed = transparent;
    if (!parsed) return is_not(text, "a colour such as '#00ff00' or '#00000000'");
    field = *parsed;
    return {};
  }

  static Status check_language(std::string_view text) {
    const std::string tag = language_tag(text);
    const bool is_tag = !tag.empty() && std::ranges::all_of(split_fields(tag, '-'), is_word);
    return is_tag ? Status() : is_not(text, "a language such as de or pt-BR");
  }

  static Error is_a_pack(const std::string& path) {
    return usage_error('"' + path +
                       "\" is a pack; sceneimport works on the project that it was made from");
  }

  Status set_root(const std::string& text) {
    std::error_code ignored;
    const auto status = fs::status(text, ignored);
    // A bake may start a new project; for anything else a missing folder is a slip.
    const bool may_be_new = arguments_.verb == Verb::bake && !text.empty() && !exists(status);
    if (is_regular_file(status) && is_pack_file(text)) return is_a_pack(text);
    if (!is_directory(status) && !may_be_new) return is_not(text, "a folder");
    arguments_.root = text;
    return {};
  }

  // A shell completes an id to "clips/intro/", which also tells the project.
  void take_clip_path(std::string& name) {
    fs::path path = name;
    if (path.has_parent_path() && (!path.has_filename() || path.filename() == "clip.json")) {
      path = path.parent_path();
    }
    const bool is_path = path.parent_path().filename() == "clips";
    if (is_path && arguments_.root.empty()) arguments_.root = find_project_root(path);
    if (is_path || !path.has_parent_path()) name = path.filename().string();
    const fs::path locale = path.parent_path().parent_path();
    if (is_path && locale.parent_path().filename() == locales_folder)
      name = id_in_locale(locale.filename().string(), name);
  }

  void add_bake() {
    ImportRequest& request = arguments_.import;
    app_.add_option("VIDEO", arguments_.names,
                    "A video, a picture, a folder or pattern of stills, or a sheet's .json or .xml")
        ->type_name("");
    add("id", "NAME", "The clip's name (default: the file's)", [&](const std::string& text) {
      request.id = text;
      return check_id(text);
    });
    add("lang", "L", "Bake into locales/L/clips/, to stand in for the clip of that name",
        [&](const std::string& text) {
          request.language = text;
          return check_language(text);
        });
    std::string heading;
    for (const OptionSpec& spec : option_specs()) {
      for (const auto& [first_option, title] : headings) {
        if (first_option == spec.name) heading = title;
      }
      add(spec.name, spec.value, spec.help, [&](const std::string& text) {
        return spec.set(request.options, text);
      })->group(heading);
    }
    add("subtitles", "[LANG=]FILE", "Captions from SRT, WebVTT or ASS; may repeat",
        [&](const std::string& text) {
          request.options.subtitles.push_back(parse_subtitle_option(text));
          return Status();
        })
        ->group(heading);
    app_.add_flag("--estimate", request.estimate, "Report the costs and write nothing");
    add("preview", "FILE.png", "As --estimate, and save the first frame",
        [&](const std::string& text) -> Status {
          request.estimate = true;
          request.preview = text;
          if (to_lower(text).ends_with(".png")) return {};
          return usage_error('"' + text + "\" does not end in .png");
        });
    app_.add_flag("--force", request.force, "Replace a baked clip");
    app_.add_flag("--scene", request.scene, "Also write scenes/<id>.json, if there is none");
  }

  void add_recolor() {
    RecolorRequest& request = arguments_.recolor;
    Recolouring& how = request.recolouring;
    app_.add_option("ID", request.original, "The clip to copy")->type_name("")->required();
    add("color", "C", "The colour to replace, such as '#00ff00'", [&](const std::string& text) {
      return colour(text, how.from);
    })->required();
    add("with", "C", "Its replacement; a transparent one keys it out",
        [&](const std::string& text) { return colour(text, how.to); })
        ->required();
    add("tolerance", "N", "How far a channel may be off and still match (default: 0)",
        [&](const std::string& text) { return assign(how.tolerance, parse_whole(text, 0, 255)); });
    add("blend", "N", "Fade the change out over this much further (default: 0)",
        [&](const std::string& text) { return assign(how.blend, parse_whole(text, 0, 255)); });
    app_.add_option("--id", request.id, "The copy's name")->type_name("NEW")->required();
    app_.add_flag("--force", request.force, "Replace a baked clip");
  }

  void add_pack() {
    PackRequest& request = arguments_.pack;
    app_.add_option_function<std::string>(
            "-o,--output", [&](const std::string& text) { request.output = text; },
            "The pack, or a folder for the same entries as loose files")
        ->type_name("FILE|DIR/");
    add("quality", "Q", "exact, high, medium or low (default: high)",
        [&](const std::string& text) -> Status {
          const auto* found = std::ranges::find(quality_names, to_lower(text));
          if (found == quality_names.end()) return is_not(text, "exact, high, medium or low");
          request.quality = static_cast<Quality>(found - quality_names.begin());
          return {};
        });
    add("max-size", "SIZE", "Take the best quality that fits, up to --quality if that is given",
        [&](const std::string& text) { return assign(request.max_bytes, parse_size(text)); });
    add("lang", "L,L...", "Ship only these languages, and the project's own (default: all)",
        [&](const std::string& text) -> Status {
          for (const std::string_view language : split_fields(text, ',')) {
            if (Status valid = check_language(language); !valid) return valid;
            request.languages.emplace_back(trim(language));
          }
          return {};
        });
    add("cache", "DIR", "Where to keep what was encoded (default: .pack-cache/ in the project)",
        [&](const std::string& text) {
          request.cache = text;
          return text.empty() ? is_not(text, "a folder") : Status();
        });
  }

  Error lacks_value(const std::string& flag) const {
    const bool is_colour = flag == "--color" || flag == "--with";
    return usage_error(flag + " needs a value; " +
                       (is_colour ? "quote a colour, as in '#00ff00', or the shell drops it"
                                  : "see " + app_.get_name() + " --help"));
  }

  Error unexpected(const std::string& word) const {
    if (!word.starts_with('-')) {
      return usage_error(
          "unexpected argument \"" + word + '"' +
          (arguments_.verb == Verb::pack
               ? "; name the pack with -o, the project with --project, and languages "
                 "as in --lang de,fr"
               : ""));
    }
    const std::string flag = word.substr(0, word.find('='));
    std::vector<std::string> flags;
    for (const CLI::Option* option : app_.get_options()) flags.push_back(option->get_name());
    std::string hint = did_you_mean(flag, flags);
    for (const auto& [names, advice] : other_names) {
      if (arguments_.verb == Verb::bake && names.find(' ' + flag + ' ') != std::string_view::npos) {
        hint = "; " + std::string(advice);
      }
    }
    return usage_error("unknown option " + word + (hint.empty() ? "; see --help" : hint));
  }

  Status check_inputs() const {
    if (arguments_.verb != Verb::bake) return {};
    const ImportRequest& request = arguments_.import;
    const std::vector<std::string>& inputs = arguments_.names;
    if (inputs.empty()) return usage_error("name a video to bake; see sceneimport --help");
    if (std::error_code ignored; is_word(inputs[0]) && !fs::exists(inputs[0], ignored)) {
      std::vector<std::string> names;
      for (const VerbHelp& verb : verbs) names.emplace_back(verb.name);
      const std::string hint =
          inputs[0] == "help" ? "; see --help" : did_you_mean(inputs[0], names);
      if (!hint.empty())
        return Error{ErrorCode::not_found, inputs[0], "", "no such file or command" + hint};
    }
    if (inputs.size() > 1 && (request.id || !request.preview.empty())) {
      return usage_error(std::string(request.id ? "--id" : "--preview") +
                         " is for one input, and there are " + std::to_string(inputs.size()) +
                         " (for stills, name their folder)");
    }
    std::map<std::string, std::string> owners;
    for (const std::string& input : inputs) {
      const auto [owner, is_new] = owners.emplace(default_id(input), input);
      if (is_new) continue;
      return usage_error(owner->second + " and " + input + " would both be the clip \"" +
                         owner->first + "\"; bake one of them with --id");
    }
    return check_options(request.options);
  }

  CLI::App app_;
  Arguments arguments_;
  std::optional<Error> fault_;
};

}  // namespace

Result<Arguments> parse_arguments(std::vector<std::string> words) {
  const VerbHelp& verb = take_verb(words);
  return Parser(verb).parse(std::move(words));
}

}  // namespace flipbook::core::importer
