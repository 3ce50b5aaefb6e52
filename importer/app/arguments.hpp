#pragma once

#include "importer/pack/packer.hpp"
#include "importer/upkeep/recolor.hpp"

namespace flipbook::core::importer {

enum class Verb { bake, list, update, recolor, gc, pack, print };

struct Arguments {
  Verb verb = Verb::bake;
  std::string text;                // for `print`: the help or the version
  std::vector<std::string> names;  // the inputs of `bake`, or the ids of `update`
  fs::path root;
  bool quiet = false;
  bool json = false;
  std::optional<int> threads;
  ImportRequest import;  // all but its input
  RecolorRequest recolor;
  PackRequest pack;
  bool dry_run = false;
  bool restore = false;
};

Result<Arguments> parse_arguments(std::vector<std::string> words);  // without the program's name

}  // namespace flipbook::core::importer
