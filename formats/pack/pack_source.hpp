// A pack in either form, as the files of a project.
//
// These sources read nothing until they are first asked. While a pack cannot be opened at all, the
// size of any path fails with the reason, which is never not_found. `refresh` opens it again.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/base/file_source.hpp"

namespace flipbook::core {

inline constexpr std::string_view pack_extension = ".fbpack";

// The pack that is the file `path` of `holder`.
std::shared_ptr<const FileSource> open_pack(std::shared_ptr<const FileSource> holder,
                                            std::string path);

// The pack, in either form, that `root` names in `holder`. Where it names none, this is
// `otherwise`, which may be a loose pack itself. A `root` may lead through a ZIP, to a pack or a
// project in that.
std::shared_ptr<const FileSource> open_root(std::shared_ptr<const FileSource> holder,
                                            std::string root,
                                            std::shared_ptr<const FileSource> otherwise);

// Reads the whole of the pack that is the file `path`, and gives one error for each bad entry.
std::vector<Error> find_pack_damage(std::shared_ptr<const FileSource> holder,
                                    const std::string& path);

}  // namespace flipbook::core
