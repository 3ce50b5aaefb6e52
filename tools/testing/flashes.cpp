#include "tools/testing/flashes.hpp"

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

Result<std::vector<Flashing>> watch_flashes(Run& run, OffscreenCanvas& canvas, Size stage,
                                            bool translucent, Stretch stretch,
                                            const std::function<bool(std::int64_t)>& is_new) {
  const Size size = flash_picture_size(stage);
  std::vector<FlashMeter> meters{FlashMeter(size)};
  if (translucent) meters.emplace_back(size, 255);
  Image image;
  for (std::int64_t picture = stretch.first; picture < stretch.end; ++picture) {
    run.advance_to(flash_sampling.start_of(picture));
    const Status taken = is_new(picture) ? canvas.capture(run, size, image) : Status();
    if (!taken) return taken.error();
    for (FlashMeter& meter : meters) meter.add(image);
  }

  std::vector<Flashing> all;
  for (const FlashMeter& meter : meters) {
    for (const Flashing& each : meter.found()) {
      const Flashing placed{each.kind, stretch.first + each.first, stretch.first + each.last};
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
  if (!sources.empty()) sentence += "; they come from " + abridged(sources, most_named);
  return sentence;
}

}  // namespace flipbook::core
