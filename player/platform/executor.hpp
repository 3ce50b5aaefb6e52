// Where all background work runs. Nothing else starts a thread, except a sound device.
#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "player/platform/threads.hpp"

namespace flipbook::core {

// Each lane has threads of its own, so a slow file in one never holds up another.
enum class Lane {
  sound,     // one thread
  serial,    // one thread, so its jobs run in the order that they came
  parallel,  // as many as were asked for
};

// A lane's threads start with its jobs. One that has none, by choice or because the system gave
// none, is served by whoever calls `work_for` or waits. A piece that throws there stays queued,
// and the caller gets the exception. Any thread may post.
class Executor {
 public:
  static constexpr int no_threads = -1;

  explicit Executor(int threads);  // 0 for one a core
  ~Executor() { close(); }
  // Waits for the pieces of work that have begun, and drops all others from now on.
  void close();

  bool has_threads() const { return has_threads_; }
  std::size_t width() const { return queue_of(Lane::parallel).width; }

  void post(Lane lane, std::function<void()> job);
  // A job in short pieces. While `piece` returns true, it runs again before anything later.
  void repeat(Lane lane, std::function<bool()> piece);
  // A serial job with a result. Without a thread, it runs when that is asked for.
  template <class Job>
  auto submit(Job job) {
    if (const std::scoped_lock lock(mutex_); !start_threads(Lane::serial, 1))
      return std::async(std::launch::deferred, std::move(job));
    const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
    auto result = task->get_future();
    post(Lane::serial, [task] { (*task)(); });
    return result;
  }

  // Does one piece of the work that has no thread, and then as many more as should fit in `time`.
  // True when one of them had more to do, or was of the serial lane, whose last piece ends a load.
  bool work_for(std::chrono::nanoseconds time);
  bool has_work() const;  // for `work_for`
  // Asks again after each piece. With no threads, it gives up when no work is left.
  void wait_until(const std::function<bool()>& done);
  void wait_until_idle(Lane lane);  // and helps, which is quicker than waking a thread
  // Runs `job` on this thread and up to `times` - 1 others at once. It must not throw.
  static void run_together(std::size_t times, const std::function<void()>& job);

 private:
  using Clock = std::chrono::steady_clock;

  struct Queue {
    std::size_t width = 1;
    std::vector<std::function<bool()>> jobs;  // the next one first
    std::size_t running = 0;
    std::vector<std::thread> threads;
    std::condition_variable has_work;
    std::uint64_t last_turn = 0;
    Clock::duration piece_time{};  // the longest of late

    bool is_ready() const { return !jobs.empty() && running < width; }
  };

  Queue& queue_of(Lane lane) { return queues_[static_cast<std::size_t>(lane)]; }
  const Queue& queue_of(Lane lane) const { return queues_[static_cast<std::size_t>(lane)]; }
  Queue* longest_unserved(Clock::duration fitting = Clock::duration::max());
  bool start_threads(Lane lane, std::size_t wanted);                 // false when it still has none
  bool run_piece(Queue& queue, std::unique_lock<std::mutex>& lock);  // true when it goes on
  void serve(Lane lane);

  const bool has_threads_;
  mutable std::mutex mutex_;
  std::condition_variable piece_done_;
  std::array<Queue, 3> queues_;
  std::uint64_t pieces_ = 0;
  bool closed_ = false;
};

}  // namespace flipbook::core
