// The rules for times, tracks, tokens, chains and the mix.
#include "tests/tools/check/checked.hpp"

namespace flipbook::test {

TEST_CASE_METHOD(Checked, "what lies past the end is a warning") {
  const auto [before, after, place] = GENERATE(table<std::string, std::string, std::string>({
      {R"({"kind": "cue", "cues": [{"token": "SETFLAG:a", "t": )", "}]}", "cues[0].t"},
      {R"({"clip": "c", "keyframes": [{"x": 9, "t": )", "}]}", "keyframes[0].t"},
      {R"({"kind": "fx", "preset": "blur", "keyframes": [{"opacity": 1, "t": )", "}]}",
       "keyframes[0].t"},
      {R"({"kind": "audio", "src": "audio/half.wav", "at": )", "}", "at"},
      {R"({"kind": "text", "text": "a", "in": )", "}", "in"},
  }));
  put_tracks(before + "2000" + after);
  finds_nothing();
  put_tracks(before + R"("end+1")" + after);
  finds_only("warning: scenes/a.json: tracks[0]." + place + ": ",
             "2001 ms is past the scene's end at 2000 ms");
}

TEST_CASE_METHOD(Checked, "a track that never shows is a warning") {
  const auto [track, why] = GENERATE(table<std::string, std::string>({
      {R"({"clip": "c", "in": 500, "out": 499})", "before the track starts"},
      {R"({"clip": "c", "alpha": 0})", "alpha is always 0"},
      {R"({"clip": "c", "out": 500, "keyframes": [{"t": 500, "alpha": 0}, {"t": 900, "alpha": 1}]})",
       "alpha is always 0"},
      {R"({"clip": "c", "scale": 0})", "scale is 0"},
      {R"({"clip": "c", "x": 649})", "off the stage"},
      {R"({"kind": "text", "text": "a", "y": -200})", "off the stage"},
      {R"({"kind": "fx", "preset": "blur", "opacity": 0})", "opacity is always 0"},
      {R"({"kind": "text", "captions": "shot"}, {"id": "shot", "clip": "c"})", "has no captions"},
  }));
  put_tracks(track);
  finds_only("warning: scenes/a.json: tracks[0]", why);
}

TEST_CASE_METHOD(Checked, "a track that shows only for a moment, or only in part, is fine") {
  put_tracks(R"({"clip": "c", "x": 647},
      {"clip": "c", "keyframes": [{"t": 100, "x": -900}, {"t": 110, "x": 90000}]},
      {"clip": "c", "keyframes": [{"t": 107, "alpha": 0}, {"t": 108, "alpha": 1}, {"t": 109, "alpha": 0}]})");
  finds_nothing();
}

TEST_CASE_METHOD(Checked, "a scene of stills needs a duration") {
  put("scenes/a.json", R"({"tracks": [{"kind": "text", "text": "a"}]})");
  finds_only("warning: scenes/a.json: duration: ", "lasts no time");
}

TEST_CASE_METHOD(Checked, "a marker that the trim cuts off is a warning") {
  put_clip("c", R"("fps": 10, "source": {"file": "c.mp4", "hash": "0", "from": 3000})");
  const auto mark = [&](const std::string& source) {
    put_tracks(R"({"id": "shot", "clip": "c"})",
               R"("markers": {"boom": {"track": "shot", "source": )" + source + "}},");
  };
  mark("3500");
  finds_nothing();
  mark("4200");
  finds_only("warning: scenes/a.json: markers.boom", "holds 3000 to 4000 ms");
  mark("2999");
  finds_only("warning: scenes/a.json: markers.boom", "the clip's start");
}

TEST_CASE_METHOD(Checked, "a marker whose track is out before its picture is a warning") {
  put_clip("c", R"("fps": 10, "source": {"file": "c.mp4", "hash": "0", "from": 3000})");
  const std::string marker = R"("markers": {"boom": {"track": "shot", "source": 3500}},)";
  put_tracks(R"({"id": "shot", "clip": "c", "in": 100, "out": 600})", marker);
  finds_nothing();
  put_tracks(R"({"id": "shot", "clip": "c", "in": 100, "out": 599})", marker);
  finds_only("warning: scenes/a.json: markers.boom", "falls at 600 ms");
}

TEST_CASE_METHOD(Checked, "tokens are held to the player's verbs and the game's") {
  put("flipbook.json", R"({"tokens": {
      "WARP": {"args": [{"name": "room", "values": ["hall", "cellar"]}, {"name": "delay", "type": "number"}]},
      "SHOW": {"args": [{"name": "what", "type": "scene"}]},
      "HUM": {"args": [{"name": "tune", "type": "audio"}]},
      "SAVE": {"inScenes": false}}})");
  for (const char* token : {"WARP:hall", "WARP:cellar|5", "WARP:delay=5|room=hall", "SHOW:a",
                            "HUM:audio/half.wav", "REWINDSCENE:a"}) {
    put_token(token);
    finds_nothing();
  }
  for (const auto& [token, severity, words] : std::vector<std::array<std::string, 3>>{
           {"WRAP:hall", "warning", R"(did you mean "WARP")"},
           {"WARP", "warning", "room is missing"},
           {"WARP:celar", "error", R"(did you mean "cellar")"},
           {"WARP:hall|soon", "error", "must be a number"},
           {"WARP:hall|1|2", "error", "takes at most 2"},
           {"WARP:hall|dealy=1", "error", R"(did you mean "delay")"},
           {"SHOW:outro", "error", R"(there is no scene "outro")"},
           {"HUM:audio/no.wav", "error", "there is no sound"},
           {"SAVE", "error", "may not be used in a scene"},
           {"PLAYSCENE:outro", "error", R"(there is no scene "outro")"},
           {"PLAYCUTSCENE:gate", "error", R"(there is no cutscene "gate")"},
           {"SOUND:audio/half.wav|loud", "error", "loud"},
           {"WAIT:500", "error", "WAIT"}}) {
    put_token(token);
    finds_only(severity + ": scenes/a.json: tracks[0].cues[0].token: ", words);
  }
}

