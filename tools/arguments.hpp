#pragma once

#include "system/filesystem.hpp"
#include "tools/render/render.hpp"

namespace flipbook::core {

struct PlayArguments {
  enum class Command { print, play, render, trace, profile, check, test, strings, edit };

  Command command = Command::play;
  std::string text;  // to print: the help or the version
  bool quiet = false;
  bool json = false;
  std::optional<fs::path> project;

  RunOptions run;  // its target is as typed, and it has no files yet
  RenderOptions render;
  std::optional<TypedTime> step;

  std::optional<TypedTime> from;
  bool loop = false;
  bool fullscreen = false;

  std::vector<std::string> names;  // of targets, tests or languages
  bool flashes = false;
  bool strict = false;
  bool update = false;
  std::optional<fs::path> pack;
  std::string report;
  std::string junit;

  bool assign = false;  // of `strings`
  std::optional<std::vector<std::string>> accept;
  std::optional<std::string> export_file;
  std::optional<std::string> import_file;
  std::optional<std::string> encoding;  // of that file, as iconv names it

  double ui_scale = 0;  // of the editor; 0 for the display's
  std::string ui_map;
};

Result<PlayArguments> parse_play_arguments(std::vector<std::string> words);

}  // namespace flipbook::core
