#include "importer/store/checksums.hpp"

#include "importer/store/system.hpp"
#include "tests/importer/studio.hpp"

namespace flipbook::test {

TEST_CASE("a file's checksum is its CRC-64 however it is read") {
  // The published check value of CRC-64/XZ.
  CHECK(importer::checksum_of_content(importer::bytes_of("123456789")) == "crc64:995dc9bbdf1939fa");

  const Studio studio;
  const std::string several_blocks = std::string(2'500'000, 'a') + "b";
  studio.write("file", several_blocks);
  const auto checksum = importer::checksum_of_file(studio / "file");
  REQUIRE_OK(checksum);
  CHECK(*checksum == importer::checksum_of_content(importer::bytes_of(several_blocks)));
}

}  // namespace flipbook::test
