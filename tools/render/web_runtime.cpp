#include "tools/render/web_runtime.hpp"

#include <utility>

#include <fmt/core.h>

#include "formats/base/json.hpp"
#include "formats/base/limits.hpp"
#include "player/platform/disk.hpp"
#include "system/process.hpp"

namespace flipbook::core {
namespace {

constexpr const char* package_file = "package.json";
constexpr std::uint64_t most_runtime_file_bytes = 64 * mebibyte;

// Its name in the package, and on a site, where all start alike so as to spare the site's own.
constexpr std::pair<const char*, const char*> runtime_files[] = {
    {"flipbook.js", "flipbook.js"},
    {"flipbook.wasm", "flipbook.wasm"},
    {"flipbook-sans.ttf", "flipbook-sans.ttf"},
    {"flipbook-sans-bold.ttf", "flipbook-sans-bold.ttf"},
    {"THIRD-PARTY.txt", "flipbook-credits.txt"}};

Error no_runtime(const fs::path& folder, std::string_view why) {
  return {ErrorCode::not_found, folder.string(), "",
          fmt::format("a page needs the web runtime of Flipbook " FLIPBOOK_VERSION ", and {}; in "
                      "Flipbook's source, run scripts/package web to build it, or use a bundle's "
                      "sceneplay, or give --runtime the folder of the npm package flipbook-player",
                      why)};
}

// In a bundle or a prefix, or else in the checkout that built this program.
fs::path usual_runtime_folder() {
  const auto program = program_file();
  if (!program) return {};
  const fs::path bin = program->parent_path();
  const fs::path installed = (bin / FLIPBOOK_DATA_FROM_BIN / "flipbook/web").lexically_normal();
  const fs::path build = bin.parent_path().parent_path();
  std::error_code unknown;
  const bool is_built_here = !fs::exists(installed, unknown) && build.filename() == "build";
  return is_built_here ? build / "package" / "web" : installed;
}

}  // namespace

Result<std::vector<SiteFile>> read_web_runtime(const std::optional<fs::path>& folder) {
  const auto named = environment("FLIPBOOK_WEB_RUNTIME");
  const fs::path home = folder ? *folder : named ? fs::path(*named) : usual_runtime_folder();
  const DiskSource disk(home);
  const auto package = read_json(disk, package_file);
  if (!package || (*package)["name"].text() != "flipbook-player")
    return no_runtime(home, "there is none here");
  if (const std::string version = (*package)["version"].text(); version != FLIPBOOK_VERSION)
    return no_runtime(home, fmt::format("this one is of {}", version));

  std::vector<SiteFile> files;
  for (const auto& [own_name, name] : runtime_files) {
    Bytes& content = files.emplace_back(SiteFile{name}).content;
    if (const Status read = read_file(disk, own_name, most_runtime_file_bytes, content); !read)
      return no_runtime(home, fmt::format("this one is not whole ({})", describe(read.error())));
  }
  return files;
}

}  // namespace flipbook::core
