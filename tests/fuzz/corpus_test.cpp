#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

TEST_CASE("every seed and every kept finding passes its target") {
  for (const FuzzTarget& target : fuzz_targets) {
    for (const auto& file :
         std::filesystem::directory_iterator(source_dir() / "tests/fuzz/corpus" / target.name)) {
      INFO(file.path());
      CHECK_NOTHROW(target.run(read_text(file.path())));
    }
  }
}

// Otherwise the fuzzer would never get past the reader. It also shows that old saved games load.
TEST_CASE("the snapshot seeds still restore") {
  const std::string seed = GENERATE("timeline", "choice", "scene", "dialog", "patched_timeline",
                                    "patched_scene", "story", "answers");
  CHECK(restores_and_plays(
      read_text(source_dir() / "tests/fuzz/corpus/snapshot" / (seed + ".json"))));
}

}  // namespace flipbook::test
