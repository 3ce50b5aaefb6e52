// The bytes of a pack's entries, wherever they wait, and the files that they are written to.
#pragma once

#include <optional>
#include <string>

#include "importer/pack/media/media.hpp"
#include "system/files.hpp"

namespace flipbook::core::importer {

// A text, or else the start of a file.
struct Content {
  std::string text;
  fs::path file;
  std::uint64_t bytes = 0;
  std::optional<std::uint32_t> crc;  // what the file must still have

  static Content of_text(std::string text) {
    const std::size_t bytes = text.size();
    return {.text = std::move(text), .bytes = bytes};
  }
};

struct NamedContent {
  std::string path;
  Content content;
};

// Gives it to `write` in pieces of a bounded size, and returns its CRC-32.
Result<std::uint32_t> pour(const Content& content, const Observer& observer, const ByteSink& write);

inline Error changed_meanwhile(const std::string& path) {
  return {ErrorCode::io, path, "", "it changed while it was being packed; pack again"};
}

// A file that is being written. Errors call it `name`.
class NewFile {
 public:
  static Result<NewFile> create(const fs::path& path, std::string name);

  Status write(ByteView bytes);
  Status close();
  Status close_flushed();  // waits until the drive has it

 private:
  NewFile(OpenFile file, fs::path path, std::string name)
      : file_(std::move(file)), path_(std::move(path)), name_(std::move(name)) {}
  Error last_failure() const;

  OpenFile file_;
  fs::path path_;
  std::string name_;
};

}  // namespace flipbook::core::importer
