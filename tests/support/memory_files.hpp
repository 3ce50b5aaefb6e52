#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "formats/base/file_source.hpp"

namespace flipbook::test {

// A project held in memory, which may change while other threads read it.
class MemoryFiles final : public core::FileSource {
 public:
  void put(const std::string& path, std::string_view text);
  void put(const std::string& path, core::Bytes bytes);
  void remove(const std::string& path);

  core::Result<std::uint64_t> size(const std::string& path) const override;
  core::Status read(const std::string& path, std::uint64_t offset,
                    std::span<std::uint8_t> into) const override;
  std::vector<std::string> list(const std::string& folder) const override;

  // Runs on the reading thread before each read, to count it or hold it up. Set it first.
  std::function<void(const std::string& path)> before_read;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, core::Bytes> files_;
};

}  // namespace flipbook::test
