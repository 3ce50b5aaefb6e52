// Records are named as in PKWARE's APPNOTE.TXT.
#include "importer/pack/zip_writer.hpp"

#include <algorithm>

namespace flipbook::core::importer {
namespace {

// A field that holds its largest value says that the real one is in a ZIP64 record.
constexpr std::uint64_t full_16 = 0xffff;
constexpr std::uint64_t full_32 = 0xffff'ffff;

constexpr int plain_version = 10;
constexpr int zip64_version = 45;
constexpr int made_on_unix = 3 << 8;  // unzip takes a name from MS-DOS for one in its code page
constexpr int utf8_names = 1 << 11;
constexpr int first_of_january_1980 = 1 << 5 | 1;
constexpr std::uint64_t readable_file = std::uint64_t{0100644} << 16;

class ZipRecord {
 public:
  ZipRecord& u16(std::uint64_t value) { return put(std::min(value, full_16), 2); }
  ZipRecord& u32(std::uint64_t value) { return put(std::min(value, full_32), 4); }
  ZipRecord& u64(std::uint64_t value) { return put(value, 8); }
  ZipRecord& append(const auto& more) {
    bytes.insert(bytes.end(), more.begin(), more.end());
    return *this;
  }

  Bytes bytes;

 private:
  ZipRecord& put(std::uint64_t value, int count) {
    for (int i = 0; i < count; ++i) bytes.push_back(static_cast<std::uint8_t>(value >> (8 * i)));
    return *this;
  }
};

// The extra field with those of an entry's two sizes and offset that are too large for 32 bits.
Bytes zip64_field(std::uint64_t size, std::uint64_t offset) {
  ZipRecord values;
  for (const std::uint64_t value : {size, size, offset}) {
    if (value >= full_32) values.u64(value);
  }
  if (values.bytes.empty()) return {};
  return ZipRecord().u16(1).u16(values.bytes.size()).append(values.bytes).bytes;
}

int version_needed(const NamedContent& entry, std::uint64_t offset) {
  return std::max(entry.content.bytes, offset) >= full_32 ? zip64_version : plain_version;
}

// What both of an entry's headers say.
Bytes shared_fields(const NamedContent& entry, std::uint64_t offset, std::uint32_t crc,
                    const Bytes& extra) {
  ZipRecord fields;
  fields.u16(version_needed(entry, offset)).u16(utf8_names).u16(/*stored*/ 0);
  fields.u16(/*midnight*/ 0).u16(first_of_january_1980);
  fields.u32(crc).u32(entry.content.bytes).u32(entry.content.bytes);
  return fields.u16(entry.path.size()).u16(extra.size()).bytes;
}

Bytes local_header(const NamedContent& entry, std::uint64_t offset, std::uint32_t crc) {
  const Bytes extra = zip64_field(entry.content.bytes, 0);
  ZipRecord header;
  header.u32(0x04034b50).append(shared_fields(entry, offset, crc, extra));
  return header.append(entry.path).append(extra).bytes;
}

Bytes central_header(const NamedContent& entry, std::uint64_t offset, std::uint32_t crc) {
  const Bytes extra = zip64_field(entry.content.bytes, offset);
  ZipRecord header;
  header.u32(0x02014b50).u16(made_on_unix | version_needed(entry, offset));
  header.append(shared_fields(entry, offset, crc, extra));
  header.u16(/*comment's length*/ 0).u16(/*disk*/ 0).u16(/*binary*/ 0).u32(readable_file);
  return header.u32(offset).append(entry.path).append(extra).bytes;
}

Bytes end_records(std::uint64_t count, std::uint64_t directory_at, std::uint64_t directory_bytes) {
  ZipRecord end;
  if (count >= full_16 || std::max(directory_at, directory_bytes) >= full_32) {
    end.u32(0x06064b50).u64(/*bytes that follow*/ 44).u16(made_on_unix | zip64_version);
    end.u16(zip64_version).u32(/*disk*/ 0).u32(/*directory's disk*/ 0);
    end.u64(count).u64(count).u64(directory_bytes).u64(directory_at);
    end.u32(0x07064b50).u32(/*disk*/ 0).u64(directory_at + directory_bytes).u32(/*disks*/ 1);
  }
  end.u32(0x06054b50).u16(/*disk*/ 0).u16(/*directory's disk*/ 0).u16(count).u16(count);
  return end.u32(directory_bytes).u32(directory_at).u16(/*comment's length*/ 0).bytes;
}

}  // namespace

std::uint64_t zip_bytes(std::span<const NamedContent> entries) {
  std::uint64_t offset = 0;
  std::uint64_t directory = 0;
  for (const NamedContent& entry : entries) {
    directory += central_header(entry, offset, 0).size();
    offset += local_header(entry, offset, 0).size() + entry.content.bytes;
  }
  return offset + directory + end_records(entries.size(), offset, directory).size();
}

Status write_zip(std::span<const NamedContent> entries, const Observer& observer,
                 const ByteSink& write) {
  ZipRecord directory;
  std::uint64_t offset = 0;
  for (const NamedContent& entry : entries) {
    Content content = entry.content;
    if (!content.crc) {
      const auto crc = pour(content, observer, [](ByteView) { return Status(); });
      if (!crc) return crc.error();
      content.crc = *crc;
    }
    const Bytes header = local_header(entry, offset, *content.crc);
    if (Status written = write(header); !written) return written;
    if (const auto poured = pour(content, observer, write); !poured) return poured.error();
    directory.append(central_header(entry, offset, *content.crc));
    offset += header.size() + content.bytes;
  }
  return write(directory.append(end_records(entries.size(), offset, directory.bytes.size())).bytes);
}

}  // namespace flipbook::core::importer
