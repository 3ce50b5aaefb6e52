// FX presets: the built-in shaders/*.frag and a project's own fx/*.frag, read without GL.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/base/error.hpp"
#include "formats/base/file_source.hpp"
#include "formats/locale.hpp"

namespace flipbook::core {

// A number uses [0], a point [0] and [1]; a colour is straight RGBA from 0 to 1.
using Uniform = std::array<float, 4>;

struct PresetParam {
  enum class Type { number, point, color };

  std::string name;
  Type type = Type::number;
  Uniform initial{};
  std::string doc;
};

struct Preset {
  std::string name;
  std::string file;        // what compile errors name
  std::string source;      // without comments, but with every line where it was
  std::uint64_t hash = 0;  // of source; renderers key their programs by it
  std::vector<PresetParam> params;
  // Indices into params, from `#pragma blur NAME` and `#pragma spill NAME`.
  std::optional<std::size_t> blur_param;   // the radius of blurred()
  std::optional<std::size_t> spill_param;  // how far the result reaches past a sprite's edge
  bool has_before_blur = false;            // it defines before_blur()
  bool is_local = false;  // `#pragma local`: it reads and paints no further than it spills
};

// Reads the params and pragmas. The GLSL itself is checked by the renderer's compiler.
Result<std::shared_ptr<const Preset>> parse_preset(std::string name, std::string file,
                                                   std::string_view text);

// The project's fx/<name>.frag, else the built-in one; letter case is ignored. An unknown name is
// not_found, with no file and with the nearest valid name in the message.
Result<std::shared_ptr<const Preset>> load_preset(const FileSource& files, std::string_view name,
                                                  const Locale& locale = {});

std::vector<std::string> builtin_preset_names();

// The tape look that REWINDSCENE lays over a scene. Scenes cannot name it.
std::shared_ptr<const Preset> rewind_preset();

}  // namespace flipbook::core
