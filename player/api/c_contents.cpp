// flipbook.h: what a project holds.
#include "formats/base/language.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/project.hpp"
#include "player/api/c_boundary.hpp"

namespace flipbook::core {
namespace {

constexpr std::uint64_t largest_file_to_read = 256 << 20;

Result<std::vector<std::string>> languages_of(const FileSource& files, const Timeline* shown) {
  Diagnostics found;
  const auto project = read_project(files, found);
  if (!project) return found.errors[0];
  std::vector<std::string> all{project->language};
  const auto add = [&](const std::string& language) {
    const auto is_it = [&](const std::string& known) { return is_same_language(known, language); };
    if (std::ranges::none_of(all, is_it)) all.push_back(language);
  };
  std::ranges::for_each(list_stems(files, "strings", ".json"), add);
  std::ranges::for_each(list_locales(files), add);
  if (!shown) return all;
  for (const Sequence& clip : shown->sequences) {
    for (const auto& entry : clip.captions) add(entry.first);
  }
  return all;
}

Result<std::vector<std::string>> names_of(const Engine& engine, flipbook_listing listing) {
  const FileSource& files = engine.files();
  if (const Status open = engine.open_root(); !open) return open.error();
  if (listing == FLIPBOOK_LIST_SCENES) return engine.locale().stems(files, "scenes", ".json");
  if (listing == FLIPBOOK_LIST_CUTSCENES) return engine.locale().stems(files, "cutscenes", ".json");
  if (listing != FLIPBOOK_LIST_LANGUAGES) return usage_error("there is no such listing");
  return languages_of(files, engine.director().shown_timeline());
}

}  // namespace
}  // namespace flipbook::core

using namespace flipbook::core;

flipbook_status flipbook_list(flipbook_player* player, flipbook_listing listing,
                              const char* const** names, size_t* count) {
  if (count) *count = 0;
  return guard_anywhere(player, [&](Engine& engine) -> Status {
    if (!names || !count) return usage_error("listing needs places for the result");
    auto found = names_of(engine, listing);
    if (!found) return found.error();
    auto& [kept, view] = player->listing;
    kept = std::move(*found);
    view.resize(kept.size());
    std::ranges::transform(kept, view.begin(), [](const auto& name) { return name.c_str(); });
    *names = view.data();
    *count = view.size();
    return {};
  });
}

flipbook_status flipbook_read_file(flipbook_player* player, const char* path, const uint8_t** bytes,
                                   size_t* count) {
  if (count) *count = 0;
  return guard_anywhere(player, [&](Engine& engine) -> Status {
    if (!path || !bytes || !count)
      return usage_error("reading needs a path, and places for the result");
    const auto clean = project_path("", path);
    if (!clean) return usage_error(clean.error().message);
    const std::string file = engine.locale().file(*clean);
    if (!engine.knows_locale()) return not_arrived(file);
    Bytes content;
    if (Status read = read_file(engine.files(), file, largest_file_to_read, content); !read)
      return read;
    player->file = std::move(content);
    *bytes = player->file.data();
    *count = player->file.size();
    return {};
  });
}
