// A pack's directory, and the reading of its entries.
#include <algorithm>
#include <map>
#include <memory>

#include "formats/base/paths.hpp"
#include "formats/pack/pack_source.hpp"
#include "formats/pack/zip_source.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/memory_files.hpp"

namespace flipbook::test {

void fuzz_zip(std::string_view input) {
  using namespace core;
  const auto holder = std::make_shared<MemoryFiles>();
  holder->put("zip", input);
  static_cast<void>(open_pack(holder, "zip")->size("flipbook.json"));
  const auto inside = open_root(holder, "zip/scenes", holder);
  for (const std::string& name : inside->list("")) {
    Bytes bytes(std::min<std::uint64_t>(inside->size(name) ? *inside->size(name) / 2 : 0, 1 << 20));
    static_cast<void>(inside->read(name, bytes.size(), bytes));
  }
  auto directory = read_zip_directory(*holder, "zip");
  expect(directory || directory.error().code != ErrorCode::io, "nothing past the end is asked for");
  if (!directory) return;

  const ZipSource zip(holder, "zip", std::move(*directory));
  std::multimap<std::uint64_t, std::uint64_t> sizes;  // by offset
  for (const auto& [path, entry] : zip.entries) {
    expect(!path.starts_with('/') && ('/' + path + '/').find("/../") == std::string::npos,
           "a path stays inside the pack");
    expect(std::ranges::count(zip.list(std::string(parent_path(path))), file_name(path)) > 0,
           "an entry is in its folder's list");
    if (entry.fault) continue;
    expect(entry.size <= input.size() && entry.offset <= input.size() - entry.size,
           "an entry lies within the file");
    sizes.emplace(entry.offset, entry.size);
    Bytes whole(entry.size), part(entry.size / 2);
    const bool is_intact = bool(zip.read(path, 0, whole));
    expect(is_intact == bool(zip.verify(path)), "reading and verifying agree");
    if (!is_intact) continue;
    expect(zip.read(path, entry.size / 3, part) &&
               as_letters(part) == input.substr(entry.offset + entry.size / 3, part.size()),
           "a part is that part of the file");
  }
  for (std::uint64_t end = 0; const auto& [offset, size] : sizes) {
    expect(offset >= end, "entries do not overlap");
    end = offset + size;
  }
}

}  // namespace flipbook::test
