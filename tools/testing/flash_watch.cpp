#include "tools/testing/flash_watch.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "tools/render/render.hpp"

namespace flipbook::core {

RunOptions flash_run_options(const CheckOptions& check, const Request& request) {
  return in_one_pass({.files = check.files,
                      .target = "./" + request.target.path,
                      .language = check.language,
                      .memory_budget = check.memory_budget,
                      .rewind_speed = request.rewind_speed});
}

FlashWatch::FlashWatch(Canvas& canvas, Size stage, bool translucent, std::int64_t first)
    : canvas_(canvas), size_(flash_picture_size(stage)), first_(first), meters_{FlashMeter(size_)} {
  if (translucent) meters_.emplace_back(size_, 255);
}

Status FlashWatch::look(Run& run) {
  Status taken = canvas_.capture(run, size_, image_);
  if (taken) look_again();
  return taken;
}

void FlashWatch::look_again() {
  for (FlashMeter& meter : meters_) meter.add(image_);
}

std::vector<Flashing> FlashWatch::found() const {
  std::vector<Flashing> all;
  for (const FlashMeter& meter : meters_) {
    for (const Flashing& each : meter.found()) {
      const Flashing placed{each.kind, first_ + each.first, first_ + each.last};
      const auto same = [&](const Flashing& other) {
        return other.kind == placed.kind && other.first <= placed.last &&
               placed.first <= other.last;
      };
      if (std::ranges::none_of(all, same)) all.push_back(placed);
    }
  }
  std::ranges::stable_sort(all, {}, &Flashing::first);
  return all;
}

std::string flashing_sentence(const Flashing& flashing, const std::vector<std::string>& sources) {
  constexpr std::size_t most_named = 8;
  std::string sentence = fmt::format(
      "there are more than three {} flashes a second from {:.0f} ms to {:.0f} ms (WCAG 2.3.1)",
      flashing.kind == FlashKind::red ? "red" : "general",
      to_ms(flash_sampling.start_of(flashing.first)),
      to_ms(flash_sampling.start_of(flashing.last)));
  for (std::size_t i = 0; i < std::min(sources.size(), most_named); ++i)
    sentence += (i == 0 ? "; they come from " : ", ") + sources[i];
  if (sources.size() > most_named)
    sentence += fmt::format(" and {} more", sources.size() - most_named);
  return sentence;
}

}  // namespace flipbook::core
