#include "tests/player/director/props.hpp"

using namespace flipbook::test;

namespace {

struct Log {
  void rush(std::string_view token) {
    const auto command = std::make_shared<const Command>(command_for(token));
    if (events.survives_rush(*command)) events.add(EventKind::token, 1, {}).command = command;
  }

  StepClock clock;
  EventLog events{clock};
};

}  // namespace

TEST_CASE_METHOD(Log, "an event is as late as what is left of the step") {
  clock.begin(50ms, 50ms);
  clock.take({20ms, 20ms});
  events.add(EventKind::start, 7, 20ms);
  CHECK(events.poll()->late == 30ms);
  CHECK_FALSE(events.poll());
}

TEST_CASE_METHOD(Log, "of a replay the game hears only the errors") {
  events.replaying = true;
  for (const EventKind kind : {EventKind::start, EventKind::error, EventKind::warning})
    events.add(kind, 1, {});
  CHECK(drain(events) == "error");
}

TEST_CASE_METHOD(Log, "a rush keeps its lasting tokens and its last change of music") {
  for (const char* token : {"MUSIC:a.wav", "A", "SOUND:s.wav", "MUSIC:b.wav"}) rush(token);
  events.end_rush();
  rush("STOPMUSIC");
  CHECK(drain(events) == "0:A 0:MUSIC:b.wav 0:STOPMUSIC");
}

TEST_CASE_METHOD(Log, "saved events that are still waiting come once") {
  for (const char* token : {"A", "B", "C"}) rush(token);
  const std::vector<Event> saved(events.unpolled().begin(), events.unpolled().end());
  events.poll();
  rush("D");
  events.drop_twins(saved);
  events.resume(saved);
  CHECK(drain(events) == "0:D 0:A 0:B 0:C");
}
