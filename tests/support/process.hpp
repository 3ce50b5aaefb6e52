// Running programs from tests and benchmarks, with no shell in between.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/system.hpp"

namespace flipbook::test {

inline constexpr int interrupted_status = 130;
inline constexpr int killed_status = 137;

struct Outcome {
  int status = 0;  // the exit status, or 128 + the signal
  std::string out;
  std::string err;
  std::uint64_t peak_bytes = 0;  // resident
  double cpu_seconds = 0;        // of all its threads, the system's share included; 0 on Windows
};

struct Command {
  std::vector<std::string> args;  // the first is looked for in PATH
  Path folder;                    // to run in; empty for the current one
  std::vector<std::string> env;   // "NAME=value" sets, "NAME" unsets
};

// A running program. It is killed if it outlives this object.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void interrupt() const;  // as Ctrl-C does
  void kill() const;
  std::string out_so_far() const;
  std::string err_so_far() const;
  Outcome wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// For what a game prints through C, which on Windows ends its lines with "\r\n".
inline std::string without_returns(std::string text) {
  std::erase(text, '\r');
  return text;
}

inline Outcome run(const Command& command) {
  return Process(command).wait();
}

}  // namespace flipbook::test
