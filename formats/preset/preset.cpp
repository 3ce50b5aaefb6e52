#include "formats/preset/preset.hpp"

#include <fmt/core.h>

#include "formats/base/embedded.hpp"
#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/base/paths.hpp"

namespace flipbook::core {

std::span<const EmbeddedFile> preset_files();
std::span<const EmbeddedFile> rewind_files();

namespace {

constexpr std::string_view preset_extension = ".frag";
constexpr std::uint64_t max_preset_bytes = mebibyte;

Result<std::shared_ptr<const Preset>> parse_builtin(const EmbeddedFile& file) {
  return parse_preset(std::string(file_stem(file.name)), fmt::format("built-in {}", file.name),
                      as_letters(file.bytes));
}

std::string own_preset_path(std::string_view name) {
  return fmt::format("fx/{}{}", name, preset_extension);
}

Result<std::shared_ptr<const Preset>> load_own(const FileSource& files, std::string_view name,
                                               const Locale& locale) {
  const std::string path = locale.file(own_preset_path(name));
  Bytes bytes;
  if (Status read = read_file(files, path, max_preset_bytes, bytes); !read) return read.error();
  return parse_preset(std::string(name), path, as_letters(bytes));
}

}  // namespace

Result<std::shared_ptr<const Preset>> load_preset(const FileSource& files, std::string_view name,
                                                  const Locale& locale) {
  // The exact name goes first: it wins among names that differ in case, and needs no listing.
  const bool one_component = name.find_first_of("/\\") == std::string_view::npos;
  if (one_component && files.size(locale.file(own_preset_path(name))))
    return load_own(files, name, locale);

  std::vector<std::string> known = locale.stems(files, "fx", preset_extension);
  for (const std::string& own : known) {
    if (equal_ignoring_case(own, name)) return load_own(files, own, locale);
  }
  for (const EmbeddedFile& file : preset_files()) {
    known.emplace_back(file_stem(file.name));
    if (equal_ignoring_case(known.back(), name)) return parse_builtin(file);
  }
  return Error{ErrorCode::not_found, "", "",
               fmt::format("unknown preset \"{}\"{}", name, did_you_mean(name, known))};
}

std::vector<std::string> builtin_preset_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : preset_files()) names.emplace_back(file_stem(file.name));
  return names;
}

std::shared_ptr<const Preset> rewind_preset() {
  return *parse_builtin(rewind_files().front());
}

}  // namespace flipbook::core
