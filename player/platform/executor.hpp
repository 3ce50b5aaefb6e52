#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace flipbook::core {

// Runs tasks one after another, off the game's thread. Those not begun at its end are dropped.
class TaskThread {
 public:
  TaskThread() : thread_(&TaskThread::work, this) {}
  ~TaskThread();

  void post(std::function<void()> task);
  void wait_until_idle();

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool busy_ = false;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace flipbook::core
