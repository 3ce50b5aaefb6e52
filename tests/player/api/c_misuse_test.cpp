// Null, wrong and out-of-order calls to the C API.
#include <cmath>
#include <cstddef>

#include <flipbook/flipbook.h>

#include "tests/support/test.hpp"

namespace {

// Calls `function` with every argument zero, which for the player means null.
template <class Result, class... Args>
Result with_zeros(Result (*function)(Args...)) {
  return function(Args()...);
}

}  // namespace

TEST_CASE("every call survives a null player") {
  for (const flipbook_status status : {with_zeros(flipbook_create),
                                       with_zeros(flipbook_play),
                                       with_zeros(flipbook_play_json),
                                       with_zeros(flipbook_fire),
                                       with_zeros(flipbook_update),
                                       with_zeros(flipbook_update_unscaled),
                                       with_zeros(flipbook_stop),
                                       with_zeros(flipbook_set_paused),
                                       with_zeros(flipbook_set_fast_forward),
                                       with_zeros(flipbook_seek),
                                       with_zeros(flipbook_step_frames),
                                       with_zeros(flipbook_reload),
                                       with_zeros(flipbook_input),
                                       with_zeros(flipbook_set_flag),
                                       with_zeros(flipbook_clear_flag),
                                       with_zeros(flipbook_set_language),
                                       with_zeros(flipbook_set_captions),
                                       with_zeros(flipbook_set_reduced_flashing),
                                       with_zeros(flipbook_set_memory_budget),
                                       with_zeros(flipbook_set_skip_style),
                                       with_zeros(flipbook_set_volume),
                                       with_zeros(flipbook_pull_audio),
                                       with_zeros(flipbook_renderer_create),
                                       with_zeros(flipbook_draw),
                                       with_zeros(flipbook_replay),
                                       with_zeros(flipbook_set_actor),
                                       with_zeros(flipbook_set_mark),
                                       with_zeros(flipbook_set_camera),
                                       with_zeros(flipbook_clear_world),
                                       with_zeros(flipbook_choose),
                                       with_zeros(flipbook_finish_dialog),
                                       with_zeros(flipbook_register_step),
                                       with_zeros(flipbook_begin_cutscene),
                                       with_zeros(flipbook_run_step),
                                       with_zeros(flipbook_load_triggers),
                                       with_zeros(flipbook_report_room),
                                       with_zeros(flipbook_report_position),
                                       with_zeros(flipbook_report_event),
                                       with_zeros(flipbook_forget_played),
                                       with_zeros(flipbook_save),
                                       with_zeros(flipbook_restore),
                                       with_zeros(flipbook_list),
                                       with_zeros(flipbook_read_file),
                                       with_zeros(flipbook_set_cutscene_style),
                                       with_zeros(flipbook_evaluate),
                                       with_zeros(flipbook_set_auto_advance),
                                       with_zeros(flipbook_get_backlog),
                                       with_zeros(flipbook_clear_backlog),
                                       with_zeros(flipbook_compose),
                                       with_zeros(flipbook_compose_groups)}) {
    CHECK(status == FLIPBOOK_ERROR_USAGE);
  }
  for (const void* answer : std::initializer_list<const void*>{
           with_zeros(flipbook_last_error), with_zeros(flipbook_poll),
           with_zeros(flipbook_get_stage), with_zeros(flipbook_get_state),
           with_zeros(flipbook_marker_at), with_zeros(flipbook_get_flag),
           with_zeros(flipbook_next_flag)}) {
    CHECK(answer == nullptr);
  }
  CHECK(with_zeros(flipbook_option_at) == 0);
  CHECK_FALSE(with_zeros(flipbook_revise_audio));
  CHECK(with_zeros(flipbook_times_played) == 0);
  with_zeros(flipbook_destroy);
  with_zeros(flipbook_renderer_destroy);
  with_zeros(flipbook_renderer_abandon);
}

TEST_CASE("wrong options make no player") {
  const flipbook_files incomplete{sizeof incomplete};
  constexpr std::size_t size = sizeof(flipbook_options);
  for (const flipbook_options& options :
       std::initializer_list<flipbook_options>{{},
                                               {.size = size, .files = &incomplete},
                                               {.size = size, .threads = -2},
                                               {.size = size, .audio = 9},
                                               {.size = size, .sample_rate = 5}}) {
    flipbook_player* player = nullptr;
    CHECK(flipbook_create(&options, &player) == FLIPBOOK_ERROR_USAGE);
    CHECK(player == nullptr);
  }
}

TEST_CASE("fields past a struct's stated size are not read") {
  const flipbook_options older{
      .size = offsetof(flipbook_options, threads), .threads = -2, .audio = 9};
  flipbook_player* player = nullptr;
  CHECK(flipbook_create(&older, &player) == FLIPBOOK_OK);
  flipbook_destroy(player);
}

