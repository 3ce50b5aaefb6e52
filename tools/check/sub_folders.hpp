// Scenes and cutscenes that have no id, and are played by their paths: cutscenes/town/inn.json.
#pragma once

#include "tools/check/check.hpp"

namespace flipbook::core {

struct SubFolders {
  std::vector<std::string> scripts;  // JSON files with `tracks` or `steps`
  std::vector<Error> unreadable;     // JSON files of which it cannot be told
};

// Of scenes/ and cutscenes/ in that folder of locales/, or for "" in the project itself. Hidden
// folders, links and other projects are left out. Frozen files keep the answer.
std::shared_ptr<const SubFolders> search_sub_folders(const CheckOptions& options,
                                                     const std::string& locale);

}  // namespace flipbook::core
