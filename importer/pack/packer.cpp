#include "importer/pack/packer.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/base/limits.hpp"
#include "formats/pack/manifest.hpp"
#include "importer/crew.hpp"
#include "importer/pack/assembler.hpp"
#include "importer/pack/left_out.hpp"
#include "importer/pack/pack_output.hpp"
#include "importer/store/draft.hpp"
#include "tools/common/units/units.hpp"

namespace flipbook::core::importer {
namespace {

// "1.51MiB", rounded up, so that it is enough when it is typed back.
std::string enough_for(std::uint64_t bytes) {
  if (bytes < kibibyte) return fmt::format("{}B", bytes);
  const auto [unit, name] = bytes < mebibyte   ? std::pair(kibibyte, "KiB")
                            : bytes < gibibyte ? std::pair(mebibyte, "MiB")
                                               : std::pair(gibibyte, "GiB");
  const std::uint64_t hundredths = bytes * 100 / unit + 1;
  return fmt::format("{}.{:02}{}", hundredths / 100, hundredths % 100, name);
}

Error too_large(const PackRequest& request, const Reach& reach, const Assembly& lowest,
                std::uint64_t bytes) {
  const PackedEntry& largest = *std::ranges::max_element(lowest.entries, {}, &PackedEntry::bytes);
  const char* why = !largest.pictures         ? ""
                    : reach.project.pixel_art ? ", and is exact in a pixelArt project"
                    : largest.pictures->quality == Quality::low ? ""
                                                                : ", and keeps its own quality";
  return {ErrorCode::limit, request.output.string(), "",
          fmt::format("even at low quality the pack takes {}, which is over {}; --max-size {} "
                      "would do. Its largest entry is {}, at {}{}",
                      format_size(bytes), format_size(*request.max_bytes), enough_for(bytes),
                      largest.path, format_size(largest.bytes), why)};
}

struct Choice {
  Quality quality;
  Assembly assembly;
};

// The lowest quality is always finished, so that a refusal can say what would do.
Result<Choice> best_that_fits(const PackRequest& request, const Reach& reach, Assembler& assembler,
                              const PackOutput& output, const Observer& observer) {
  Quality quality = request.quality.value_or(request.max_bytes ? Quality::exact : Quality::high);
  for (;; quality = static_cast<Quality>(static_cast<int>(quality) - 1)) {
    const bool is_last = quality == Quality::low;
    auto assembly = assembler.assemble(quality, is_last ? std::nullopt : request.max_bytes);
    if (!assembly) return assembly.error();
    if (*assembly) {
      const std::uint64_t bytes = output.bytes_of((*assembly)->contents);
      if (bytes <= request.max_bytes.value_or(bytes)) return Choice{quality, std::move(**assembly)};
      if (is_last) return too_large(request, reach, **assembly, bytes);
    }
    observer.note(fmt::format("{} does not fit in {}", quality_names[static_cast<int>(quality)],
                              format_size(*request.max_bytes)));
  }
}

Status check_root(const fs::path& root) {
  if (is_present(root / manifest_file) || is_pack_file(root)) {
    return Error{ErrorCode::usage, root.string(), "",
                 "this is a pack already; pack the project that it was made from"};
  }
  if (std::error_code ignored; fs::is_directory(root, ignored)) return {};
  return Error{ErrorCode::not_found, root.string(), "", "no such project"};
}

}  // namespace

Result<PackReport> pack_project(const PackRequest& request, const Observer& observer) {
  if (const Status valid = check_root(request.root); !valid) return valid.error();
  finish_broken_swaps(request.root);
  const auto output = PackOutput::at(request.output, request.root);
  if (!output) return output.error();
  const ProjectTree tree(request.root);
  const auto reach = find_reach(tree, request.target, request.languages, observer);
  if (!reach) return reach.error();
  if (reach->clips.empty() && reach->files.size() == reach->files.count(project_file)) {
    return Error{ErrorCode::not_found, request.root.string(), "",
                 R"(there is nothing to pack: no scene or cutscene; bake with --scene, or list )"
                 R"(clips under "keep" in flipbook.json)"};
  }

  const auto cache = PackCache::open(request.cache, request.root, observer);
  if (!cache) return cache.error();
  Assembler assembler(tree, *reach, **cache, usable_threads(request.threads), observer);
  if (const Status read = assembler.read_frames(); !read) return read.error();
  auto choice = best_that_fits(request, *reach, assembler, *output, observer);
  // There is room for every other quality, and for some earlier states of the project.
  constexpr std::uint64_t least_spare_bytes = 64 * mebibyte;
  if (!observer.cancelled())
    (*cache)->prune(std::max(least_spare_bytes, 2 * assembler.source_bytes()));
  if (!choice) return choice.error();

  PackReport report{.output = request.output,
                    .loose = output->is_loose(),
                    .quality = choice->quality,
                    .bytes = output->bytes_of(choice->assembly.contents),
                    .source_bytes = assembler.source_bytes(),
                    .entries = std::move(choice->assembly.entries),
                    .left_out = list_left_out(tree, *reach, observer)};
  if (const auto old = identity_of(request.output)) {
    std::erase_if(report.left_out,
                  [&](const LeftOut& item) { return identity_of(tree.root / item.path) == old; });
  }
  if (const Status written = output->write(choice->assembly.contents, observer); !written)
    return written.error();
  return report;
}

}  // namespace flipbook::core::importer
