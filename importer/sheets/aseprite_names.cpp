#include "importer/sheets/aseprite_names.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "importer/sheets/runs.hpp"

namespace flipbook::core::importer {
namespace {

constexpr std::string_view numerals = "0123456789";
constexpr std::size_t most_searched = 120;  // bytes at the end of a name; the search is quadratic

enum class Letter { separator, digit, other };

Letter kind_of(char c) {
  if (c >= '0' && c <= '9') return Letter::digit;
  return c != '_' && is_word({&c, 1}) ? Letter::other : Letter::separator;
}

bool is_all_digits(std::string_view text) {
  return text.find_first_not_of(numerals) == std::string_view::npos;
}

// Where the " (" is that the bracket at `close` ends.
std::size_t opening_of(std::string_view text, std::size_t close) {
  int depth = 0;
  for (std::size_t i = close; i > 0; --i) {
    depth += text[i] == ')' ? 1 : text[i] == '(' ? -1 : 0;
    if (depth == 0) return text[i - 1] == ' ' ? i - 1 : std::string_view::npos;
  }
  return std::string_view::npos;
}

class NameParser {
 public:
  NameParser(std::span<const SheetFrame> entries, const AsepriteMeta& meta, bool with_tags)
      : entries_(entries), meta_(meta), one_file_(meta.tags_are_of_one_file()) {
    for (std::size_t i = 0; with_tags && i < meta.tags.size(); ++i) tags_.add(meta.tags[i].name, i);
    for (std::size_t i = 0; i < meta.layers.size(); ++i) {
      const AsepriteLayer& layer = meta.layers[i];
      if (!layer.is_group) listed_layers_[layer.name].push_back(i);
      if (!is_all_digits(layer.name)) (layer.is_group ? groups_ : layers_).add(layer.name, i);
    }
    for (const SheetFrame& entry : entries) {
      const auto [stem, digits] = split_number(entry.name);
      const bool standard = has_aseprite_extension(entry.name) && stem.ends_with(' ');
      any_standard_ = any_standard_ || standard;
      names_.push_back({.stem = std::string(without_extension(entry.name)), .standard = standard});
    }
  }

  std::vector<EntryName> parse() {
    drop_durations();
    bool bracketed = false;
    for (EntryName& name : names_) bracketed = take_bracketed_layer(name) || bracketed;
    if (!bracketed && !any_standard_ && one_file_) take_listed_layers();
    for (std::size_t i = 0; i < names_.size(); ++i) take_number_and_tag(i);
    find_listed_layers();
    return std::move(names_);
  }

 private:
  // A format may end in {duration}, which is no frame number.
  void drop_durations() {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const std::optional<Time> duration = entries_[i].duration;
      if (!duration || split_number(names_[i].stem).digits != format_ms(*duration)) return;
    }
    for (EntryName& name : names_) name.stem = std::string(split_number(name.stem).stem);
  }

  bool take_bracketed_layer(EntryName& name) const {
    const std::size_t close = std::min(name.stem.find(") #"), name.stem.rfind(')'));
    const std::size_t open = close == std::string::npos ? close : opening_of(name.stem, close);
    if (open == std::string::npos) return false;
    std::string layer = name.stem.substr(open + 2, close - open - 2);
    // "Walk (1)" is a copy's name, unless such a layer is listed.
    if (meta_.layers.empty() ? is_all_digits(layer) : !listed_layers_.contains(layer)) return false;
    name.stem.erase(open, close + 1 - open);
    name.layer = std::move(layer);
    return true;
  }

  // Only if every name holds one, since a layer may well be called what a file or a tag is.
  void take_listed_layers() {
    std::vector<EntryName> names = names_;
    std::set<std::string> found;
    bool all_are_tags = true;
    for (EntryName& name : names) {
      const auto layer = layers_.last_in(name.stem);
      if (!layer) return;
      name.layer = meta_.layers[layer->index].name;
      name.stem.erase(layer->start, layer->end - layer->start);
      if (const auto group = groups_.last_in(name.stem.substr(0, layer->start))) {
        name.stem.erase(group->start, group->end - group->start);
      }
      if (!found.insert(*name.layer).second) continue;
      all_are_tags = all_are_tags && tags_.last_in(*name.layer);
    }
    if (found.size() > 1 && !all_are_tags) names_ = std::move(names);
  }

  // The digits that end a name are not a number if they are those of a tag or a file of one frame.
  bool lacks_number(std::size_t i) const {
    const EntryName& name = names_[i];
    const std::string& whole = entries_[i].name;
    if (const auto match = tags_.last_in(name.stem); match && match->end == name.stem.size()) {
      const AsepriteTag& tag = meta_.tags[match->index];
      const bool repeats = (i > 0 && entries_[i - 1].name == whole) ||
                           (i + 1 < entries_.size() && entries_[i + 1].name == whole);
      const bool is_number = is_all_digits(tag.name) && !name.stem.ends_with('#' + tag.name);
      if (name.stem.ends_with(tag.name) && !is_number && (tag.length() == 1 || repeats))
        return true;
    }
    return any_standard_ && !name.standard && has_aseprite_extension(whole);
  }

