#include "formats/base/file_source.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"
#include "formats/base/sort.hpp"

namespace flipbook::core {

Status read_file(const FileSource& files, const std::string& path, std::uint64_t max_bytes,
                 Bytes& into) {
  const auto size = files.size(path);
  if (!size) return size.error();
  if (*size > max_bytes) {
    return Error{ErrorCode::limit, path, "",
                 fmt::format("the file is larger than the limit of {} MiB", max_bytes / mebibyte)};
  }
  into.resize(*size);
  return files.read(path, 0, into);
}

std::vector<std::string> list_stems(const FileSource& files, const std::string& folder,
                                    std::string_view extension) {
  std::vector<std::string> stems;
  for (const std::string& name : files.list(folder)) {
    if (name.starts_with('.') || !name.ends_with(extension)) continue;
    stems.push_back(name.substr(0, name.size() - extension.size()));
  }
  heap_sort(stems, natural_less);
  return stems;
}

std::string suggest_file(const FileSource& files, std::string_view path) {
  const std::string folder(parent_path(path));
  const auto names = files.once(folder, [&] { return NameIndex(files.list(folder)); });
  return names->did_you_mean(file_name(path));
}

}  // namespace flipbook::core
