// What holds for every script.
#include <set>

#include "tests/player/cutscene/random_script.hpp"

using namespace flipbook::test;

namespace {

constexpr unsigned seed_count = 150;

struct Touch {
  enum Kind { advance, select, choose, pace, skip, press, release, stop };

  Time after{};  // the touch before
  int kind = advance;
  int number = 1;
};

// Mostly advances, and now and then any kind up to `last`.
std::vector<Touch> random_touches(RandomScript& random, Touch::Kind last) {
  std::vector<Touch> touches(30);
  for (Touch& touch : touches) {
    touch.after =
        random.below(2) == 0 ? random.below(8) * 50ms : Time(random.below(flicks_per_second));
    touch.kind = random.below(3) == 0 ? random.below(last + 1) : Touch::advance;
    touch.number = 1 + random.below(2);
  }
  return touches;
}

void apply_touch(Playhouse& house, const Touch& touch) {
  if (touch.kind == Touch::advance) house.advance();
  if (touch.kind == Touch::select) house.select(touch.number);
  if (touch.kind == Touch::choose) static_cast<void>(house.choose(touch.number));
  if (touch.kind == Touch::pace) house.fast_forward(touch.number == 1 ? 1 : 6);
  if (touch.kind == Touch::skip) house.skip();
  if (touch.kind == Touch::press || touch.kind == Touch::release)
    house.hold_skip(touch.kind == Touch::press);
  if (touch.kind == Touch::stop) house.stop();
}

std::string events_text(Playhouse& house) {
  std::string text;
  while (const auto e = house.engine.poll()) {
    text += fmt::format("{} {} {} {} {} {} {} {} {}\n", e->time.count(), name_of(e->kind), e->id,
                        e->command ? e->command->text : "", e->skipped, name_of(e->reason), e->text,
                        e->option, e->actor);
  }
  return text;
}

struct ItemText {
  std::string operator()(const Placement& p) const {
    return fmt::format("{} {} {} {}", p.position.x, p.position.y, p.scale, p.alpha);
  }
  std::string operator()(const SpriteItem& s) const {
    return fmt::format("sprite {} {} {}", s.sequence, s.frame, (*this)(s.placement));
  }
  std::string operator()(const TextItem& t) const {
    return fmt::format("text {} {} {} {}", t.text, t.revealed, format_color(t.style->color),
                       (*this)(t.placement));
  }
  std::string operator()(const RectItem& r) const {
    return fmt::format("rect {} {} {}", r.size.y, format_color(r.color), (*this)(r.placement));
  }
  std::string operator()(const PanelItem& p) const {
    return fmt::format("panel {} {} {} {} {}", p.corner.x, p.corner.y, p.size.x, p.size.y, p.alpha);
  }
  std::string operator()(const Effect& e) const { return fmt::format("fx {}", e.time.count()); }
  std::string operator()(const GroupItem& g) const { return "group " + (*this)(g.placement); }
  std::string operator()(const MaskStart& /*mark*/) const { return "mask"; }
  std::string operator()(const GroupEnd& /*mark*/) const { return "end"; }
};

// The journal, and the options that were taken.
std::string memory_text(const Playhouse& house) {
  const TriggerState& state = house.director().triggers.state;
  std::string text;
  for (const auto& [id, played] : state.journal) text += fmt::format("{}*{} ", id, played.times);
  for (const auto& [id, options] : state.once) {
    for (const OnceOption& option : options) text += fmt::format("{}:{} ", id, option.taken);
  }
  return text;
}

// The events since the last call, the picture, the flags, the memory and the music.
std::string moment_text(Playhouse& house) {
  std::string text = events_text(house);
  for (const DrawItem& item : house.engine.draw_list().items)
    text += std::visit(ItemText(), item) + '\n';
  for (const auto& [name, value] : house.director().flags)
    text += name + std::visit([](const auto& plain) { return fmt::format("={} ", plain); }, value);
  const SoundSpec* music = house.director().soundtrack.music();
  return text + memory_text(house) + (music ? music->src : "silence");
}

// Answers as a skip would; a choice that would stop one gets its first option.
void answer_wait(Playhouse& house) {
  const RunningStep* open = house.runner().dialogue();
  if (!open) {  // or else a scene holds
    return house.director().performing()->awaits_advance() ? house.advance() : house.skip();
  }
  const ScriptStep& step = open->step();
  if (step.type == StepType::say) return house.advance();
  const int option = step.skip_branch ? static_cast<int>(open->offered.size()) : 1;
  REQUIRE_OK(house.engine.direct([&](Director& director) {
    return step.type == StepType::choice
               ? director.choose(option)
               : director.finish_dialog(std::get<std::string>(*step.skip_branch));
  }));
}

struct Aftermath {
  StageState stage;
  Flags flags;
  std::string music, tokens;
  Time length{};
  std::string memory;
};

// Lets all come to rest before each answer. From `skip_at` on, it skips whenever no scene plays.
Aftermath sit_through(const std::shared_ptr<MemoryFiles>& files, Time skip_at) {
  Playhouse house(files, /*stand_ins=*/true);
  house.play("x");
  house.run(0ms);
  while (house.director().performing()) {
    const Time to_skip = skip_at - house.director().clock();
    if (to_skip <= Time::zero() && !house.director().playing()) house.skip();
    if (!house.director().performing()) break;
    const auto wait = house.director().time_to_turning_point();
    wait ? house.run(to_skip > Time::zero() ? std::min(*wait, to_skip) : *wait)
         : answer_wait(house);
  }
  house.heard();
  const SoundSpec* music = house.director().soundtrack.music();
  Aftermath after{house.stage(),
                  house.director().flags,
                  music ? music->src : "",
                  "",
                  house.director().clock(),
                  memory_text(house)};
  for (auto& [name, actor] : after.stage.actors) actor.animation_start = actor.emote_start = {};
  for (const Event& event : house.events) {
    REQUIRE(event.kind != EventKind::error);
    if (event.command && !event.command->cosmetic) after.tokens += event.command->text + ' ';
  }
  return after;
}

}  // namespace

