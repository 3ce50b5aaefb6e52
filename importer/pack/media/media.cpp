#include "importer/pack/media/media.hpp"

namespace flipbook::core::importer {

Result<Bytes> pack_image(const FileSource& files, const std::string& path) {
  Bytes file;
  if (Status read = read_file(files, path, UINT64_MAX, file); !read) return read.error();
  return file;
}

Status pack_sound(const FileSource& files, const std::string& path, Quality, const Observer&,
                  const ByteSink& write) {
  const Result<Bytes> file = pack_image(files, path);
  return file ? write(*file) : file.error();
}

}  // namespace flipbook::core::importer
