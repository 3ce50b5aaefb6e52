// Packs made by programs that share no code with ours.
#pragma once

#include <string>
#include <vector>

#include "tests/support/process.hpp"
#include "tests/support/test.hpp"
#include "tests/support/workspace.hpp"

namespace flipbook::test {

inline constexpr const char* plain_manifest = R"({"version": 1, "quality": "exact"})";

// What `command`, run in `folder`, writes to the file that is given as its last argument.
inline std::string zip_made_by(std::vector<std::string> command, const Path& folder = {}) {
  const TempDir out;
  command.push_back(out / "made.zip");
  if (command[0] == "zip") command.emplace_back(".");
  const Outcome outcome = run({command, folder});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return read_text(out / "made.zip");
}

inline std::string zip_of(const Path& folder) {
  return zip_made_by({"zip", "-0", "-r"}, folder);
}

// With one bit changed, in the middle of the last `part` that it has.
inline std::string flipped_in(std::string zip, const std::string& part) {
  const std::size_t at = zip.rfind(part);
  REQUIRE(at != std::string::npos);
  zip[at + part.size() / 2] ^= 1;
  return zip;
}

}  // namespace flipbook::test