TEST_CASE("any cutting of time gives one trace and one picture") {
  for (unsigned seed = 0; seed < seed_count; ++seed) {
    RandomScript random(seed);
    const auto files = random.project(seed % 4 == 0);
    INFO("seed " << seed << ": " << random.text);
    Playhouse whole(files, true), cut(files, true);
    for (Playhouse* house : {&whole, &cut}) {
      house->play("x");
      house->run(0ms);
    }
    for (const Touch& touch : random_touches(random, Touch::release)) {
      whole.run(touch.after);
      for (Time left = touch.after; left > Time::zero();) {
        const Time step =
            std::min(left, random.below(2) == 0 ? 50ms : Time(random.below(flicks_per_second / 9)));
        cut.run(step);
        left -= step;
      }
      REQUIRE(moment_text(cut) == moment_text(whole));
      apply_touch(whole, touch);
      apply_touch(cut, touch);
    }
  }
}

TEST_CASE("a skip at any moment leaves what watching leaves") {
  unsigned shortened = 0;
  for (unsigned seed = 0; seed < seed_count; ++seed) {
    RandomScript random(seed);
    const auto files = random.project(false);
    const Aftermath watched = sit_through(files, Time::max());
    for (const int percent : {0, random.below(50), random.below(100)}) {
      INFO("seed " << seed << " at " << percent << "%: " << random.text);
      const Aftermath skipped = sit_through(files, watched.length * percent / 100);
      REQUIRE(skipped.tokens == watched.tokens);
      REQUIRE(skipped.music == watched.music);
      REQUIRE(skipped.memory == watched.memory);
      REQUIRE(skipped.flags == watched.flags);
      REQUIRE(skipped.stage == watched.stage);
      shortened += skipped.length < watched.length ? 1 : 0;
    }
  }
  CHECK(shortened > 2 * seed_count);
}

TEST_CASE("a snapshot at any moment gives a new player the same events and pictures") {
  unsigned restores = 0;
  for (unsigned seed = 0; seed < seed_count; ++seed) {
    RandomScript random(seed);
    const auto files = random.project(seed % 4 == 0);
    INFO("seed " << seed << ": " << random.text);
    Playhouse first(files, true);
    for (int scenes = random.below(3); scenes > 0; --scenes)
      first.play(fmt::format("s{}", scenes - 1));
    first.play("x");
    std::optional<Playhouse> second;
    for (const Touch& touch : random_touches(random, Touch::skip)) {
      first.run(touch.after);
      if (second) second->run(touch.after);
      // Some are taken before the events are polled, and some after.
      const bool saves = first.director().current() != 0 && random.below(3) == 0;
      if (!saves || random.below(2) == 0) {
        const std::string expected = moment_text(first);
        if (second) REQUIRE(moment_text(*second) == expected);
      }
      if (saves) {
        second.emplace(files, true).fast_forward(first.director().fast_forward());
        REQUIRE_OK(second->engine.restore(*first.engine.save()));
        REQUIRE(moment_text(*second) == moment_text(first));
        ++restores;
      }
      apply_touch(first, touch);
      if (second) apply_touch(*second, touch);
    }
  }
  CHECK(restores > 2 * seed_count);
}

TEST_CASE("lock comes first and unlock comes last and once by every way out") {
  std::set<EndReason> ways;
  for (unsigned seed = 0; seed < 2 * seed_count; ++seed) {
    RandomScript random(seed);
    const auto files = random.project(seed % 2 == 0);
    INFO("seed " << seed << ": " << random.text);
    if (seed % 23 == 0) files->remove("face.png");
    if (seed % 29 == 0) files->put("cutscenes/x.json", random.text.substr(0, 50));
    Playhouse house(files, true);
    house.play("x");
    if (seed % 31 == 0) house.stop();  // while it loads
    for (const Touch& touch : random_touches(random, Touch::stop)) {
      house.run(touch.after);
      apply_touch(house, touch);
    }
    house.stop();
    house.heard();
    const std::vector<Event>& events = house.events;
    const auto count = [&](EventKind kind) {
      return std::ranges::count(events, kind, &Event::kind);
    };
    REQUIRE(events.front().kind == EventKind::lock);
    REQUIRE(events.end()[-2].kind == EventKind::end);
    REQUIRE(events.back().kind == EventKind::unlock);
    REQUIRE(count(EventKind::lock) + count(EventKind::unlock) == 2);
    REQUIRE(count(EventKind::duck) == count(EventKind::unduck));
    ways.insert(events.end()[-2].reason);
  }
  CHECK(ways ==
        std::set{EndReason::finished, EndReason::skipped, EndReason::stopped, EndReason::failed});
}
