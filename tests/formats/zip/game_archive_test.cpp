// Reading at any offset of what zip has deflated.
#include "formats/pack/game_archive.hpp"

#include <atomic>
#include <future>
#include <random>

#include "tests/support/memory_files.hpp"
#include "tests/support/zips.hpp"

namespace flipbook::test {
namespace {

struct Deflated {
  Deflated() {
    std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed): the same each time
    for (char& letter : content) letter = static_cast<char>('0' + random() % 64);
    const TempDir game;
    game.write("data/big", content);
    zip = zip_made_by({"zip", "-1", "-r"}, game.path());
    REQUIRE(zip.size() < content.size());
    holder->before_read = [this](const std::string&) { ++reads; };
  }

  std::shared_ptr<const core::FileSource> open() const {
    holder->put("game.love", zip);
    const auto archive = core::open_game_archive(holder, "game.love", "game.love/data");
    REQUIRE(archive);
    return *archive;
  }

  bool reads_right(const core::FileSource& archive, std::size_t offset, std::size_t count) const {
    core::Bytes bytes(count);
    return archive.read("game.love/data/big", offset, bytes) &&
           core::as_letters(bytes) == content.substr(offset, count);
  }

  std::string content = std::string(4 << 20, ' ');
  std::string zip;
  std::shared_ptr<MemoryFiles> holder = std::make_shared<MemoryFiles>();
  std::atomic<int> reads = 0;
};

}  // namespace

TEST_CASE_METHOD(Deflated, "a deflated entry is read at any offset by several threads") {
  const auto archive = open();
  const auto read_about = [&](unsigned seed) {
    std::minstd_rand random(seed);
    bool right = true;
    for (int i = 0; i < 40; ++i) {
      const std::size_t count = random() % 300'000;
      right = right && reads_right(*archive, random() % (content.size() - count), count);
    }
    return right;
  };
  auto other = std::async(std::launch::async, read_about, 2);
  CHECK(read_about(3));
  CHECK(other.get());
  CHECK(reads_right(*archive, 0, content.size()));
  CHECK_FALSE(reads_right(*archive, content.size() - 1, 2));
}

TEST_CASE_METHOD(Deflated, "going back in a deflated entry does not start it again") {
  const auto archive = open();
  REQUIRE(reads_right(*archive, content.size() - 10, 10));
  const int for_all_of_it = reads.exchange(0);
  REQUIRE(reads_right(*archive, content.size() - 1000, 10));
  CHECK(reads < for_all_of_it / 8);
}

TEST_CASE_METHOD(Deflated, "a damaged deflated entry is an error") {
  zip[zip.size() / 2] ^= 1;
  core::Bytes bytes(content.size());
  const core::Status read = open()->read("game.love/data/big", 0, bytes);
  REQUIRE_FALSE(read);
  CHECK(read.error().message.starts_with("this entry of game.love is damaged"));
}

}  // namespace flipbook::test
