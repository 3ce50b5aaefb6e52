#include "player/platform/executor.hpp"

#include <atomic>
#include <latch>

#include "tests/support/test.hpp"

using namespace flipbook::core;
using namespace std::chrono_literals;

TEST_CASE("the serial lane finishes each job before the next with any number of threads") {
  Executor executor(GENERATE(-1, 1, 4));
  std::string done;
  executor.repeat(Lane::serial, [&] {
    done += 'a';
    return done.size() < 3;
  });
  executor.post(Lane::serial, [&] {
    executor.post(Lane::serial, [&] { done += 'd'; });
    done += 'b';
  });
  executor.wait_until_idle(Lane::serial);
  CHECK(done == "aaabd");
}

TEST_CASE("without threads nothing runs until it is asked to and the lanes take turns") {
  Executor executor(Executor::no_threads);
  std::string done;
  for (const auto& [lane, letter] : {std::pair(Lane::serial, 's'), {Lane::parallel, 'p'}}) {
    executor.repeat(lane, [&done, mark = letter] {
      done += mark;
      return true;
    });
  }
  CHECK(done.empty());
  for (int call = 0; call < 4; ++call) executor.work_for(0ms);  // one piece each
  CHECK(done == "spsp");
  executor.wait_until([&] { return done.size() == 7; });
  CHECK(done == "spspsps");
}

TEST_CASE("a piece that took longer than the time that is left is not begun again") {
  Executor executor(Executor::no_threads);
  int pieces = 0;
  executor.repeat(Lane::parallel, [&] {
    std::this_thread::sleep_for(3ms);
    return ++pieces > 0;
  });
  executor.work_for(4ms);
  CHECK(pieces == 1);
}

TEST_CASE("the parallel lane runs as many jobs at once as it has threads while others go on") {
  Executor executor(3);
  std::latch all_running(5);
  for (const Lane lane :
       {Lane::parallel, Lane::parallel, Lane::parallel, Lane::serial, Lane::sound})
    executor.post(lane, [&] { all_running.arrive_and_wait(); });
  for (const Lane lane : {Lane::parallel, Lane::serial, Lane::sound})
    executor.wait_until_idle(lane);
  CHECK(all_running.try_wait());
}

TEST_CASE("closing ends a job that would repeat for ever and drops those that wait") {
  std::atomic<int> pieces = 0, others = 0;
  Executor executor(2);
  executor.repeat(Lane::serial, [&] { return ++pieces > 0; });
  executor.post(Lane::serial, [&] { ++others; });
  executor.wait_until([&] { return pieces > 0; });
  executor.close();
  executor.post(Lane::serial, [&] { ++others; });
  executor.wait_until_idle(Lane::serial);
  CHECK(others == 0);
}

TEST_CASE("a submitted job gives its result or its exception") {
  Executor executor(GENERATE(-1, 1));
  CHECK(executor.submit([] { return 6 * 7; }).get() == 42);
  CHECK_THROWS_AS(executor.submit([]() -> int { throw std::bad_alloc(); }).get(), std::bad_alloc);
}

TEST_CASE("without threads a piece that throws is tried again and its lane goes on") {
  Executor executor(Executor::no_threads);
  std::string done;
  executor.post(Lane::serial, [&] {
    done += 'a';
    if (done == "a") throw std::bad_alloc();
  });
  executor.post(Lane::serial, [&] { done += 'b'; });
  CHECK_THROWS_AS(executor.work_for(0ms), std::bad_alloc);
  for (int call = 0; call < 2; ++call) executor.work_for(0ms);
  CHECK(done == "aab");
}

TEST_CASE("the last piece of a load counts as work, so that an update follows it") {
  Executor executor(Executor::no_threads);
  executor.post(Lane::serial, [] {});
  CHECK(executor.work_for(0ms));
  CHECK_FALSE(executor.work_for(0ms));
}
