#include "importer/sheets/aseprite.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "formats/base/names.hpp"
#include "importer/sheets/aseprite_timelines.hpp"
#include "importer/sheets/runs.hpp"

namespace flipbook::core::importer {
namespace {

using FrameList = std::vector<std::size_t>;

constexpr std::string_view taken_as_empty =
    "The last ones are taken to be empty, so the tags' clips are wrong if it was a part";

FrameList unroll(const AsepriteTag& tag, FrameList pass) {
  if (tag.reversed) std::ranges::reverse(pass);
  const bool turns = tag.returns && pass.size() > 1;
  FrameList frames = pass;
  for (int done = 1; done < (tag.passes == 0 && turns ? 2 : tag.passes); ++done) {
    if (turns) std::ranges::reverse(pass);
    frames.insert(frames.end(), pass.begin() + (turns ? 1 : 0), pass.end());
  }
  // A loop must not show its first frame twice.
  if (tag.passes == 0 && turns) frames.pop_back();
  return frames;
}

// The slice that holds the pivot of each file; none if that cannot be told.
std::vector<const AsepriteSlice*> choose_slices(const AsepriteMeta& meta, std::size_t files,
                                                SheetBuilder& builder) {
  std::vector<const AsepriteSlice*> all;
  std::vector<const AsepriteSlice*> named;
  std::vector<std::string> names;
  for (const AsepriteSlice& slice : meta.slices) {
    all.push_back(&slice);
    names.push_back(slice.name);
    const std::string name = to_lower(slice.name);
    if (name == "pivot" || name == "origin" || name == "anchor") named.push_back(&slice);
  }
  if (named.size() == files) return named;
  if (all.size() == files || all.empty()) return all;
  const auto is_like_first = [&](const auto* slice) { return slice->pivots == all[0]->pivots; };
  if (files == 1 && std::ranges::all_of(all, is_like_first)) return {all[0]};
  builder.warn(
      fmt::format("the pivots of {} are not used, since nothing says which is a sprite's "
                  "own; give each file one slice named \"pivot\"",
                  some_of(names)));
  return {};
}

// Makes the sheet's frames, one source file at a time.
class AsepriteAssembler {
 public:
  AsepriteAssembler(AsepriteMeta meta, SheetBuilder& builder)
      : meta_(std::move(meta)),
        builder_(builder),
        timelines_(find_timelines(meta_, builder)),
        entries_(std::exchange(builder.sheet.frames, {})),
        frames_(builder.sheet.frames),
        clips_(meta_.tags.size()) {}

  void assemble(bool runs_wanted) {
    by_runs_ = runs_wanted && meta_.tags.empty();
    const auto slices = choose_slices(meta_, timelines_.files.size(), builder_);
    for (std::size_t i = 0; i < timelines_.files.size() && !builder_.fault; ++i) {
      file_ = &timelines_.files[i];
      stack_layers(slices.empty() ? nullptr : slices[i]);
      has_named_tags_ ? add_named_tags() : add_numbered_tags();
      add_to_whole();
    }
    if (builder_.fault) return;
    builder_.add_sequence("", std::move(whole_));
    name_clips();
    if (by_runs_) add_runs(builder_);
    if (empty_frames_ > 0) {
      builder_.note(
          fmt::format("frames that were left out as empty are put back ({}); the file has "
                      "no duration for them, so each lasts as long as its neighbour",
                      empty_frames_));
    }
  }

 private:
  // A frame of the timeline, and the tag that it was exported under.
  using Spot = std::pair<int, std::optional<std::size_t>>;

  const EntryName& name_of(const TimelineEntry& entry) const {
    return timelines_.names[entry.entry];
  }

  void name_clips() {
    std::vector<std::string> absent;
    std::map<std::string, std::vector<std::string>> namesakes;  // each by a frame that it shows
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      const std::string name = builder_.add_sequence(meta_.tags[i].name, clips_[i]);
      const auto drawn = std::ranges::find_if(
          clips_[i], [&](std::size_t frame) { return !frames_[frame].cells.empty(); });
      namesakes[meta_.tags[i].name].push_back(
          drawn == clips_[i].end() ? fmt::format(R"("{}" shows nothing)", name)
                                   : fmt::format(R"("{}" shows "{}")", name, frames_[*drawn].name));
      if (clips_[i].empty() && !given_up_.contains(i)) absent.push_back(name);
    }
    for (const auto& [name, clips] : namesakes) {
      if (clips.size() == 1) continue;
      builder_.note(fmt::format("tags that share a name are numbered: {}", fmt::join(clips, ", ")));
    }
    if (!absent.empty()) {
      builder_.note(
          fmt::format("there is no clip for {}, whose frames were not exported", some_of(absent)));
    }
  }

