// A pack's entries, as the files of a project.
#pragma once

#include <memory>
#include <string>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

// The pack that is the file `path` of `holder`. It reads nothing until it is first asked. When the
// pack cannot be read at all, the size of any path fails with the reason.
std::shared_ptr<const FileSource> open_pack(std::shared_ptr<const FileSource> holder,
                                            std::string path);

}  // namespace flipbook::core
