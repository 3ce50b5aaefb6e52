// flipbook.json. Fields are documented in docs/formats.md and, line by line, in project.cpp.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/color.hpp"
#include "formats/base/geometry.hpp"
#include "formats/base/json.hpp"

namespace flipbook::core {

template <class T>
using Named = std::vector<std::pair<std::string, T>>;  // a JSON object, in the file's order

enum class ArgumentType { text, number, flag, scene, cutscene, audio };

struct VerbArgument {
  std::string name;
  std::vector<std::string> values;  // when not empty, the only ones allowed
  ArgumentType type = ArgumentType::text;
  Origin origin;

  bool operator==(const VerbArgument&) const = default;
};

// One of the game's own verbs.
struct VerbDeclaration {
  std::vector<VerbArgument> args;
  bool cosmetic = false;  // a skip drops it
  bool in_scenes = true;
  Origin origin;

  bool operator==(const VerbDeclaration&) const = default;
};

enum class Quality { low, medium, high, exact };  // of a pack's pictures and sound
inline constexpr std::array quality_names{"low", "medium", "high", "exact"};

struct ClipPacking {
  Quality quality = Quality::high;
  Origin origin;

  bool operator==(const ClipPacking&) const = default;
};

struct Packing {
  std::vector<std::string> include;  // globs
  Named<ClipPacking> clips;          // by id
  Origin origin;

  bool operator==(const Packing&) const = default;
};

// One of the cast.
struct Character {
  std::string name;  // empty where its key in the cast serves
  std::string lid;
  std::optional<Color> color;    // of its name
  Named<std::string> portraits;  // by mood
  Origin origin;

  bool operator==(const Character&) const = default;
};

inline constexpr const char* project_file = "flipbook.json";

struct Project {
  int width = 1920;
  int height = 1080;
  std::string language = "en";
  std::vector<std::string> fonts;
  bool pixel_art = false;
  Named<VerbDeclaration> tokens;
  std::vector<std::string> keep;
  Packing pack;
  Named<Character> cast;
  Origin origin;

  const Character* character(std::string_view speaker) const;  // null unless it is in the cast

  bool operator==(const Project&) const = default;
};

// The defaults when there is no flipbook.json; nothing when it has errors.
std::optional<Project> read_project(const FileSource& files, Diagnostics& diagnostics);

}  // namespace flipbook::core
