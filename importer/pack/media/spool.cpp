#include "importer/pack/media/spool.hpp"

#include <algorithm>

namespace flipbook::core::importer {

Spool::Spool() {
  std::error_code failure;
  file_ = temporary_file(failure);
  if (failure) failure_ = failure;
}

void Spool::write(std::uint64_t offset, ByteView bytes) {
  if (failure_ || bytes.empty()) return;
  if (!seek_to(file_.get(), offset) ||
      std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) != 1 || std::fflush(file_.get()) != 0)
    failure_ = last_system_error();
  size_ = std::max(size_, offset + bytes.size());
}

Result<std::uint64_t> Spool::size(const std::string& path) const {
  if (failure_) return system_failure(path, "write its temporary copy", *failure_);
  return size_;
}

Status Spool::read(const std::string& path, std::uint64_t offset,
                   std::span<std::uint8_t> into) const {
  if (seek_to(file_.get(), offset) &&
      std::fread(into.data(), 1, into.size(), file_.get()) == into.size())
    return {};
  return system_failure(path, "read its temporary copy", last_system_error());
}

}  // namespace flipbook::core::importer
