#include "tests/support/process.hpp"
#include "tests/tools/check/checked.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(Checked, "loop points that cannot be used are named") {
  const Outcome made = run({{"ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=1", "-metadata",
                             "LOOPSTART=50000", "-f", "flac", "-"}});
  put("theme.flac", made.out);
  put_token("MUSIC:theme.flac");
  finds_only("warning: theme.flac: ", "starts at sample 50000, but the sound ends at 44100");
}

}  // namespace flipbook::test