TEST_CASE("wrong and out-of-order calls say why and change nothing") {
  flipbook_player* player = nullptr;
  REQUIRE(flipbook_create(nullptr, &player) == FLIPBOOK_OK);
  CHECK(flipbook_last_error(player) == nullptr);
  const auto refused = [&](flipbook_status status, const char* why) {
    CHECK(status == FLIPBOOK_ERROR_USAGE);
    CHECK_THAT(flipbook_last_error(player)->text, has_text(why));
  };
  const flipbook_play_options too_fast{sizeof too_fast, 1e9};
  const flipbook_flag nameless{sizeof nameless};
  const flipbook_viewport viewport{sizeof viewport, 4, 4};
  refused(flipbook_seek(player, 0), "nothing is playing");
  refused(flipbook_step_frames(player, 1), "nothing is playing");
  refused(flipbook_play(player, nullptr, nullptr, nullptr), "id cannot be empty");
  refused(flipbook_play(player, "a", &too_fast, nullptr), "speed");
  refused(flipbook_play_json(player, "a", nullptr, nullptr, nullptr), "null");
  refused(flipbook_fire(player, nullptr), "not a token");
  refused(flipbook_update(player, -1), "negative");
  refused(flipbook_set_fast_forward(player, 0), "from 1 to 100");
  refused(flipbook_reload(player, nullptr, 2), "null");
  refused(flipbook_input(player, 99), "no such action");
  refused(flipbook_set_flag(player, &nameless), "a name");
  refused(flipbook_set_flag(player, nullptr), "a name");
  refused(flipbook_set_volume(player, FLIPBOOK_BUS_MUSIC, NAN), "volume");
  refused(flipbook_set_volume(player, 3, 1), "no such bus");
  refused(flipbook_draw(nullptr, player, &viewport), "renderer");
  refused(flipbook_compose(player, 4, 4, nullptr), "result");

  const flipbook_actor lost{sizeof lost, "a", {NAN, 0, 0}}, askew{sizeof askew, "a", {}, 4};
  const flipbook_step_type taken{sizeof taken, "Move"};
  const flipbook_cutscene_style huge{.size = sizeof huge, .scale = 5};
  const flipbook_play_options backwards{sizeof backwards, 2};
  refused(flipbook_set_actor(player, nullptr), "a name");
  refused(flipbook_set_actor(player, &lost), "position");
  refused(flipbook_set_actor(player, &askew), "facing");
  refused(flipbook_set_mark(player, nullptr, {}), "a name");
  refused(flipbook_set_camera(player, {}, 0), "zoom");
  refused(flipbook_choose(player, 1), "no cutscene");
  refused(flipbook_finish_dialog(player, nullptr), "no cutscene");
  refused(flipbook_replay(player, 0), "no cutscene");
  refused(flipbook_run_step(player, "{}"), "no cutscene");
  refused(flipbook_run_step(player, nullptr), "null");
  refused(flipbook_begin_cutscene(player, nullptr, nullptr, nullptr), "null");
  refused(flipbook_play(player, "cutscene:a", &backwards, nullptr), "rewound");
  refused(flipbook_register_step(player, nullptr), "a name");
  refused(flipbook_register_step(player, &taken), "already");
  refused(flipbook_report_room(player, "hall"), "not been loaded");
  refused(flipbook_save(player, nullptr), "result");
  refused(flipbook_restore(player, nullptr), "null");
  refused(flipbook_set_cutscene_style(player, &huge), "scale");
  CHECK(flipbook_restore(player, "[") == FLIPBOOK_ERROR_INVALID);
  CHECK(flipbook_get_stage(player) == nullptr);
  CHECK(flipbook_update(player, INT64_MAX) == FLIPBOOK_ERROR_LIMIT);

  flipbook_renderer* renderer = nullptr;
  CHECK(flipbook_renderer_create([](void*, const char*) -> void* { return nullptr; }, nullptr,
                                 &renderer) == FLIPBOOK_ERROR_UNSUPPORTED);
  CHECK(flipbook_input(player, FLIPBOOK_ACTION_SKIP) == FLIPBOOK_OK);
  CHECK(flipbook_stop(player) == FLIPBOOK_OK);
  CHECK(flipbook_poll(player) == nullptr);
  CHECK(flipbook_get_state(player)->phase == FLIPBOOK_PHASE_IDLE);
  flipbook_destroy(player);
}

TEST_CASE("a step type with no functions lasts its duration or no time") {
  const flipbook_options options{
      .size = sizeof options, .audio = FLIPBOOK_AUDIO_OFF, .offline = true};
  flipbook_player* player = nullptr;
  REQUIRE(flipbook_create(&options, &player) == FLIPBOOK_OK);
  const flipbook_step_type bare{sizeof bare, "bare"};
  REQUIRE(flipbook_register_step(player, &bare) == FLIPBOOK_OK);
  flipbook_play_json(player, "cutscene:x",
                     R"({"steps": [{"type": "bare"}, {"type": "bare", "duration": 50}]})", nullptr,
                     nullptr);
  flipbook_update(player, FLIPBOOK_SECOND);
  CHECK(flipbook_get_stage(player)->ended);
  CHECK(flipbook_get_stage(player)->time == 50 * FLIPBOOK_MILLISECOND);
  flipbook_destroy(player);
}