  void stack_layers(const AsepriteSlice* slice) {
    std::map<Spot, std::vector<TimelineEntry>> stacks;
    for (const TimelineEntry& entry : file_->entries)
      stacks[{entry.frame, entry.tag}].push_back(entry);
    spots_.clear();
    shown_.clear();
    has_named_tags_ = false;
    for (auto& [spot, stack] : stacks) {
      const TimelineEntry bottom = stack.front();
      SheetFrame frame = entries_[bottom.entry];
      if (by_runs_ && name_of(bottom).number) frame.name = run_name(bottom, bottom.frame);
      frame.cells = cells_of(std::move(stack));
      if (slice != nullptr) {
        const auto next = slice->pivots.upper_bound(spot.first);
        frame.pivot = (next == slice->pivots.begin() ? next : std::prev(next))->second;
      }
      spots_.emplace(spot, frames_.size());
      shown_.emplace(spot.first, frames_.size());
      frames_.push_back(std::move(frame));
      has_named_tags_ = has_named_tags_ || spot.second;
    }
    overlaps_ = shown_.size() < spots_.size();
  }

  std::vector<SheetCell> cells_of(std::vector<TimelineEntry> stack) const {
    const auto z_index = [&](const TimelineEntry& entry) {
      const auto layer = name_of(entry).listed_layer;
      if (!layer) return 0;
      const auto found = meta_.layers[*layer].z_index.find(entry.frame);
      return found == meta_.layers[*layer].z_index.end() ? 0 : found->second;
    };
    if (std::ranges::any_of(stack, [&](const auto& entry) { return z_index(entry) != 0; })) {
      std::ranges::stable_sort(stack, {}, [&](const TimelineEntry& entry) {
        const int layer = static_cast<int>(name_of(entry).listed_layer.value_or(0));
        return std::pair(layer + z_index(entry), z_index(entry));
      });
    }
    std::vector<SheetCell> cells;
    for (const TimelineEntry& entry : stack) {
      const Size size = entries_[entry.entry].size;
      SheetCell& cell = cells.emplace_back(entries_[entry.entry].cells.front());
      if (const auto layer = name_of(entry).listed_layer) cell.blend = meta_.layers[*layer].blend;
      // With "Split Grid", the offset says which tile of the sprite this is.
      if (cell.packed.size == size && (cell.left >= size.width || cell.top >= size.height)) {
        cell.left = cell.top = 0;
      }
    }
    return cells;
  }

  // "walk 3" for "hero (hat) #walk 3.aseprite", and "hero_walk 3" beside other files' frames.
  std::string run_name(const TimelineEntry& entry, int frame) const {
    std::string stem = name_of(entry).stem;
    if (const std::size_t mark = stem.find(" #"); mark != std::string::npos) {
      const auto is_own = [&](const EntryName& name) {
        return name.stem.compare(0, mark + 2, stem, 0, mark + 2) == 0;
      };
      const bool alone = is_own(timelines_.names.front()) && is_own(timelines_.names.back());
      const std::string tag = stem.substr(mark + 2);
      stem = alone ? tag : fmt::format("{}_{}", stem.substr(0, mark), tag);
    }
    return fmt::format("{} {}", without_separators(stem), frame);
  }

  // What shows at `frame` of the timeline, which is an empty frame if the sheet has none.
  std::size_t frame_at(int frame, std::optional<std::size_t> tag) {
    if (const auto own = spots_.find({frame, tag}); own != spots_.end()) return own->second;
    const auto next = shown_.lower_bound(frame);
    if (next != shown_.end() && next->first == frame) return next->second;
    const SheetFrame& neighbour =
        frames_[(next == shown_.begin() ? next : std::prev(next))->second];
    SheetFrame empty{.name = by_runs_ ? run_name(file_->entries.front(), frame) : "",
                     .size = neighbour.size,
                     .duration = neighbour.duration};
    ++empty_frames_;
    frames_.push_back(std::move(empty));
    return shown_[frame] = frames_.size() - 1;
  }

