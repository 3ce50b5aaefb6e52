#include "player/glsl/rewriter.hpp"

#include <utility>

#include "player/glsl/es.hpp"

namespace flipbook::core::glsl {
namespace {

constexpr int max_depth = 256;  // a statement counts 1, and a pair of parentheses 2

}  // namespace

Rewriter::Nesting::Nesting(Rewriter& rewriter) : rewriter_(rewriter) {
  if (++rewriter.depth_ > max_depth) rewriter.give_up("this is nested too deeply");
}

Rewriter::Rewriter(Tokens tokens) : tokens_(std::move(tokens)) {
  // They mean nothing in 3.30, where all is as precise as highp.
  std::erase_if(tokens_,
                [](const Token& token) { return is_among(token.text, "lowp mediump highp"); });
}

void Rewriter::write_to(Writer& writer) {
  while (&peek() != &end_) {
    const Place start = at_;
    Token& first = tokens_[start];
    ahead_ = Writer(first.line);
    if (is(";") || declaration()) {
      Place kept = start;
      while (kept < at_ && tokens_[kept].text.empty()) ++kept;
      expect(";");
      if (kept + 1 == at_) replace(kept, at_);  // ES allows no lone semicolon here
    }
    ahead_.go_to(first.line);
    first.text.insert(0, ahead_.text());
  }
  if (refusal_) return writer.add(*refusal_);

  const bool starts_up = main_ != 0 && !has_stopped_ && !startup_.text().empty();
  if (starts_up) tokens_[main_].text = "fb_es_main";
  for (const Token& token : tokens_) writer.add(token);
  if (starts_up) writer.add(join({"void main() {", startup_.text(), "fb_es_main(); }"}));
}

const Token& Rewriter::peek(std::size_t ahead) const {
  return has_stopped_ || at_ + ahead >= tokens_.size() ? end_ : tokens_[at_ + ahead];
}

bool Rewriter::is(std::string_view text) const {
  return peek().text == text;
}

bool Rewriter::take(std::string_view text) {
  const bool found = is(text);
  if (found) ++at_;
  return found;
}

void Rewriter::expect(std::string_view text) {
  if (!take(text)) has_stopped_ = true;
}

// After a stop it gives some token, so that callers need not check.
Rewriter::Place Rewriter::take_name() {
  if (peek().kind == Token::Kind::word) return at_++;
  has_stopped_ = true;
  return 0;
}

void Rewriter::skip_to(std::string_view text) {
  while (!is(text) && !is("")) ++at_;
}

void Rewriter::give_up(std::string_view reason) {
  if (!has_stopped_) refusal_ = complaint(tokens_[at_ - 1].line, join({"#error ", reason}));
  has_stopped_ = true;
}

void Rewriter::replace(Place first, Place end, std::string_view text) {
  if (has_stopped_) return;
  for (Place place = first; place < end; ++place) tokens_[place].text = std::exchange(text, {});
}

void Rewriter::wrap(const Value& value, std::string_view before, std::string_view after) {
  if (has_stopped_) return;
  tokens_[value.first].text.insert(0, before);
  tokens_[value.end - 1].text += after;
}

void Rewriter::move_to(Writer& writer, Place first, Place end) {
  if (has_stopped_) return;
  for (Place place = first; place < end; ++place) writer.add(tokens_[place]);
  replace(first, end);
  writer.add(";");
}

int Rewriter::find(const std::string& name) const {
  const auto found = names_.find(name);
  return found == names_.end() ? nobody : found->second;
}

Rewriter::Symbol& Rewriter::declare(Symbol::Kind kind, Type type, Place name) {
  const std::string& text = tokens_[name].text;
  Symbol& symbol = symbols_.emplace_back();
  symbol.kind = kind;
  symbol.type = type;
  symbol.place = name;
  symbol.es_name = glsl_es_name(text);
  symbol.hides = find(text);
  symbol.newest = &names_[text];
  *symbol.newest = static_cast<int>(symbols_.size()) - 1;
  replace(name, name + 1, symbol.es_name);
  return symbol;
}

void Rewriter::close_scope(std::size_t symbols) {
  for (; symbols_.size() > symbols; symbols_.pop_back()) {
    *symbols_.back().newest = symbols_.back().hides;
  }
}

std::string Rewriter::new_name() {
  return join({"fb_es", std::to_string(++new_names_)});
}

std::string Rewriter::name_of(Type type) const {
  const std::string name =
      type.base == Base::record ? records_[type.record].es_name : builtin_type_name(type);
  return type.length == 0 ? name : join({name, "[", std::to_string(type.length), "]"});
}

}  // namespace flipbook::core::glsl
