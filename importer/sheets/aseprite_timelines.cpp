#include "importer/sheets/aseprite_timelines.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/core.h>

namespace flipbook::core::importer {
namespace {

// What the numbers in the names count.
struct Numbering {
  bool within_tag = false;  // as {tagframe} does, and {frame} when tags are exported one by one
  int first = 0;
};

class TimelineFinder {
 public:
  TimelineFinder(const AsepriteMeta& meta, SheetBuilder& builder)
      : meta_(meta), builder_(builder), groups_(meta.tag_groups()) {}

  Timelines find() {
    names_ = parse_entry_names(builder_.sheet.frames, meta_, true);
    claim_tags();
    explain_restarts();
    if (!number_by_tags()) {
      names_ = parse_entry_names(builder_.sheet.frames, meta_, false);
      claim_tags();
      number({false, first_number()});
    }
    const auto in_place = [](const TimelineEntry& e) { return std::cmp_equal(e.frame, e.entry); };
    if (!has_layers() && std::ranges::all_of(entries_, in_place)) {
      read_as_listed();
    } else {
      split_files();
      share_out_tags();
    }
    return {std::move(names_), std::move(files_)};
  }

 private:
  bool has_layers() const {
    return std::ranges::any_of(names_, [](const auto& name) { return name.layer.has_value(); });
  }

  bool has_tags() const {
    return std::ranges::any_of(entries_, [](const auto& entry) { return entry.tag.has_value(); });
  }

  bool is_standard() const { return std::ranges::any_of(names_, &EntryName::standard); }

  // Tags may share a name. Each file that uses it, and each new start of the count, takes the next.
  void claim_tags() {
    std::map<std::string, std::vector<std::size_t>> unclaimed;
    for (std::size_t i = meta_.tags.size(); i-- > 0;) {
      unclaimed[letters_and_digits(meta_.tags[i].name)].push_back(i);
    }
    struct Count {
      std::size_t starts = 0;
      std::optional<int> number;
    };
    using Use = std::pair<std::string, std::size_t>;  // a title and a tag's name
    std::map<Use, std::vector<std::size_t>> claimed;
    std::map<std::pair<Use, std::optional<std::string>>, Count> counts;
    entries_.clear();
    for (const EntryName& name : names_) {
      TimelineEntry& entry = entries_.emplace_back(TimelineEntry{entries_.size()});
      if (!name.tag) continue;
      const Use use{name.title, *name.tag};
      Count& count = counts[{use, name.layer}];
      if (name.number && name.number <= count.number) ++count.starts;
      count.number = name.number;
      std::vector<std::size_t>& own = claimed[use];
      std::vector<std::size_t>& free = unclaimed[letters_and_digits(meta_.tags[*name.tag].name)];
      if (count.starts >= own.size() && !free.empty()) {
        own.push_back(free.back());
        free.pop_back();
      }
      entry.tag = own.empty() ? *name.tag : own[std::min(count.starts, own.size() - 1)];
    }
  }

  // For each entry, how often a layer's count has started again by then. Nothing if the names
  // differ in more than their layers and numbers.
  std::vector<std::size_t> count_restarts() const {
    std::vector<std::size_t> parts;
    std::set<std::optional<std::string>> layers;  // of the current part
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const EntryName& name = names_[i];
      if (!name.number || name.title != names_[0].title) return {};
      const bool goes_on =
          i > 0 && name.layer == names_[i - 1].layer && name.number > names_[i - 1].number;
      const bool restarts = !goes_on && layers.contains(name.layer);
      if (restarts) layers.clear();
      layers.insert(name.layer);
      parts.push_back(i == 0 ? 0 : parts.back() + (restarts ? 1 : 0));
    }
    return parts;
  }

  // The listed layers that the names leave out; none if they are those of several files.
  std::vector<std::size_t> unnamed_layers() const {
    std::vector<std::size_t> layers;
    std::set<std::string> distinct;
    for (std::size_t i = 0; i < meta_.layers.size(); ++i) {
      if (meta_.layers[i].is_group) continue;
      layers.push_back(i);
      distinct.insert(meta_.layers[i].name);
    }
    if (has_layers() || distinct.size() < layers.size()) layers.clear();
    return layers;
  }

