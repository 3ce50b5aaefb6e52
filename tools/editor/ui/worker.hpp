// Slow work, kept off the window's thread.
#pragma once

#include <atomic>
#include <future>

#include "importer/footage/observer.hpp"
#include "player/platform/executor.hpp"

namespace flipbook::core::editor {

// Does one thing at a time. Its destructor cancels that, and waits for it.
class Worker {
 public:
  using Finish = std::function<void()>;                           // runs in `poll`
  using Work = std::function<Finish(const importer::Observer&)>;  // runs in the background

  ~Worker() { cancel(); }

  // Work that is under way is cancelled, and its Finish never runs.
  void start(Work work);
  void cancel() { cancelled_ = true; }  // its Finish still runs, to say how far it got
  bool busy() const { return running_.valid() || next_; }
  void poll();  // once a frame

  double progress() const { return progress_; }  // 0 to 1
  std::vector<Error> warnings;                   // of the last work; read them once it is over

 private:
  Work next_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<double> progress_ = 0;
  std::future<Finish> running_;
  Executor executor_{1};  // last, so that it is waited for first
};

}  // namespace flipbook::core::editor
