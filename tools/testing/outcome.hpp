// What a scene test found, with all that a report shows of it.
#pragma once

#include <variant>

#include "tools/testing/loudness.hpp"

namespace flipbook::core {

// PNG files. Each is empty when there is no such picture.
struct PictureEvidence {
  Bytes expected, actual, difference;
};

struct TraceEvidence {
  std::vector<std::string> expected, actual;
};

struct LoudnessEvidence {
  Loudness expected, actual;  // of one length
};

struct TestFailure {
  Error error;
  std::variant<std::monostate, PictureEvidence, TraceEvidence, LoudnessEvidence> evidence;
};

struct TestOutcome {
  std::string name;
  std::vector<TestFailure> failures;
  std::vector<Error> warnings;
  int updated = 0;  // goldens written or removed
  double seconds = 0;
};

}  // namespace flipbook::core
