#include <cstdlib>
#include <string>

#include <unistd.h>

#include "formats/base/error.hpp"
#include "system/scratch_file.hpp"

namespace flipbook::core {

ScratchFile::ScratchFile(std::error_code& failure) {
  std::string name = (fs::temp_directory_path(failure) / "flipbook-XXXXXX").string();
  if (failure) return;
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) {
    failure = last_system_error();
    return;
  }
  close(descriptor);
  path_ = name;
}

}  // namespace flipbook::core
