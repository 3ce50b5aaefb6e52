// All that steered one playing of a cutscene, in order.
#pragma once

#include <map>
#include <set>

#include "player/director/director.hpp"
#include "player/director/onlooker.hpp"

namespace flipbook::core {

// A field that reads the flags, or a choice.
struct Site {
  std::size_t number = 0;
  std::string file, place;
  Expression expression;  // none for a choice
  bool is_exact = false;  // it stands for an `if` step's `equals`
  bool sets = false;
};

using Sites = std::map<std::pair<std::string, std::string>, Site>;  // by file and place

// An expression was read, a flag was changed, or both by a `set`; or a choice was answered.
struct Happening {
  const Site* site = nullptr;
  Time clock{};
  bool held = false;
  std::optional<std::string> fault;
  std::map<std::string, std::uint32_t> times_played;  // that it read

  std::string flag;
  std::optional<FlagValue> value;  // none where it was cleared

  int option = 0;  // from 1
};

inline constexpr std::size_t max_happenings = 2000;  // any more are only counted

class Transcript final : public Onlooker {
 public:
  // `sites` may be shared with other transcripts, and must outlive them.
  explicit Transcript(Sites& sites) : sites_(sites) {}

  void follow(Director& director);  // which it must outlive, or see the end of
  void follow(const Facts& facts);  // where there is no director, and its caller tells it all
  void note_answer(const std::string& file, const std::string& place, int option);

  std::vector<Happening> happenings;
  std::size_t count = 0;
  bool skip_came_round = false;  // to a choice that a skip had answered before

 private:
  void note_condition(const Expression& when, const std::string& file,
                      const std::string& place) override;
  void note_step(const Instruction& step, const std::string& file) override;
  void note_change(const std::string& flag, const std::optional<FlagValue>& value) override;

  bool has_room() { return ++count <= max_happenings; }
  Site& site_at(const std::string& file, const std::string& place, const Expression& expression);
  void add_reading(const Site& site);

  Sites& sites_;
  const Director* director_ = nullptr;
  const Facts* facts_ = nullptr;
  std::set<const Instruction*> skipped_choices_;  // each call of a file has its own
};

}  // namespace flipbook::core
