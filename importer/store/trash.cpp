#include "importer/store/trash.hpp"

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/system.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view replaced_mark = ".replaced-";

}  // namespace

std::vector<std::string> list_swept(const fs::path& root) {
  std::vector<std::string> ids = list_folders(root / trash_folder);
  std::erase_if(ids, [](std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1).ends_with(replaced_mark);
  });
  return ids;
}

fs::path place_for_replaced(const fs::path& root, const std::string& id) {
  for (int number = 1;; ++number) {
    fs::path place = root / trash_folder / fmt::format("{}{}{}", id, replaced_mark, number);
    if (!is_present(place)) return place;
  }
}

Status keep_in_trash(const fs::path& root, const std::string& id, std::span<const Loss> losses,
                     const Observer& observer) {
  const std::string place =
      join_path(trash_folder, place_for_replaced(root, id).filename().string());
  for (const Loss& loss : losses) {
    const std::string inside = loss.file.empty() ? "" : "/" + loss.file;
    const std::string file = clip_folder(id) + inside;
    std::error_code failure;
    const fs::path content = fs::canonical(root / file, failure);
    if (!failure) failure = duplicate(content, root / (place + inside));
    if (failure) return system_error(file, "keep it in .trash", failure);
    observer.warn({.file = file,
                   .message = fmt::format("{}, so it is kept as {}{}", loss.why, place, inside)});
  }
  return {};
}

}  // namespace flipbook::core::importer
