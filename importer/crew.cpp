#include "importer/crew.hpp"

#include <algorithm>

#include "player/platform/executor.hpp"

namespace flipbook::core::importer {

int usable_threads(std::optional<int> wanted) {
  return std::max(1, wanted.value_or(core_count()));
}

Status Crew::run(int threads, const std::function<Status()>& worker) {
  const auto work = [&] {
    try {
      if (const Status done = worker(); !done) fail(done.error());
    } catch (const std::bad_alloc&) {
      fail(limit_error("out of memory; try a lower --threads"));
    }
  };
  Executor::run_together(std::min<std::size_t>(threads, jobs_), work);
  if (failure_) return *failure_;
  return {};
}

std::optional<std::size_t> Crew::take(const std::function<Status(std::size_t)>& prepare) {
  const std::lock_guard lock(taking_);
  if (observer_.cancelled()) fail(cancellation());
  if (const std::lock_guard state(state_); taken_ == jobs_ || failure_) return std::nullopt;
  observer_.progress(label_, static_cast<std::int64_t>(taken_), static_cast<std::int64_t>(jobs_));
  if (const Status prepared = prepare ? prepare(taken_) : Status(); !prepared) {
    fail(prepared.error());
    return std::nullopt;
  }
  return taken_++;
}

bool Crew::in_turn(std::size_t job, const std::function<void()>& step) {
  std::unique_lock lock(state_);
  changed_.wait(lock, [&] { return turn_ == job || failure_; });
  if (failure_) return false;
  step();
  ++turn_;
  changed_.notify_all();
  return true;
}

void Crew::fail(const Error& error) {
  const std::lock_guard lock(state_);
  if (!failure_) failure_ = error;
  changed_.notify_all();
}

}  // namespace flipbook::core::importer
