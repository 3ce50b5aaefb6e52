// The interface that every read of a project goes through, so that a game can serve a pack.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/base/error.hpp"

namespace flipbook::core {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline std::string_view as_letters(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct FilePart {
  std::uint64_t offset = 0;
  std::uint64_t count = INT64_MAX;  // may reach past the end
  bool keep = true;                 // it is read later on without being asked for again
};

// Paths are as in paths.hpp, and errors name them. Any thread may call any method at any time.
class FileSource {
 public:
  virtual ~FileSource() = default;

  // Fails with not_found when there is no such file (a folder is not a file).
  virtual Result<std::uint64_t> size(const std::string& path) const = 0;
  // Fills the whole of `into` from `offset`, or fails.
  virtual Status read(const std::string& path, std::uint64_t offset,
                      std::span<std::uint8_t> into) const = 0;
  // The names of the files and folders in `folder`, in any order; none when it does not exist.
  virtual std::vector<std::string> list(const std::string& folder) const = 0;
  // Drops what it remembers of the files, which may have changed. True when all may differ now.
  virtual bool refresh() const { return false; }

  // Remote files come in parts, as they are asked for, and a read of what has not come fails.
  virtual bool is_remote() const { return false; }
  // Asks for it. True once a read would give its bytes, or fail for good.
  virtual bool has_arrived(const std::string& /*path*/, FilePart /*part*/) const { return true; }

  // What `make` works out from these files. A source whose files never change remembers it for the
  // next call from the same place, so `key` must tell apart all else that it depends on.
  template <class Make>
  auto once(const std::string& key, const Make& make) const {
    using Made = const decltype(make());
    static char place;  // only its address counts
    return std::static_pointer_cast<Made>(
        recall({&place, key}, [&] { return std::make_shared<Made>(make()); }));
  }

 protected:
  using Question = std::pair<const void*, std::string>;
  using Answer = std::shared_ptr<const void>;
  virtual Answer recall(const Question& /*question*/, const std::function<Answer()>& make) const {
    return make();
  }
};

inline Error not_arrived(const std::string& path) {
  return {ErrorCode::pending, path, "", "it has yet to arrive"};
}

// Reads a whole file, reusing the capacity of `into`. One over `max_bytes` is refused unread.
Status read_file(const FileSource& files, const std::string& path, std::uint64_t max_bytes,
                 Bytes& into);

// The stems of the files in `folder` that end in `extension` (".json"), in natural order.
std::vector<std::string> list_stems(const FileSource& files, const std::string& folder,
                                    std::string_view extension);

// did_you_mean for a file that is missing, among those in its folder.
std::string suggest_file(const FileSource& files, std::string_view path);

}  // namespace flipbook::core
