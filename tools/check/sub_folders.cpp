#include "tools/check/sub_folders.hpp"

#include <algorithm>

#include "formats/base/json.hpp"
#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "formats/project.hpp"

namespace flipbook::core {
namespace {

// A game's own data may have a list by such a name too, such as one of music.
bool is_list_of_objects(const Json& json) {
  return json.array() &&
         std::ranges::all_of(json.items(), [](const Json& item) { return item.object(); });
}

void search_below(const CheckOptions& options, const std::string& parent, SubFolders& found) {
  const FileSource& files = *options.files;
  for (const std::string& name : list_stems(files, parent, "")) {
    const std::string folder = join_path(parent, name);
    if (files.size(folder) || options.is_link(folder) ||
        files.size(join_path(folder, project_file)))
      continue;
    for (const std::string& stem : list_stems(files, folder, ".json")) {
      const std::string path = join_path(folder, stem).append(".json");
      if (const auto json = read_json(files, path); !json) {
        found.unreadable.push_back(json.error());
      } else if (is_list_of_objects((*json)["tracks"]) || is_list_of_objects((*json)["steps"])) {
        found.scripts.push_back(path);
      }
    }
    search_below(options, folder, found);
  }
}

}  // namespace

std::shared_ptr<const SubFolders> search_sub_folders(const CheckOptions& options,
                                                     const std::string& locale) {
  return options.files->once(locale, [&] {
    SubFolders found;
    for (const char* home : {"scenes", "cutscenes"})
      search_below(options, path_in_locale(locale, home), found);
    return found;
  });
}

}  // namespace flipbook::core
