// Files that are a row of named chunks: WAV in its four forms, AIFF with its Amiga parent, and CAF.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "player/audio/file_cursor.hpp"

namespace flipbook::core {

// Whether a file that begins so is one.
bool is_chunked(std::string_view head);

struct Chunk {
  std::int64_t body = 0;  // its offset
  std::int64_t size = 0;  // no more than the file holds

  std::int64_t end() const { return body + size; }
};

class Chunks {
 public:
  explicit Chunks(FileCursor& file);

  const std::string& form() const { return form_; }  // the file's first four letters
  bool is_riff() const { return form_ == "RIFF" || form_ == "RIFX" || form_ == "RF64"; }
  bool is_big_endian() const { return form_ == "RIFX" || form_ == "FORM" || form_ == "caff"; }

  // The first of that name. A recorder writes the size of the samples last, so one that crashed or
  // wrote to a pipe leaves a wrong one. Those are given as if it had finished.
  std::optional<Chunk> find(std::string_view name) const;

  // What lies `at` bytes into a chunk. Past its end there is no text, and numbers are 0.
  std::string text(Chunk chunk, std::int64_t at, std::int64_t bytes) const;
  std::int64_t number(Chunk chunk, std::int64_t at, int bytes) const;

 private:
  std::int64_t number_at(std::int64_t offset, int bytes) const;
  Chunk chunk_at(std::int64_t offset) const;
  bool chunk_starts_at(std::int64_t offset) const;
  bool samples_go_on_after(Chunk data) const;

  FileCursor& file_;
  std::string form_;
};

}  // namespace flipbook::core
