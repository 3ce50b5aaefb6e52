#include "tools/translation/sub_folders.hpp"

#include <algorithm>

#include "formats/base/json.hpp"
#include "formats/base/paths.hpp"
#include "formats/project.hpp"

namespace flipbook::core {
namespace {

// A game's own data may have a list by such a name too, such as one of music.
bool is_list_of_objects(const Json& json) {
  return json.array() &&
         std::ranges::all_of(json.items(), [](const Json& item) { return item.object(); });
}

void search_below(const FileSource& files, const std::string& parent, const LinkTest& is_link,
                  SubFolders& found) {
  for (const std::string& name : list_stems(files, parent, "")) {
    const std::string folder = join_path(parent, name);
    if (files.size(folder) || (is_link && is_link(folder)) ||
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
    search_below(files, folder, is_link, found);
  }
}

}  // namespace

std::shared_ptr<const SubFolders> search_sub_folders(const FileSource& files,
                                                     const std::string& home,
                                                     const LinkTest& is_link) {
  return files.once(home, [&] {
    SubFolders found;
    search_below(files, home, is_link, found);
    return found;
  });
}

}  // namespace flipbook::core
