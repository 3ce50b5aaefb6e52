#include "player/timeline/wording.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace flipbook::core {
namespace {

constexpr std::string_view first_strong_isolate = "\xe2\x81\xa8";  // U+2068
constexpr std::string_view pop_isolate = "\xe2\x81\xa9";           // U+2069

// By the blocks that Unicode keeps for right-to-left scripts, and its controls of that direction.
// UTF-8 sorts as its characters do, so nothing need be decoded.
bool has_leftward(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> blocks[]{
      {"\xd6\x90", "\xe0\xa4\x80"},               // U+0590 up to U+0900
      {"\xe2\x80\x8f", "\xe2\x80\x90"},           // U+200F
      {"\xe2\x80\xaa", "\xe2\x80\xaf"},           // U+202A up to U+202F
      {"\xef\xac\x9d", "\xef\xb8\x80"},           // U+FB1D up to U+FE00
      {"\xef\xb9\xb0", "\xef\xbb\xbd"},           // U+FE70 up to U+FEFD
      {"\xf0\x90\xa0\x80", "\xf0\x91\x80\x80"},   // U+10800 up to U+11000
      {"\xf0\x9e\xa0\x80", "\xf0\x9f\x80\x80"}};  // U+1E800 up to U+1F000
  for (; !text.empty(); text.remove_prefix(1)) {
    if (static_cast<unsigned char>(text[0]) < 0xd6) continue;
    for (const auto& [first, past] : blocks) {
      if (text >= first && text < past) return true;
    }
  }
  return false;
}

// Each part is short enough to allocate nothing.
void append_number(double number, std::string& text) {
  constexpr std::int64_t million = 1'000'000;
  if (!(std::abs(number) < 1e12)) {
    text += fmt::format("{:.0f}", number);
    return;
  }
  const std::int64_t millionths = std::llround(std::abs(number) * million);
  if (number < 0 && millionths > 0) text += '-';
  text += std::to_string(millionths / million);
  if (millionths % million == 0) return;
  std::string decimals = std::to_string(million + millionths % million);
  decimals[0] = '.';
  text.append(decimals, 0, decimals.find_last_not_of('0') + 1);
}

// What a value that is no number counts as in a plural; null for one that shows as it is. A line of
// dialogue keeps a flag that is not set as its placeholder.
const char* number_meant_by(std::string_view value, std::string_view name) {
  const bool is_unset =
      value.starts_with('{') && value.ends_with('}') && value.substr(1, value.size() - 2) == name;
  return value.empty() || value == "false" || is_unset ? "0" : value == "true" ? "1" : nullptr;
}

}  // namespace

void append_value(const FlagValue& value, std::string& text) {
  if (const auto* number = std::get_if<double>(&value)) return append_number(*number, text);
  const auto* words = std::get_if<std::string>(&value);
  text += words ? std::string_view(*words) : std::get<bool>(value) ? "true" : "false";
}

// Copies a wording from its start to its end, and says where its positions come to be.
class FilledText::Filler {
 public:
  Filler(const Wording& wording, const ValueScope* scope, const Flags* flags, FilledText& out)
      : wording_(wording), scope_(scope), flags_(flags), out_(out) {}

  std::size_t reach(std::size_t position) {
    while (pause_ < wording_.pauses.size() && wording_.pauses[pause_].at <= position) {
      const auto [at, length] = wording_.pauses[pause_++];
      const std::size_t filled = fill_to(at);
      if (copied_ == at) out_.pauses.push_back({filled, length});  // else its form is passed over
    }
    return fill_to(position);
  }

 private:
  using Kind = Markup::Placeholder::Kind;

  // Of a plural whose form is being copied.
  struct Ends {
    std::size_t form = 0;
    std::size_t plural = 0;
  };

  std::size_t fill_to(std::size_t position) {
    const std::vector<Markup::Placeholder>& all = wording_.placeholders;
    for (; placeholder_ < all.size() && all[placeholder_].begin < position; ++placeholder_) {
      const Markup::Placeholder& next = all[placeholder_];
      copy_to(next.begin);
      if (copied_ == next.begin && out_.text.size() < max_filled_bytes) fill(next);
    }
    copy_to(position);
    return out_.text.size();
  }

