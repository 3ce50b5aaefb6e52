// Running programs from tests and benchmarks, with no shell in between.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

namespace flipbook::test {

struct Outcome {
  int status = 0;  // the exit status, or 128 + the signal
  std::string out;
  std::string err;
  std::uint64_t peak_bytes = 0;  // resident
  double cpu_seconds = 0;        // of all its threads, the system's share included
};

struct Command {
  std::vector<std::string> args;  // the first is looked for in PATH
  std::filesystem::path folder;   // to run in; empty for the current one
  std::vector<std::string> env;   // "NAME=value" sets, "NAME" unsets
};

// A running program. It is killed if it outlives this object.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void signal(int number) const;
  std::string out_so_far() const;
  std::string err_so_far() const;
  Outcome wait();

 private:
  std::FILE* out_;
  std::FILE* err_;
  int pid_;
};

inline Outcome run(const Command& command) {
  return Process(command).wait();
}

}  // namespace flipbook::test
