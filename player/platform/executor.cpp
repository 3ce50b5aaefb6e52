#include "player/platform/executor.hpp"

#include <algorithm>
#include <exception>
#include <utility>

namespace flipbook::core {

Executor::Executor(int threads) : has_threads_(threads != no_threads && can_start_threads()) {
  if (has_threads_) queue_of(Lane::parallel).width = threads > 0 ? threads : core_count();
}

void Executor::close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  for (Queue& queue : queues_) {
    queue.has_work.notify_all();
    for (std::thread& thread : std::exchange(queue.threads, {})) thread.join();
    queue.jobs.clear();
  }
}

void Executor::post(Lane lane, std::function<void()> job) {
  repeat(lane, [job = std::move(job)] {
    job();
    return false;
  });
}

void Executor::repeat(Lane lane, std::function<bool()> piece) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return;
  Queue& queue = queue_of(lane);
  queue.jobs.push_back(std::move(piece));
  queue.has_work.notify_one();
  start_threads(lane, std::min(queue.jobs.size() + queue.running, queue.width));
}

bool Executor::start_threads(Lane lane, std::size_t wanted) {
  std::vector<std::thread>& threads = queue_of(lane).threads;
  try {
    while (has_threads_ && !closed_ && threads.size() < wanted)
      threads.emplace_back(&Executor::serve, this, lane);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer will do, even none
  }
  return !threads.empty();
}

bool Executor::run_piece(Queue& queue, std::unique_lock<std::mutex>& lock) {
  std::function<bool()> piece = std::move(queue.jobs.front());
  queue.jobs.erase(queue.jobs.begin());
  ++queue.running;
  lock.unlock();
  const Clock::time_point began = Clock::now();
  std::exception_ptr failure;
  try {
    if (!piece()) piece = nullptr;  // what it captured is freed outside the lock
  } catch (...) {
    failure = std::current_exception();
  }
  const Clock::duration taken = Clock::now() - began;
  lock.lock();
  const bool goes_on = piece != nullptr;
  if (goes_on) queue.jobs.insert(queue.jobs.begin(), std::move(piece));
  --queue.running;
  queue.piece_time = std::max(taken, queue.piece_time * 3 / 4);
  queue.last_turn = ++pieces_;
  piece_done_.notify_all();
  if (failure) std::rethrow_exception(failure);
  return goes_on;
}

void Executor::serve(Lane lane) {
  if (lane != Lane::sound) run_in_background();
  Queue& queue = queue_of(lane);
  std::unique_lock lock(mutex_);
  while (true) {
    queue.has_work.wait(lock, [&] { return closed_ || !queue.jobs.empty(); });
    if (closed_) return;
    // The job that started this thread may have come from a piece that is still running.
    piece_done_.wait(lock, [&] { return queue.running < queue.width; });
    if (queue.is_ready()) run_piece(queue, lock);
  }
}

Executor::Queue* Executor::longest_unserved(Clock::duration fitting) {
  Queue* found = nullptr;
  for (Queue& queue : queues_) {
    if (!queue.threads.empty() || !queue.is_ready() || queue.piece_time > fitting) continue;
    if (!found || queue.last_turn < found->last_turn) found = &queue;
  }
  return found;
}

bool Executor::work_for(std::chrono::nanoseconds time) {
  std::unique_lock lock(mutex_);
  Queue* next = longest_unserved();
  if (!next) return false;
  bool went_on = false;
  for (const auto end = Clock::now() + time; next; next = longest_unserved(end - Clock::now()))
    went_on |= run_piece(*next, lock) || next == &queue_of(Lane::serial);
  return went_on;
}

bool Executor::has_work() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(
      queues_, [](const Queue& queue) { return queue.threads.empty() && queue.is_ready(); });
}

void Executor::wait_until(const std::function<bool()>& done) {
  std::unique_lock lock(mutex_);
  while (true) {
    const std::uint64_t seen = pieces_;
    lock.unlock();
    if (done()) return;
    lock.lock();
    Queue* next = longest_unserved();
    if (!next && !has_threads_) return;
    if (next) run_piece(*next, lock);
    piece_done_.wait(lock, [&] { return pieces_ != seen; });
  }
}

void Executor::wait_until_idle(Lane lane) {
  Queue& queue = queue_of(lane);
  std::unique_lock lock(mutex_);
  while (!queue.jobs.empty() || queue.running > 0) {
    if (queue.is_ready()) {
      run_piece(queue, lock);
    } else {
      piece_done_.wait(lock);
    }
  }
}

void Executor::run_together(std::size_t times, const std::function<void()>& job) {
  Executor others(static_cast<int>(times));
  for (std::size_t i = 1; i < times; ++i) others.post(Lane::parallel, job);
  job();
  others.wait_until_idle(Lane::parallel);
}

}  // namespace flipbook::core
