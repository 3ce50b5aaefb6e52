#include "importer/pack/left_out.hpp"

#include <algorithm>
#include <utility>

#include "formats/base/paths.hpp"
#include "formats/locale.hpp"
#include "importer/store/catalog.hpp"
#include "player/clips/clip_reader.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::size_t most_named = 5;  // of one folder's files, for one reason

LeftOut sum_of(std::span<const LeftOut> items, std::string path) {
  LeftOut sum{std::move(path), items.front().reason};
  for (const LeftOut& item : items) {
    sum.files += item.files;
    sum.bytes += item.bytes;
  }
  return sum;
}

class Leavings {
 public:
  Leavings(const ProjectTree& tree, const Reach& reach, const Observer& observer)
      : tree_(tree), other_languages_(reach.other_languages), observer_(observer) {
    for (const auto& [path, file] : reach.files) ship(path);
    for (const auto& [folder, clip] : reach.clips) {
      ship(join_path(folder, clip_file));
      const ClipReader& pictures = *clip.sequence.reader;
      for (std::size_t i = 0; i < pictures.count; ++i) ship(pictures.name(i));
    }
  }

  std::vector<LeftOut> in(const std::string& folder) const {
    std::vector<LeftOut> items;
    std::map<std::string, std::vector<LeftOut>> files;  // by reason
    for (const std::string& path : tree_.children(folder)) {
      if (observer_.cancelled()) return {};
      if (tree_.is_folder(path)) {
        const std::vector<LeftOut> inner = shipped_.contains(path) ? in(path) : whole(path);
        items.insert(items.end(), inner.begin(), inner.end());
      } else if (const auto size = tree_.files.size(path); size && !shipped_.contains(path)) {
        const std::string reason = reason_for(path);
        if (!reason.empty()) files[reason].push_back({path, reason, 1, *size});
      }
    }
    for (auto& [reason, alike] : files) {
      if (alike.size() > most_named && !folder.empty()) alike = {sum_of(alike, folder + "/*")};
      items.insert(items.end(), alike.begin(), alike.end());
    }
    return items;
  }

 private:
  void ship(std::string_view path) {
    while (!path.empty() && shipped_.emplace(path).second) path = parent_path(path);
  }

  // "" for what packing itself made, so that the report is the same the second time, and for
  // the translators' record, which nobody would miss.
  std::string reason_for(const std::string& path) const {
    const Barred why = tree_.barred(path);
    if (why == Barred::no) return other_languages_.contains(path) ? "language" : "unused";
    return why == Barred::cache || why == Barred::sources ? "" : barred_name(why);
  }

  // For a folder of which nothing ships.
  std::vector<LeftOut> whole(const std::string& folder) const {
    const Barred why = tree_.barred(folder);
    const std::string reason = reason_for(folder);
    std::error_code ignored;
    if (reason.empty()) return {};
    // A repository's history, or a drive full of footage, is not worth the wait.
    if (why == Barred::hidden || fs::is_symlink(tree_.root / folder, ignored))
      return {{folder + '/', reason}};
    std::vector<LeftOut> items = in(folder);
    if (items.empty()) return {};
    const bool is_one_thing = reason != "unused" || parent_path(without_locale(folder)) == "clips";
    const bool are_alike =
        std::ranges::count(items, items[0].reason, &LeftOut::reason) == std::ssize(items);
    LeftOut sum = sum_of(items, folder + '/');
    if (is_one_thing) sum.reason = reason;
    const bool are_many =
        std::cmp_greater(sum.files, most_named) && without_locale(folder) != "clips";
    return is_one_thing || (are_alike && are_many) ? std::vector{sum} : items;
  }

  const ProjectTree& tree_;
  const std::set<std::string>& other_languages_;
  const Observer& observer_;
  std::set<std::string> shipped_;  // files, and the folders above them
};

}  // namespace

std::vector<LeftOut> list_left_out(const ProjectTree& tree, const Reach& reach,
                                   const Observer& observer) {
  std::vector<LeftOut> items = Leavings(tree, reach, observer).in("");
  std::ranges::sort(items, {}, &LeftOut::path);
  return items;
}

}  // namespace flipbook::core::importer