  // With a format like "{frame}", split tags and layers show only in a count that starts again.
  void explain_restarts() {
    if (has_tags() || !meta_.tags_are_of_one_file()) return;
    const std::vector<std::size_t> parts = count_restarts();
    if (parts.empty() || parts.back() == 0) return;
    const std::size_t count = parts.back() + 1;
    const std::vector<std::size_t> layers = unnamed_layers();
    const int first = std::min(1, *std::ranges::min(names_, {}, &EntryName::number).number);
    const auto fit_tags = [&](std::size_t parts_a_tag) {
      return count == meta_.tags.size() * parts_a_tag &&
             std::ranges::all_of(entries_, [&](const TimelineEntry& entry) {
               return *names_[entry.entry].number - first <
                      meta_.tags[parts[entry.entry] / parts_a_tag].length();
             });
    };
    const bool tags_alone = fit_tags(1);
    const bool both = !tags_alone && fit_tags(layers.size());
    if (!tags_alone && !both && count != layers.size()) return;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (tags_alone || both) entries_[i].tag = parts[i] / (both ? layers.size() : 1);
      if (tags_alone) continue;
      names_[i].listed_layer = layers[parts[i] % layers.size()];
      names_[i].layer = meta_.layers[*names_[i].listed_layer].name;
    }
  }