  FrameList frames_between(int from, int to, std::optional<std::size_t> tag = {}) {
    FrameList frames;
    for (int frame = from; frame <= to; ++frame) frames.push_back(frame_at(frame, tag));
    return frames;
  }

  static std::string place_of(std::size_t tag) { return fmt::format("meta.frameTags[{}]", tag); }

  void add_tag(std::size_t index, int shift = 0) {
    const AsepriteTag& tag = meta_.tags[index];
    const std::int64_t each = std::max(1, tag.length() - (tag.returns ? 1 : 0));
    const int passes = tag.passes > 0 ? tag.passes : tag.returns ? 2 : 1;
    if (!builder_.admit_frames(each * passes, place_of(index))) return;
    clips_[index] = unroll(tag, frames_between(tag.from - shift, tag.to - shift, index));
  }

  // Each tag that the names hold is there. Another is if those cover it.
  void add_named_tags() {
    std::map<std::size_t, int> last_exported;
    for (const auto& [spot, frame] : spots_) {
      if (spot.second) last_exported[*spot.second] = spot.first;
    }
    // Aseprite's own format marks a tag that was exported as such. Else a file may be named so.
    const EntryName& name = name_of(file_->entries.front());
    const int end = meta_.tags[last_exported.rbegin()->first].to;
    if (end > file_->last && name.standard && name.stem.find(" #") == std::string::npos &&
        !lacks_frames())
      warn_of_guess(end);
    for (const auto& [index, last] : last_exported) {
      if (last < file_->last || may_end_empty(index)) add_tag(index);
    }
    for (const std::size_t index : file_->tags) {
      const AsepriteTag& tag = meta_.tags[index];
      if (!clips_[index].empty() || tag.length() < 1) continue;
      int frame = tag.from;
      while (frame <= tag.to && shown_.contains(frame)) ++frame;
      if (frame > tag.to) add_tag(index);
    }
  }

  void add_numbered_tags() {
    if (meta_.tags_skip_empty_frames) count_tags_on_timeline();
    int end = file_->last;
    for (const std::size_t index : file_->tags) end = std::max(end, meta_.tags[index].to);
    if (end > file_->last && is_genuine() && !lacks_frames() && add_exported_part(end)) return;
    for (const std::size_t index : file_->tags) {
      const AsepriteTag& tag = meta_.tags[index];
      const bool outside = tag.length() < 1 || tag.to < file_->first || tag.from > file_->last;
      if (may_end_empty(index) && !outside) add_tag(index);
    }
  }

  // Those releases moved a tag up by the whole frames that they left out, and not by a layer's.
  void count_tags_on_timeline() {
    if (name_of(file_->entries.front()).layer) return;
    const auto is_moved = [&](std::size_t tag) {
      return meta_.tags[tag].to < std::ssize(file_->entries);
    };
    if (!std::ranges::all_of(file_->tags, is_moved)) return;
    for (const std::size_t index : file_->tags) {
      AsepriteTag& tag = meta_.tags[index];
      if (tag.length() < 1) continue;
      tag.from = file_->entries[tag.from].frame;
      tag.to = file_->entries[tag.to].frame;
    }
  }

  bool is_genuine() const {
    return meta_.signed_by_aseprite || name_of(file_->entries.front()).standard;
  }

  // Which shows that empty ones were left out.
  bool lacks_frames() const {
    return std::ssize(spots_) < file_->last + 1 - (has_named_tags_ ? file_->first : 0);
  }

  // Whether those after the last, up to `end`, are few enough to have been left out as empty.
  bool could_be_empty_until(int end) const { return end - file_->last <= file_->last + 1; }

  // Whether a tag that runs past the last frame can be taken to end in empty ones; if not, it
  // fails.
  bool may_end_empty(std::size_t index) {
    const AsepriteTag& tag = meta_.tags[index];
    const bool is_layer = name_of(file_->entries.front()).layer.has_value();
    if (tag.to <= file_->last || lacks_frames() ||
        (is_genuine() && (is_layer || could_be_empty_until(tag.to)))) {
      return true;
    }
    builder_.fail(
        place_of(index) + ".to",
        fmt::format("the tag \"{}\" ends at frame {}, but the sheet's last is {}; correct "
                    "the tag, or export all of its frames",
                    tag.name, tag.to, file_->last));
    return false;
  }