  // It leaves out what follows a form in its plural, and so may come to rest past `position`.
  void copy_to(std::size_t position) {
    while (copied_ < position) {
      const bool leaves_form = depth_ > 0 && open_[depth_ - 1].form < position;
      const std::size_t end = leaves_form ? open_[depth_ - 1].form : position;
      out_.text.append(wording_.text, copied_, end - copied_);
      copied_ = leaves_form ? open_[--depth_].plural : end;
    }
  }

  const FillValue* value_of(std::string_view name) const {
    for (const ValueScope* scope = scope_; scope; scope = scope->outer) {
      const auto found = scope->values.find(name);
      if (found != scope->values.end()) return &found->second;
    }
    return nullptr;
  }

  // Adds what a name stands for. False when nothing has it.
  bool append(std::string_view name) {
    if (const FillValue* value = value_of(name)) {
      out_.text += value->text;
    } else if (flags_ && wording_.reads_flags && flags_->contains(name)) {
      append_value(flags_->find(name)->second, out_.text);
    } else {
      return false;
    }
    return true;
  }

  void fill(const Markup::Placeholder& placeholder) {
    const std::string_view name = wording_.name(placeholder);
    std::string& so_far = out_.text;
    const std::size_t begin = so_far.size();
    const bool counts = placeholder.kind != Kind::value;
    if (!append(name) && !(counts && wording_.reads_flags)) return;
    const auto filled = [&] { return std::string_view(so_far).substr(begin); };
    if (const char* number = counts ? number_meant_by(filled(), name) : nullptr)
      so_far.replace(begin, std::string::npos, number);
    copied_ = placeholder.end;

    if (placeholder.kind == Kind::plural) {
      const Markup::Form& form = wording_.form_for(placeholder, filled(), wording_.language);
      so_far.resize(begin);
      open_[depth_++] = {form.end, placeholder.end};
      copied_ = form.begin;
    } else if (placeholder.kind == Kind::number_sign) {
      so_far.replace(begin, std::string::npos, "#");
    } else if (placeholder.end - placeholder.begin == wording_.text.size()) {
      const FillValue* value = value_of(name);
      if (begin == 0 && value && !value->language.empty()) out_.language = value->language;
    } else if (!filled().empty() && has_leftward(filled()) != is_leftward_) {
      so_far.insert(begin, first_strong_isolate);
      out_.marks.push_back(begin);
      out_.marks.push_back(so_far.size());
      so_far += pop_isolate;
    }
  }

  const Wording& wording_;
  const ValueScope* scope_;
  const Flags* flags_;
  FilledText& out_;
  const bool is_leftward_ = !wording_.placeholders.empty() && has_leftward(wording_.text);
  std::size_t copied_ = 0;  // bytes of the wording
  std::size_t placeholder_ = 0;
  std::size_t pause_ = 0;
  std::array<Ends, max_plural_depth> open_;
  std::size_t depth_ = 0;
};

void FilledText::clear() {
  text.clear();
  pauses.clear();
  marks.clear();
  run_count_ = 0;
}

void FilledText::add_line(const Wording& wording, const ValueScope* scope, const Flags* flags) {
  if (text.empty()) {
    language = wording.language;
  } else {
    text += '\n';
  }
  Filler filler(wording, scope, flags, *this);
  for (const TextRun& run : wording.runs) {
    const std::size_t begin = filler.reach(run.begin);
    const std::size_t end = filler.reach(run.end);
    if (begin == end) continue;
    if (run.icon) marks.push_back(begin);
    if (run_count_ == runs_.size()) runs_.emplace_back();
    TextRun& moved = runs_[run_count_++] = run;
    moved.begin = begin;
    moved.end = end;
  }
  filler.reach(wording.text.size());
}

std::string FilledText::plain() const {
  std::string words;
  std::size_t from = 0;
  for (const std::size_t mark : marks) {
    words.append(text, from, mark - from);
    from = mark + icon_mark.size();
  }
  return words.append(text, from);
}

}  // namespace flipbook::core