  // Tells whether that puts every entry within its tag. One with no number follows the one before.
  bool number(Numbering numbering) {
    bool within = true;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      TimelineEntry& entry = entries_[i];
      const EntryName& name = names_[i];
      const AsepriteTag* tag = entry.tag ? &meta_.tags[*entry.tag] : nullptr;
      const int origin = tag != nullptr && numbering.within_tag ? tag->from : 0;
      const bool follows = i > 0 && names_[i - 1].layer == name.layer &&
                           names_[i - 1].listed_layer == name.listed_layer &&
                           names_[i - 1].title == name.title &&
                           (!numbering.within_tag || entries_[i - 1].tag == entry.tag);
      entry.frame = name.number ? origin + *name.number - numbering.first
                    : follows   ? entries_[i - 1].frame + 1
                                : origin;
      within = within && entry.frame >= (tag != nullptr ? tag->from : 0) &&
               (tag == nullptr || entry.frame <= tag->to);
    }
    return within;
  }

  bool number_by_tags() {
    if (!has_tags()) return number({false, first_number()});
    const bool numbered = std::ranges::any_of(names_, [](auto& name) { return name.number >= 0; });
    return number({numbered, 0}) || number({!numbered, 0}) || number({true, 1}) ||
           number({false, 1});
  }

  // Of the timeline, where no name holds a tag: a format may start from any.
  int first_number() {
    std::optional<int> least;
    std::optional<int> most;
    for (const EntryName& name : names_) {
      if (name.number && (!least || name.number < least)) least = name.number;
      most = std::max(most, name.number);
    }
    const int tagged = meta_.last_tagged();
    if (is_standard() || least <= 0 || most <= tagged) return 0;
    if (least == 1 && tagged >= 0 && most > tagged + 1) {
      builder_.warn(
          "the frames' names start at 1, which is taken for the first frame; if that "
          "one is empty and was left out, export again without \"Ignore Empty\"");
    }
    return least == 1 || least > tagged ? *least : 0;
  }

  // One timeline, of the entries as they come.
  void read_as_listed() {
    Timeline all{.tags = std::vector<std::size_t>(meta_.tags.size()),
                 .last = static_cast<int>(entries_.size()) - 1};
    std::iota(all.tags.begin(), all.tags.end(), 0);
    for (TimelineEntry entry : entries_) {
      if (std::cmp_not_equal(entry.frame, entry.entry)) entry.tag.reset();
      entry.frame = static_cast<int>(entry.entry);
      all.entries.push_back(entry);
    }
    files_ = {std::move(all)};
  }

  // A tag's name may hold the title, which is then missing from the entries under it.
  bool have_one_title(const TimelineEntry& a, const TimelineEntry& b) const {
    const auto hides = [&](const TimelineEntry& tagged, const std::string& title) {
      return tagged.tag && names_[tagged.entry].title.empty() &&
             letters_and_digits(names_[tagged.entry].stem).starts_with(title);
    };
    return names_[a.entry].title == names_[b.entry].title || hides(a, names_[b.entry].title) ||
           hides(b, names_[a.entry].title);
  }

  void split_files() {
    const TimelineEntry* tagged = nullptr;  // the current file's last with a tag
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const TimelineEntry& entry = entries_[i];
      const bool starts =
          i == 0 || !have_one_title(entries_[i - 1], entry) ||
          (entry.tag ? tagged != nullptr && groups_[*tagged->tag] != groups_[*entry.tag]
                     : !names_[i].layer && entry.frame <= entries_[i - 1].frame);
      if (starts) {
        files_.push_back({.first = entry.frame, .last = entry.frame});
        tagged = nullptr;
      }
      if (entry.tag) tagged = &entry;
      Timeline& file = files_.back();
      file.entries.push_back(entry);
      file.first = std::min(file.first, entry.frame);
      file.last = std::max(file.last, entry.frame);
    }
  }

  using Owners = std::vector<std::size_t>;  // the file of each tag

  void share_out_tags() {
    if (meta_.tags.empty()) return;
    if (tags_count_entries()) return read_as_listed();
    std::optional<Owners> owners = files_.size() == 1 ? Owners(meta_.tags.size())
                                   : has_tags()       ? owners_by_entries()
                                                      : owners_by_title();
    for (const bool nested : {false, true}) {
      const Owners groups = meta_.tag_groups(nested);
      if (!owners && groups.back() + 1 == files_.size()) owners = groups;
    }
    if (!owners) {
      // Some files have no tags. There is one way to fit the others if both ends agree.
      owners = owners_by_length(false);
      if (!owners && could_be_as_listed()) return read_as_listed();
      if (!owners || owners != owners_by_length(true)) return refuse_tags();
    }
    for (std::size_t tag = 0; tag < owners->size(); ++tag) {
      files_[(*owners)[tag]].tags.push_back(tag);
    }
  }

  bool could_be_as_listed() const {
    return !has_layers() && !has_tags() && std::cmp_less(meta_.last_tagged(), entries_.size());
  }

  // So they do in a sheet that another program wrote, whose names may mean anything.
  bool tags_count_entries() const {
    if (!could_be_as_listed()) return false;
    const Timeline& longest = *std::ranges::max_element(files_, {}, &Timeline::last);
    if (files_.size() == 1) {
      // Numbers this far apart are not those of frames with empty ones between them.
      const int step = meta_.signed_by_aseprite ? 4 : 2;
      return !is_standard() && longest.last - longest.first >= step * (std::ssize(entries_) - 1);
    }
    if (meta_.last_tagged() > longest.last)
      return meta_.tags_are_of_one_file() || !meta_.signed_by_aseprite;
    return !meta_.signed_by_aseprite && !is_standard() && files_.size() == entries_.size();
  }

  // A tag that no entry names goes with its neighbours in the list.
  std::optional<Owners> owners_by_entries() const {
    std::map<std::size_t, std::size_t> named;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      for (const TimelineEntry& entry : files_[file].entries) {
        if (entry.tag) named.emplace(*entry.tag, file);
      }
    }
    Owners owners;
    for (std::size_t tag = 0; tag < meta_.tags.size(); ++tag) {
      auto near = named.lower_bound(tag);
      if (near == named.end() || groups_[near->first] != groups_[tag]) {
        if (near != named.begin()) --near;
        // No neighbour is named, so it is of a file whose names hold no tags.
        if (groups_[near->first] != groups_[tag]) return std::nullopt;
      }
      owners.push_back(near->second);
    }
    return owners;
  }

  std::optional<Owners> owners_by_title() const {
    Glossary titles;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      titles.add(names_[files_[file].entries.front().entry].title, file);
    }
    Owners owners;
    for (const AsepriteTag& tag : meta_.tags) {
      const auto title = titles.first_in(tag.name);
      if (!title) return std::nullopt;
      owners.push_back(title->index);
    }
    return std::ranges::is_sorted(owners) ? std::optional(owners) : std::nullopt;
  }

  // Puts each group of tags into the next file that is long enough, from one end of the lists.
  std::optional<Owners> owners_by_length(bool backwards) const {
    std::vector<int> needed(groups_.back() + 1);
    for (std::size_t tag = 0; tag < groups_.size(); ++tag) {
      needed[groups_[tag]] = std::max(needed[groups_[tag]], meta_.tags[tag].to);
    }
    const auto nth = [&](std::size_t n, std::size_t count) {
      return backwards ? count - 1 - n : n;
    };
    Owners of_group(needed.size());
    std::size_t placed = 0;
    for (std::size_t n = 0; n < files_.size() && placed < needed.size(); ++n) {
      const std::size_t file = nth(n, files_.size());
      const std::size_t group = nth(placed, needed.size());
      if (files_[file].last < needed[group]) continue;
      of_group[group] = file;
      ++placed;
    }
    if (placed < needed.size()) return std::nullopt;
    Owners owners = groups_;
    for (std::size_t& owner : owners) owner = of_group[owner];
    return owners;
  }

  void refuse_tags() {
    std::vector<std::string> starts;
    starts.reserve(files_.size());
    for (const Timeline& file : files_) {
      starts.push_back(builder_.sheet.frames[file.entries.front().entry].name);
    }
    builder_.fail("meta.frameTags",
                  fmt::format("the count of frames starts anew at {}, and nothing says which of "
                              "these each tag is of; export several files with --tagname-format "
                              "'{{title}}_{{tag}}', and split layers or tags with {{layer}} or "
                              "{{tag}} in the frames' names",
                              some_of(starts)));
  }

  const AsepriteMeta& meta_;
  SheetBuilder& builder_;
  std::vector<std::size_t> groups_;  // of each tag
  std::vector<EntryName> names_;
  std::vector<TimelineEntry> entries_;
  std::vector<Timeline> files_;
};

}  // namespace

Timelines find_timelines(const AsepriteMeta& meta, SheetBuilder& builder) {
  return TimelineFinder(meta, builder).find();
}

}  // namespace flipbook::core::importer
