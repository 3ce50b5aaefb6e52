// libFuzzer's entry points. It leaves arguments that start with two dashes to us.
#include <algorithm>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "tests/fuzz/targets/targets.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

const flipbook::test::FuzzTarget* chosen = nullptr;

constexpr auto edge_values =
    std::to_array<std::string_view>({"0",        "-1",         "1",
                                     "0.5",      "1e-9",       "1e-320",
                                     "1000",     "16384",      "16385",
                                     "999999",   "2147483647", "-2147483648",
                                     "86400000", "-86400000",  "1e18",
                                     "1e308",    "-1e308",     "true",
                                     "false",    "null",       "[]",
                                     "{}",       "[0,0]",      "[1e308,-1e308]",
                                     "\"\"",     "\"end\"",    "\"end-1e30\"",
                                     "\"..\"",   "\"1/0\""});

// The strings, numbers and words of a JSON text.
std::vector<std::string_view> atoms_of(std::string_view json) {
  constexpr std::string_view marks = "{}[]:, \n";
  std::vector<std::string_view> atoms;
  for (std::size_t at = json.find_first_not_of(marks); at < json.size();) {
    const std::size_t end = json[at] == '"' ? std::min(json.find('"', at + 1), json.size() - 1) + 1
                                            : json.find_first_of(marks, at);
    atoms.push_back(json.substr(at, end - at));
    at = json.find_first_not_of(marks, end);
  }
  return atoms;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  for (const char* argument : std::span(*argv, *argc)) {
    for (const auto& target : flipbook::test::fuzz_targets) {
      if (argument == "--target=" + std::string(target.name)) chosen = &target;
    }
  }
  flipbook::test::expect(chosen != nullptr, "--target=NAME names a folder of tests/fuzz/corpus");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

// Changed bytes rarely leave JSON whole, so most mutations of it swap one value for another.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  const auto atoms =
      text.find_first_of("{[") == 0 ? atoms_of(text) : std::vector<std::string_view>();
  if (atoms.empty() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string_view old = atoms[random() % atoms.size()];
  const std::string value(random() % 3 == 0 ? atoms[random() % atoms.size()]
                                            : edge_values[random() % edge_values.size()]);
  text.replace(old.data() - text.data(), old.size(), value);
  text.resize(std::min(text.size(), max_size));
  std::ranges::copy(text, data);
  return text.size();
}
