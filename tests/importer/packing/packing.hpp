// A project on disk, `sceneimport pack` run in it, and unzip to say what came out.
#pragma once

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "formats/base/json.hpp"
#include "formats/base/names.hpp"
#include "formats/write/png_write.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

namespace fs = std::filesystem;
using core::Json;
using Names = std::set<std::string>;
using Contents = std::map<std::string, std::string>;  // by path

inline Contents files_under(const fs::path& folder) {
  Contents files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder).generic_string()] = read_text(entry);
  }
  return files;
}

inline Names names_of(const Contents& files) {
  Names names;
  for (const auto& [name, content] : files) names.insert(name);
  return names;
}

// Colours that drift, under a grain that costs less at each lower quality.
inline std::string grainy_png(int seed, core::Size size = {96, 64}) {
  core::Image image(size);
  std::minstd_rand random(seed + 1);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const int grain = static_cast<int>(random() % 17);
      const std::array pixel{x + seed % 8 * 9 + grain, 2 * y + grain, x + y + grain, 255};
      for (int c = 0; c < 4; ++c) image.row(y)[4 * x + c] = static_cast<std::uint8_t>(pixel[c]);
    }
  }
  return std::string(core::as_letters(*core::encode_png(image)));
}

struct Packing {
  TempDir root, out;
  const std::string pack = out / "game.fbpack";

  void write(const std::string& path, std::string_view content) const { root.write(path, content); }

  // `more` is further fields of its clip.json, each with a comma after it.
  void clip(const std::string& id, int seed = 0, const std::string& more = "") const {
    for (int i = 0; i < 3; ++i) write(fmt::format("clips/{}/{}.png", id, i), grainy_png(seed + i));
    write(fmt::format("clips/{}/clip.json", id),
          fmt::format(R"({{{} "frames": ["0.png", "1.png", "2.png"]}})", more));
  }

  // The line is split at spaces, and no shell sees it.
  Command command(const std::string& line) const {
    Command made{{program("sceneimport")}, root.path()};
    for (const std::string_view word : core::split_fields(core::trim(line), ' '))
      made.args.emplace_back(word);
    return made;
  }

  Outcome sceneimport(int status, const std::string& line) const {
    const Outcome outcome = run(command(line));
    CAPTURE(line, outcome.out, outcome.err);
    REQUIRE(outcome.status == status);
    return outcome;
  }

  Outcome packs(const std::string& options = "", int status = 0) const {
    return sceneimport(status, fmt::format("pack -o {} {}", pack, options));
  }
  std::string refusal(int status = 1) const { return packs("", status).err; }
  Json report(const std::string& options = "") const {
    return *core::parse_json(packs("--json " + options).out, "");
  }

  Contents unzipped() const {
    const TempDir folder;
    REQUIRE(run({{"unzip", "-q", pack}, folder.path(), {"LC_ALL=C.UTF-8"}}).status == 0);
    return files_under(folder.path());
  }

  // But for the manifest and the settings, with a clip as its folder.
  Names shipped() const {
    packs();
    Names names;
    for (const auto& [name, content] : unzipped()) {
      if (name.starts_with("flipbook") || name.ends_with("/clip.json")) continue;
      names.insert(name.ends_with(".fbclip") ? fs::path(name).parent_path().string() : name);
    }
    return names;
  }
};

inline Json entry_of(const Json& report, const std::string& path) {
  const auto entries = report["entries"].items();
  const auto found =
      std::ranges::find(entries, path, [](const Json& entry) { return entry["path"].text(); });
  REQUIRE(found != entries.end());
  return *found;
}

inline Json frames_of(const Json& report, const std::string& id) {
  return entry_of(report, fmt::format("clips/{}/frames.fbclip", id));
}

}  // namespace flipbook::test
