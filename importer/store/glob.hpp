// The globs of pack.include: `*` is any characters of a name, `?` is one, and `**` is any folders.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/base/error.hpp"

namespace flipbook::core::importer {

// A glob, with as much of a path as it has met so far.
class Glob {
 public:
  static Result<Glob> parse(std::string_view text);  // an error has only a message

  Glob after(std::string_view path) const;           // one name, or several
  bool matches() const;                              // that path, or a folder above it
  bool may_match() const { return !next_.empty(); }  // that path, or something in it

 private:
  void add_next(std::size_t part);

  std::vector<std::string> parts_;
  std::vector<std::size_t> next_;  // the parts that the next name may meet, in rising order
};

}  // namespace flipbook::core::importer
