// Reading files and folders.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <system_error>
#include <vector>

#include "player/platform/filesystem.hpp"

namespace flipbook::core {

// Other programs may write, rename or delete the file while it is open.
class InputFile {
 public:
  InputFile(const fs::path& path, std::error_code& failure);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  // Returns how many bytes it gave: fewer only at the file's end, or on a failure.
  std::size_t read(std::uint64_t offset, std::span<std::uint8_t> into) const;

 private:
  std::intptr_t handle_ = -1;
};

// In any order, and without "." and "..".
std::vector<std::string> names_in(const fs::path& folder, std::error_code& failure);

}  // namespace flipbook::core
