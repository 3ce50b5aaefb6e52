// Scenes and cutscenes that have no id, and are played by their paths: cutscenes/town/inn.json.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

using LinkTest = std::function<bool(const std::string& path)>;

struct SubFolders {
  std::vector<std::string> scripts;  // JSON files with `tracks` or `steps`
  std::vector<Error> unreadable;     // JSON files of which it cannot be told
};

// Below `home`, such as "scenes" or "locales/de/cutscenes". Hidden folders and other projects are
// left out, and so are links, which may lead in a circle. Frozen files keep the answer.
std::shared_ptr<const SubFolders> search_sub_folders(const FileSource& files,
                                                     const std::string& home,
                                                     const LinkTest& is_link);

}  // namespace flipbook::core
