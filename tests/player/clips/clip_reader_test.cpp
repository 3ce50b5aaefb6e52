#include "player/clips/clip_reader.hpp"

#include <thread>

#include "player/clips/scheduler.hpp"
#include "tests/support/assets.hpp"
#include "tests/support/memory_files.hpp"
#include "tests/support/test.hpp"

namespace flipbook::test {
namespace {

struct Shelf {
  MemoryFiles files;
  core::Diagnostics found;

  Shelf() {
    files.put("clips/a/x.png", numbered_png(7, {4, 2}));
    files.put("clips/a/y.png", numbered_png(8, {4, 2}));
    files.put("clips/a/wide.png", numbered_png(9, {5, 2}));
    files.put("clips/a/clip.json", R"({"fps": 10, "frames": [{"sprite": "x.png"},
      {"sprite": "y.png"}, {"sprite": "./x.png"}, {"sprite": "wide.png"}, {"sprite": "gone.png"}]})");
  }
};

}  // namespace

TEST_CASE_METHOD(Shelf, "a reader gives each picture by its index or says what is wrong with it") {
  const auto clip = core::open_clip(files, "clips/a", found);
  REQUIRE(clip);
  CHECK(clip->picture_of == std::vector<std::uint32_t>{0, 1, 0, 2, 3});
  const core::ClipReader& reader = *clip->reader;
  core::ImageReader scratch;
  core::Image image;
  REQUIRE_OK(reader.read(1, scratch, image));
  CHECK(frame_number(image.row(0)) == 8);
  CHECK(describe(reader.read(2, scratch, image).error()) ==
        "clips/a/wide.png: the frame is 5x2, but its clip is 4x2");
  CHECK(reader.find(2));
  CHECK(reader.find(3).error().code == core::ErrorCode::not_found);
}

TEST_CASE_METHOD(Shelf, "a picture that a clip and an image both name is held once") {
  core::Executor executor(core::Executor::no_threads);
  core::Scheduler scheduler(executor);
  const auto clip = core::open_clip(files, "clips/a", found)->reader;
  const auto image = core::open_image(files, "clips/a/y.png", found)->reader;
  const auto held = scheduler.hold(clip, 1);
  CHECK(scheduler.hold(image, 0) == held);
  CHECK(scheduler.ledger.promised.now() == 4 * 2 * 4);
  scheduler.forget("clips/a");
  CHECK(scheduler.hold(image, 0) != held);
}

TEST_CASE_METHOD(Shelf, "with no threads a large still pauses, and may be dropped meanwhile") {
  files.put("large.png", numbered_png(5, {1024, 600}));
  const auto still = core::open_image(files, "large.png", found)->reader;
  files.before_read = [](const std::string&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(15));  // all the time of one piece
  };
  core::Executor executor(core::Executor::no_threads);
  core::Scheduler scheduler(executor);
  auto held = scheduler.hold(still, 0);
  auto preload = std::make_shared<core::Preload>(core::HeldFrames{held}, true);
  scheduler.add(preload, false);
  executor.work_for({});
  CHECK(scheduler.ledger.resident.now() == 1024 * 600 * 4);
  CHECK_FALSE(preload->finished());

  const bool is_dropped = GENERATE(false, true);
  if (is_dropped) {
    held = nullptr;
    preload = nullptr;
  }
  executor.wait_until_idle(core::Lane::parallel);
  if (is_dropped) {
    CHECK(scheduler.ledger.resident.now() == 0);
  } else {
    REQUIRE(held->frame());
    CHECK(frame_number(held->frame()->image.row(599)) == 5);
  }
}

}  // namespace flipbook::test