  // One tag or a range of frames is numbered from 0, but listed with all the file's tags, up to
  // frame `end`. So is a timeline whose last frames were left out as empty.
  void warn_of_guess(int end, std::string_view guess = taken_as_empty) {
    builder_.warn(fmt::format(
        "the frames end at \"{}\", {} short of the tags: either \"Ignore Empty\" left the last "
        "ones out, or only a part was exported. {}; to be sure, export all the frames, with "
        "\"Ignore Empty\" off or \"Split Tags\" on",
        frames_[shown_.at(file_->last)].name, end - file_->last, guess));
  }

  // Returns false if the frames are rather the start of the timeline, with the rest empty.
  bool add_exported_part(int end) {
    std::vector<std::size_t> alike;
    std::vector<std::string> names;
    bool wholly_missing = false;
    bool ends_with_tag = false;
    for (const std::size_t index : file_->tags) {
      const AsepriteTag& tag = meta_.tags[index];
      names.push_back(tag.name);
      if (tag.length() == file_->last + 1) alike.push_back(index);
      wholly_missing = wholly_missing || tag.from > file_->last;
      ends_with_tag = ends_with_tag || tag.to == file_->last;
    }
    if (alike.size() == 1) {
      const AsepriteTag& part = meta_.tags[alike[0]];
      warn_of_guess(
          end, fmt::format("They are taken to be \"{}\", the only tag of that length", part.name));
      for (const std::size_t index : file_->tags) {
        const AsepriteTag& tag = meta_.tags[index];
        if (tag.from >= part.from && tag.to <= part.to && tag.length() > 0)
          add_tag(index, part.from);
      }
      return true;
    }
    if (!wholly_missing || names.size() == 1 || (ends_with_tag && could_be_empty_until(end))) {
      warn_of_guess(end);
      return false;
    }
    warn_of_guess(
        end, fmt::format("Nothing says which part, so there is no clip for {}", some_of(names)));
    given_up_.insert(file_->tags.begin(), file_->tags.end());
    return true;
  }

  void add_to_whole() {
    // Without tags to go by, a gap in a format of the artist's own may be one in the files' names.
    const bool gaps_are_frames = !has_named_tags_ && shown_.size() > 1 &&
                                 (name_of(file_->entries.front()).standard || !file_->tags.empty());
    if (gaps_are_frames) {
      if (!builder_.admit_frames(file_->last - file_->first + 1, "frames")) return;
      frames_between(file_->first, file_->last);
    }
    if (!overlaps_) {
      for (const auto& [frame, index] : shown_) whole_.push_back(index);
      return;
    }
    // Split tags that overlap repeat frames, and so does the whole.
    std::set<std::size_t> added;
    for (const TimelineEntry& entry : file_->entries) {
      const std::size_t index = spots_.at({entry.frame, entry.tag});
      if (added.insert(index).second) whole_.push_back(index);
    }
  }

  AsepriteMeta meta_;
  SheetBuilder& builder_;
  const Timelines timelines_;
  const std::vector<SheetFrame> entries_;  // as the file lists them
  std::vector<SheetFrame>& frames_;
  FrameList whole_;
  std::vector<FrameList> clips_;    // of each tag; empty if it gets none
  std::set<std::size_t> given_up_;  // tags that a warning has named as having none
  bool by_runs_ = false;
  int empty_frames_ = 0;

  // Of the source file at hand.
  const Timeline* file_ = nullptr;
  std::map<Spot, std::size_t> spots_;  // the frames that it has entries for
  std::map<int, std::size_t> shown_;   // one for each place on its timeline, the empty ones too
  bool has_named_tags_ = false;
  bool overlaps_ = false;
};

}  // namespace

bool is_aseprite(const Json& meta, const Sheet& sheet) {
  return names_aseprite(meta) || !meta["frameTags"].items().empty() ||
         !meta["layers"].items().empty() || !meta["slices"].items().empty() ||
         has_aseprite_extension(sheet.frames.front().name);
}

void add_aseprite_sequences(const Json& meta, bool runs_wanted, SheetBuilder& builder) {
  AsepriteMeta read = read_aseprite_meta(meta, builder);
  if (!builder.fault) AsepriteAssembler(std::move(read), builder).assemble(runs_wanted);
}

}  // namespace flipbook::core::importer
