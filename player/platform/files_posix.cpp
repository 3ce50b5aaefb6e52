#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

#include "formats/base/error.hpp"
#include "player/platform/files.hpp"

namespace flipbook::core {

InputFile::InputFile(const fs::path& path, std::error_code& failure)
    : handle_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  failure = handle_ < 0 ? last_system_error() : std::error_code();
}

InputFile::~InputFile() {
  if (handle_ >= 0) close(static_cast<int>(handle_));
}

std::size_t InputFile::read(std::uint64_t offset, std::span<std::uint8_t> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t more = pread(static_cast<int>(handle_), &into[done], into.size() - done,
                               static_cast<off_t>(offset + done));
    if (more < 0 && errno == EINTR) continue;
    if (more <= 0) break;
    done += more;
  }
  return done;
}

std::vector<std::string> names_in(const fs::path& folder, std::error_code& failure) {
  std::vector<std::string> names;
  for (fs::directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    names.push_back(entry->path().filename().string());
  }
  return names;
}

}  // namespace flipbook::core