  void take_number_and_tag(std::size_t i) {
    EntryName& name = names_[i];
    std::string& stem = name.stem;
    const std::size_t end = stem.find_last_of(numerals) + 1;
    if (end > 0 && !lacks_number(i)) {
      const std::size_t start = start_of_number(stem, end);
      int number = 0;
      const auto parsed = std::from_chars(stem.data() + start, stem.data() + end, number);
      if (parsed.ec == std::errc() && number < max_clip_frames) {
        name.number = number;
        const bool in_brackets = start > 0 && stem[start - 1] == '(' && stem[end] == ')';
        in_brackets ? stem.erase(start - 1, end - start + 2) : stem.erase(start, end - start);
      }
    }
    name.standard = name.standard && name.number;
    std::string title = stem;
    // Among several files, what looks like a tag is more likely a part of a file's name.
    const bool may_hold_tag = !name.standard || one_file_ || stem.find(" #") != std::string::npos;
    if (const auto tag = tags_.last_in(stem); tag && may_hold_tag) {
      name.tag = tag->index;
      title.erase(tag->start, tag->end - tag->start);
    }
    name.title = letters_and_digits(title);
  }

  // In "{tag}{frame}", the first digits may be the tag's.
  std::size_t start_of_number(std::string_view stem, std::size_t end) const {
    const std::size_t start = stem.find_last_not_of(numerals, end - 1) + 1;
    if (start == 0 || kind_of(stem[start - 1]) == Letter::separator) return start;
    for (std::size_t split = start; split < std::min(end, start + 4); ++split) {
      const auto tag = tags_.last_in(stem.substr(0, split));
      if (tag && tag->end == split) return split;
    }
    return start;
  }

  // Layers may share a name. They are exported in the order of the list.
  void find_listed_layers() {
    std::optional<std::size_t> current;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      EntryName& name = names_[i];
      const auto listed = name.layer ? listed_layers_.find(*name.layer) : listed_layers_.end();
      if (listed == listed_layers_.end()) continue;
      const bool goes_on = i > 0 && names_[i - 1].layer == name.layer &&
                           names_[i - 1].title == name.title && names_[i - 1].number < name.number;
      if (!goes_on) {
        const auto next = std::upper_bound(listed->second.begin(), listed->second.end(), current);
        current = next == listed->second.end() ? listed->second.front() : *next;
      }
      name.listed_layer = current;
    }
  }

  std::span<const SheetFrame> entries_;
  const AsepriteMeta& meta_;
  bool one_file_;  // to judge by the tags
  bool any_standard_ = false;
  Glossary tags_;
  Glossary layers_;
  Glossary groups_;
  std::map<std::string, std::vector<std::size_t>> listed_layers_;
  std::vector<EntryName> names_;
};

}  // namespace

void Glossary::add(std::string_view name, std::size_t index) {
  names_.emplace(letters_and_digits(name), index);
}

// By their start, and then their end.
std::vector<Glossary::Match> Glossary::all_in(std::string_view text) const {
  std::vector<Match> matches;
  if (names_.empty()) return matches;
  const auto is_edge = [&](std::size_t at) {
    return at == 0 || at == text.size() || kind_of(text[at - 1]) != kind_of(text[at]);
  };
  for (std::size_t start = text.size() - std::min(text.size(), most_searched); start < text.size();
       ++start) {
    if (!is_edge(start) || kind_of(text[start]) == Letter::separator) continue;
    std::string words;
    for (std::size_t end = start + 1; end <= text.size(); ++end) {
      if (kind_of(text[end - 1]) == Letter::separator) continue;
      words += text[end - 1];
      if (!is_edge(end)) continue;
      if (const auto found = names_.find(words); found != names_.end()) {
        matches.push_back({start, end, found->second});
      }
    }
  }
  return matches;
}

std::optional<Glossary::Match> Glossary::first_in(std::string_view text) const {
  const std::vector<Match> matches = all_in(text);
  if (matches.empty()) return std::nullopt;
  return std::ranges::min(matches, {}, [](const Match& m) { return std::pair(m.start, ~m.end); });
}

std::optional<Glossary::Match> Glossary::last_in(std::string_view text) const {
  const std::vector<Match> matches = all_in(text);
  if (matches.empty()) return std::nullopt;
  return std::ranges::max(matches, {}, &Match::end);
}

bool has_aseprite_extension(std::string_view name) {
  // That of a sprite that was never saved is empty.
  return name.ends_with(".aseprite") || name.ends_with(".ase") || name.ends_with('.');
}

std::string letters_and_digits(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char c) { return kind_of(c) == Letter::separator; });
  return kept;
}

std::vector<EntryName> parse_entry_names(std::span<const SheetFrame> entries,
                                         const AsepriteMeta& meta, bool with_tags) {
  return NameParser(entries, meta, with_tags).parse();
}

}  // namespace flipbook::core::importer
