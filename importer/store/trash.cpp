#include "importer/store/trash.hpp"

#include <fmt/core.h>

#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "importer/store/catalog.hpp"
#include "importer/store/system.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view replaced_mark = ".replaced-";
constexpr const char* swept_locales = ".trash/.locales";

}  // namespace

std::vector<std::string> list_swept(const fs::path& root) {
  std::vector<std::string> ids;
  for (const std::string& home : trash_homes(root)) {
    const std::string_view locale = home == trash_folder ? "" : file_name(home);
    for (const std::string& name : list_folders(root / home))
      ids.push_back(id_in_locale(locale, name));
  }
  std::erase_if(ids, [](std::string_view name) {
    return name.substr(0, name.find_last_not_of("0123456789") + 1).ends_with(replaced_mark);
  });
  return ids;
}

std::string place_in_trash(const std::string& id) {
  const std::string_view locale = locale_in(id);
  return join_path(locale.empty() ? trash_folder : join_path(swept_locales, locale),
                   name_of_clip(id));
}

std::vector<std::string> trash_homes(const fs::path& root) {
  std::vector<std::string> homes = list_folders(root / swept_locales);
  for (std::string& home : homes) home = join_path(swept_locales, home);
  homes.insert(homes.begin(), trash_folder);
  return homes;
}

fs::path place_for_replaced(const fs::path& root, const std::string& id) {
  for (int number = 1;; ++number) {
    fs::path place = root / fmt::format("{}{}{}", place_in_trash(id), replaced_mark, number);
    if (!is_present(place)) return place;
  }
}

Status keep_in_trash(const fs::path& root, const std::string& id, std::span<const Loss> losses,
                     const Observer& observer) {
  const std::string place =
      join_path(parent_path(place_in_trash(id)), place_for_replaced(root, id).filename().string());
  for (const Loss& loss : losses) {
    const std::string inside = loss.file.empty() ? "" : "/" + loss.file;
    const std::string file = folder_of_clip(id) + inside;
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
