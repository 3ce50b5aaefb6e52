#include "importer/destination.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "formats/base/paths.hpp"
#include "importer/store/checksums.hpp"
#include "importer/store/system.hpp"

namespace flipbook::core::importer {
namespace {

std::string changed_options(const Json& before, const Json& now) {
  std::set<std::string> flags;
  for (const auto& [one, other] : {std::pair(&before, &now), std::pair(&now, &before)}) {
    for (const auto& [name, value] : *one->object()) {
      if (!other->find(name) || !same_in_any_order(value, (*other)[name]))
        flags.insert("--" + name);
    }
  }
  return fmt::format("{}", fmt::join(flags, ", "));
}

// Why `stored`, which is baked, is not what `source` would give; nothing when it is.
std::optional<std::string> difference(const fs::path& root, const StoredClip& stored,
                                      const ClipSource& source) {
  const ClipSource& old = *stored.clip.source;
  if (old.hash != source.hash) {
    return old.file == source.file
               ? "was baked before the footage changed"
               : fmt::format("was baked from other footage ({})", file_name(old.file));
  }
  if (!same_in_any_order(old.options, source.options)) {
    return fmt::format("was baked with other options ({})",
                       changed_options(old.options, source.options));
  }
  const auto missing = first_missing_file(root, stored);
  if (missing) return "has lost " + *missing;
  return std::nullopt;
}

}  // namespace

bool is_up_to_date(const fs::path& root, const StoredClip& stored, const ClipSource& source) {
  return stored.state == ClipState::baked && !difference(root, stored, source);
}

Status check_ours(const StoredClip& stored) {
  if (stored.state == ClipState::absent || stored.state == ClipState::baked) return {};
  const std::string why = stored.state == ClipState::hand_made
                              ? "is hand-made (it has no \"source\")"
                              : fmt::format("cannot be read ({})", describe(stored.reason));
  return Error{.file = folder_of_clip(stored.id),
               .message = fmt::format("this clip {}, so it is never replaced; choose another --id, "
                                      "or move it away",
                                      why)};
}

Status check_apart(const fs::path& root, const std::string& id, const Input& input) {
  const fs::path folder = real_path(root / folder_of_clip(id));
  const auto is_replaced = [&](const fs::path& file) {
    const fs::path real = real_path(file);
    return real.parent_path() == folder && is_baked_name(real.filename().string());
  };
  if (real_path(input.path()) != folder && std::ranges::none_of(input.files(), is_replaced))
    return {};
  return Error{.message = "a clip cannot be baked over its own pictures; choose another --id"};
}

Status check_replaceable(const fs::path& root, const StoredClip& stored, const ClipSource& source,
                         bool force) {
  if (stored.state != ClipState::baked || force) return check_ours(stored);
  const auto why = difference(root, stored, source);
  if (!why) return {};
  return Error{
      .file = folder_of_clip(stored.id),
      .message = fmt::format("this clip already exists and {}; add --force to replace it", *why)};
}

}  // namespace flipbook::core::importer
