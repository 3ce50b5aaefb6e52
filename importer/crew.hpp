#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>

#include "importer/footage/observer.hpp"

namespace flipbook::core::importer {

int usable_threads(std::optional<int> wanted);  // else one for each core

// Shares numbered jobs among threads, in rising order, until they are done or one fails.
class Crew {
 public:
  Crew(std::size_t jobs, std::string label, const Observer& observer)
      : jobs_(jobs), label_(std::move(label)), observer_(observer) {}

  // Runs `worker` on this thread and others. A worker makes its scratch memory, then loops on
  // `take`.
  Status run(int threads, const std::function<Status()>& worker);

  // The next job, or nothing at the end. `prepare` is called on it first, one job at a time.
  std::optional<std::size_t> take(const std::function<Status(std::size_t)>& prepare = nullptr);

  // Calls `step` once all earlier jobs have had theirs. False when the work has failed instead.
  bool in_turn(std::size_t job, const std::function<void()>& step);

 private:
  void fail(const Error& error);

  const std::size_t jobs_;
  const std::string label_;
  const Observer& observer_;

  std::mutex taking_;
  std::size_t taken_ = 0;

  std::mutex state_;
  std::condition_variable changed_;
  std::size_t turn_ = 0;
  std::optional<Error> failure_;
};

}  // namespace flipbook::core::importer
