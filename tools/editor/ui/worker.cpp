#include "tools/editor/ui/worker.hpp"

#include "tools/editor/ui/ui.hpp"

namespace flipbook::core::editor {

void Worker::start(Work work) {
  next_ = std::move(work);
  cancel();
  ui::redraw_soon(0);
}

void Worker::poll() {
  if (running_.valid() && running_.wait_for(Time()) == std::future_status::ready) {
    if (const Finish finish = running_.get(); !next_) finish();
    ui::redraw_soon(0);
  }
  if (next_ && !running_.valid()) {
    cancelled_ = false;
    progress_ = 0;
    warnings.clear();
    const importer::Observer observer{
        .progress =
            [this](std::string_view, std::int64_t done, std::int64_t total) {
              progress_ = total > 0 ? static_cast<double>(done) / static_cast<double>(total) : 0;
            },
        .warn = [this](const Error& warning) { warnings.push_back(warning); },
        .cancelled = [this] { return cancelled_.load(); }};
    running_ =
        executor_.submit([work = std::exchange(next_, {}), observer] { return work(observer); });
  }
  if (busy()) ui::redraw_soon(0.08);
}

}  // namespace flipbook::core::editor
