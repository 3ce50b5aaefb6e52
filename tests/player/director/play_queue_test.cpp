#include "tests/player/director/props.hpp"

using namespace flipbook::test;

TEST_CASE("a queue loads one item ahead and knows what led to each") {
  PropLoader loader;
  PlayQueue queue(loader);
  for (const char* id : {"a", "b", "c"}) queue.add(request_for(id), /*notes_ancestors=*/true);
  queue.load(queue.front());
  CHECK(queue.load_second());
  CHECK(loader.asked == "ab");
  queue.pop();
  queue.load(queue.front());
  CHECK(loader.asked == "ab");
  CHECK(queue.current() == 2);
  CHECK(queue.front().ancestors == std::vector<std::string>{"scenes/a.json"});
}

TEST_CASE("what was expected is loaded once unless the loads are dropped") {
  PropLoader loader;
  PlayQueue queue(loader);
  queue.expect(request_for("a"));
  queue.expect(request_for("a"));
  queue.add(request_for("a"), /*notes_ancestors=*/false);
  queue.load(queue.front());
  CHECK(loader.asked == "a");
  queue.expect(request_for("a"));
  queue.drop_loads();
  queue.load(queue.front());
  CHECK(loader.asked == "aaa");
}