TEST_CASE_METHOD(Checked, "any verb is fine in a project that declares none") {
  put_token(GENERATE("WRAP:hall", "ROUND:2", "GETFLAG:a"));
  finds_nothing();
}

TEST_CASE_METHOD(Checked, "a slip in one of the player's verbs is a warning") {
  put_token("SETFALG:a");
  finds_only("warning: scenes/a.json: tracks[0].cues[0].token: ", R"(did you mean "SETFLAG"?)");
}

TEST_CASE_METHOD(Checked, "a duration that looks like seconds is a warning") {
  put("scenes/a.json", R"({"duration": 2.5, "tracks": [{"clip": "c"}]})");
  finds_only("warning: scenes/a.json: duration: ", "for 2.5 seconds, write 2500");
}

TEST_CASE_METHOD(Checked, "a chain of scenes that never ends is found once") {
  put("scenes/a.json", R"({"duration": 0, "onEnd": ["PLAYSCENE:b", "PLAYSCENE:c"]})");
  put("scenes/b.json", R"({"duration": 0, "onEnd": ["PLAYSCENE:c"]})");
  put("scenes/c.json", R"({"duration": 9, "onEnd": ["REWINDSCENE:a"]})");
  finds_nothing();
  put("scenes/c.json", R"({"duration": 9, "onEnd": ["PLAYSCENE:a"]})");
  finds_only("warning: scenes/c.json: onEnd[0]: ", "a -> b -> c -> a never ends");
  put("scenes/c.json", R"({"duration": 0, "onEnd": ["PLAYSCENE:a"]})");
  finds_only("error: scenes/c.json: onEnd[0]: ", "takes no time");
  options.targets = {{core::Target::Kind::scene, "scenes/a.json"}};
  finds_only("error: scenes/c.json: ", "a -> b -> c -> a");
}

TEST_CASE_METHOD(Checked, "a mix that clips is found by mixing it") {
  const auto mix = [&](const std::string& second) {
    put_tracks(R"({"kind": "audio", "src": "audio/half.wav"}, )" + second);
  };
  SECTION("full scale is not too much") {
    mix(R"({"kind": "audio", "src": "audio/half.wav"})");
    finds_nothing();
  }
  SECTION("0.5 + 0.75 is 1.9 dB over") {
    mix(R"({"kind": "audio", "src": "audio/half.wav", "at": 600, "vol": 1.5})");
    finds_only("warning: scenes/a.json: tracks[1]: ", "1.9 dB over full scale at 60");
  }
  SECTION("a token's sound counts") {
    mix(R"({"kind": "cue", "cues": [{"t": 600, "token": "SOUND:audio/half.wav|1.5"}]})");
    finds_only("warning: scenes/a.json: tracks[1].cues[0].token: ", "by 0.80 or less");
  }
  SECTION("keyframes count in place of vol") {
    mix(R"({"kind": "audio", "src": "audio/half.wav", "vol": 0.1, "keyframes": [{"t": 0, "vol": 0}, {"t": 500, "vol": 1.5}]})");
    finds_only("warning: scenes/a.json: tracks[1]: ", "1.9 dB over full scale at 500");
  }
  SECTION("so does a nested scene, up to its group's out") {
    put("scenes/b.json",
        R"({"tracks": [{"kind": "audio", "src": "audio/half.wav", "at": 600, "vol": 1.5}]})");
    mix(R"({"kind": "group", "tracks": [{"kind": "scene", "scene": "b"}]})");
    finds_only("warning: scenes/a.json: tracks[1].tracks[0]: ", "1.9 dB over full scale at 600");
    mix(R"({"kind": "group", "out": 500, "tracks": [{"kind": "scene", "scene": "b"}]})");
    finds_nothing();
  }
  SECTION("and what rings over a loop's seam") {
    put("scenes/a.json", R"({"duration": 2000, "loopFrom": 0, "loopTo": 1000, "tracks": [
      {"kind": "audio", "src": "audio/half.wav", "at": 100, "trimEnd": 200, "vol": 1.5},
      {"kind": "audio", "src": "audio/half.wav", "at": 600}]})");
    finds_only("warning: scenes/a.json: tracks[0]: ", "at 100 ms of the second lap");
  }
  SECTION("ducking makes room") {
    put_tracks(R"({"kind": "audio", "src": "audio/half.wav", "vol": 1.5, "duckUnderVoice": 0.5},
                  {"kind": "audio", "src": "audio/half.wav", "bus": "voice"})");
    finds_nothing();
  }
  SECTION("loud sounds that cancel do not clip") {
    put("audio/inverse.wav", steady_wav(1000, -16384));
    mix(R"({"kind": "audio", "src": "audio/inverse.wav", "vol": 1.5})");
    finds_nothing();
  }
  SECTION("nor do those that follow one another, or are muted") {
    mix(R"({"kind": "audio", "src": "audio/half.wav", "at": 1000, "vol": 1.5},
           {"kind": "audio", "src": "audio/half.wav", "vol": 1.5, "muted": true})");
    finds_nothing();
  }
}

}  // namespace flipbook::test
