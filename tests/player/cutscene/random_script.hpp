// Seeded projects whose cutscene x uses every type of step, and always comes to an end.
#pragma once

#include "tests/player/cutscene/playhouse.hpp"

namespace flipbook::test {

class RandomScript {
 public:
  explicit RandomScript(unsigned seed) : random_(seed) {}

  int below(int limit) { return static_cast<int>(random_() % limit); }

  // With `faulty`, a step may name what is not there.
  std::shared_ptr<MemoryFiles> project(bool faulty) {
    faulty_ = faulty;
    auto files = stocked_files();
    files->put("face.png", numbered_png(1, {4, 4}));
    for (const char* id : {"s0", "s1"}) files->put(fmt::format("scenes/{}.json", id), scene());
    files->put("scenes/card.json", fill(R"({"duration": 4#d0, "tracks": [{"clip": "c"},
        {"kind": "cue", "cues": [{"t": #t, "token": #k}]}]})"));
    callees_ = 0;
    for (const char* file : {"cutscenes/c0.json", "cutscenes/c1.json"}) {
      files->put(file,
                 script(1 + below(5), one_of({"", R"("tileSize": 8, "speeds": {"walk": 500},)", "",
                                              R"("skippable": false,)"})));
      ++callees_;
    }
    text = script(5 + below(20), "");
    files->put("cutscenes/x.json", text);
    return files;
  }

  std::string text;  // of the cutscene

 private:
  std::string script(int count, const std::string& fields) {
    std::string steps;
    for (int i = 0; i < count; ++i) {
      ahead_ = [=, this] { return fmt::format(R"("L{}")", i + 1 + below(std::min(3, count - i))); };
      steps += fmt::format(R"({{"type": "label", {} "name": "L{}"}}, )", piece('w'), i);
      steps +=
          below(3) == 0 ? flow(i) : action(0, below(3) == 0 ? R"("parallel": true)" : R"("x-": 0)");
      steps += ",\n";
    }
    return script_text(steps + fmt::format(R"({{"type": "label", "name": "L{}"}})", count), fields);
  }

  // Each # becomes a piece, from left to right: arguments would be drawn in no set order.
  std::string fill(std::string_view pattern) {
    std::string out;
    for (std::size_t i = 0; i < pattern.size(); ++i)
      out += pattern[i] == '#' ? piece(pattern[++i]) : std::string(1, pattern[i]);
    return out;
  }

  std::string one_of(std::initializer_list<std::string_view> patterns) {
    return fill(patterns.begin()[below(static_cast<int>(patterns.size()))]);
  }

  std::string piece(char kind) {
    switch (kind) {
      case 'n':
        return std::to_string(below(300));
      case 't':
        return one_of({"0", "100", "100", "250", "333.3", "1#d#d#d"});
      case 'd':
        return std::to_string(below(10));
      case 'b':
        return one_of({"true", "false"});
      case 'a':
        return faulty_ && below(12) == 0 ? R"("nobody")" : one_of({R"("a")", R"("b")"});
      case 'p':
        return one_of({"[#n, #n]", "[#n, #n, #d]", R"("gate")", "#a"});
      case 'f':
        return one_of({R"("up")", R"("down")", R"("left")", R"("right")"});
      case 'e':
        return one_of({R"("linear")", R"("outBack")", R"("inOutSine")", R"("step")"});
      case 'k':
        return one_of({R"("A:#n")", R"("B")", R"("SHAKE")", R"("SETFLAG:f")", R"("CLEARFLAG:f")",
                       R"("SETFLAG:n|#d")", R"("SOUND:half.wav")", R"("MUSIC:half.wav")",
                       R"("MUSIC:quarter.wav")", R"("STOPMUSIC")"});
      case 'c':
        if (faulty_ && below(8) == 0) return R"("1 / (n - n) > 0")";
        return one_of({R"("f")", R"("not f")", R"("n < #d or f")", R"("gold % 2 == 0")",
                       R"("played('c0') == 0")", R"("gold + played('c1') < #d")"});
      case 'w':
        return below(5) == 0 ? fill(R"("when": #c,)") : "";
      case 's':
        return faulty_ && below(4) == 0 ? R"("none")" : one_of({R"("s0")", R"("s1")"});
      default:
        return ahead_();
    }
  }

  std::string scene() {
    std::string json = fill(R"({"duration": 1#d00, "keepMusic": #b, "duck": #b, "onEnd": [#k], )");
    json += one_of({"", "", R"("endMode": "hold",)", R"("skippable": false,)"});
    json += one_of(
        {"", "", R"("loopFrom": #n, "loopTo": 333.3,)", R"("loopFrom": 0, "loopTo": "end",)"});
    json += R"("tracks": [{"clip": "c", "loop": true},)";
    json += one_of({"", R"({"kind": "group", "in": #n, "tracks": [
        {"kind": "scene", "scene": "card", "in": #n, "speed": 1.#d, "loop": #b}]},)"});
    return json +
           fill(R"({"kind": "cue", "cues": [{"t": #t, "token": #k}, {"t": #t, "token": #k}]}]})");
  }

  std::string flow(int index) {
    const std::string loop = fmt::format(
        R"({{"type": "if", "flag": "lap{0}", "goto": "L{1}"}}, {{"type": "token", "token": "SETFLAG:lap{0}"}},
           {{"type": "goto", "label": "L{2}"}})",
        index, index + 1, std::max(0, index - below(3)));
    if (callees_ > 0 && below(3) == 0)
      return fill(fmt::format(R"({{"type": "call", #w "cutscene": "c{}"}})", below(callees_)));
    const std::string count = fmt::format(
        R"({{"type": "set", "flag": "i{0}", "to": "i{0} + 1"}}, {{"type": "if", "when": "i{0} < 3", "goto": "L{1}"}})",
        index, std::max(0, index - below(2)));
    const std::string menu = fmt::format(
        R"({{"type": "choice", "skipBranch": 2, "options": [{{"text": "p", "when": #c}}, {{"text": "q", "once": true, "goto": "L{}"}}]}})",
        index);
    return one_of(
        {R"({#w "type": "sync"})", R"({"type": "goto", #w "label": #l})", loop, count, menu,
         R"({"type": "end", "when": "n > 4"})", R"({"type": "if", "when": #c, "else": #l})",
         R"({"type": "if", "flag": "f", "equals": #b, "goto": #l})",
         R"({"type": "dialog", "id": "d", "skipBranch": #l})",
         R"({"type": "choice", "markup": #b, "text": "Well[pause=#t]?", "options": [{"text": "p{n}", "goto": #l}, {"text": "q"}]})",
         R"({"type": "choice", "skipBranch": 2, "options": [{"text": "p", "if": "f"}, {"text": "q", "goto": #l}]})"});
  }

  std::string action(int depth, const std::string& fields) {
    const std::string when = piece('w');
    if (depth < 2 && below(8) == 0) {
      std::string actions;
      for (int i = below(5); i >= 0; --i)
        actions += action(depth + 1, fill(R"("start": #t, "pause": #b)")) + (i > 0 ? ", " : "");
      return fmt::format(R"({{"type": "timeline", {} "tracks": [{{"actions": [{}]}}], {}}})", when,
                         actions, fields);
    }
    return "{" + when + fields + R"(, "type": )" +
           one_of({R"("wait", "duration": #t)",
                   R"("waitForInput")",
                   R"("say", "speaker": "Al", "text": "Some #n words", "portrait": "face.png")",
                   R"("say", "text": "Brief", "duration": #t, "voice": "half.wav")",
                   R"("say", "markup": true, "text": "[b]{n}[/b][pause=#t] {f} [img=face.png]")",
                   R"("token", "token": #k)",
                   R"("token", "token": #k)",
                   R"("token", "token": #k)",
                   R"("set", "flag": "gold", "to": "gold + n + #d")",
                   R"("set", "flag": "f", "to": #c)",
                   R"("playScene", "scene": #s)",
                   R"("rewindScene", "scene": #s, "speed": 3)",
                   R"("move", "actor": #a, "to": #p, "speed": 4#d0)",
                   R"("move", "actor": #a, "path": [#p, #p, #p], "duration": #t, "ease": #e)",
                   R"("route", "actor": #a, "route": [{"type": "move", "direction": #f, "steps": 2},
           {"type": "wait", "duration": #t}, {"type": "transparent", "on": #b}, {"type": "move", "direction": #f}])",
                   R"("place", "actor": #a, "at": #p)",
                   R"("spawn", "actor": #a, "at": #p)",
                   R"("despawn", "actor": #a)",
                   R"("face", "actor": #a, "to": #p)",
                   R"("animate", "actor": #a, "animation": "pose#d")",
                   R"("emote", "actor": #a, "emote": "!")",
                   R"("camera", "to": #p, "zoom": 1.#d, "duration": #t)",
                   R"("camera", "follow": #a, "duration": #t)",
                   R"("camera", "by": [#n, #n], "speed": 300)",
                   R"("cameraBack", "ease": #e)",
                   R"("shake", "duration": #t)",
                   R"("fade", "to": "out", "duration": #t)",
                   R"("fade", "to": "in")",
                   R"("flash")",
                   R"("letterbox", "on": #b)"}) +
           "}";
  }

  std::mt19937 random_;
  bool faulty_ = false;
  int callees_ = 0;                     // that have been written
  std::function<std::string()> ahead_;  // a label that is further on
};

}  // namespace flipbook::test
