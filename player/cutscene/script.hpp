// A cutscene with its labels, tokens, translations and pictures resolved. It never changes once it
// is made.
#pragma once

#include "player/cutscene/stage.hpp"
#include "player/timeline/event.hpp"
#include "player/timeline/resolve.hpp"

namespace flipbook::core {

// The words of a say or a choice, in the player's language.
struct SpokenLine {
  std::string speaker, language;
  Wording text;
  std::vector<Wording> options;
  std::optional<std::uint32_t> portrait;  // a sequence
  Size portrait_size;
  std::vector<std::uint32_t> stills;  // that, and its icons
  std::string voice;                  // the file that is played
  Time voice_length{};                // 0 when there is none, or it cannot be read
  Role role;
};

struct Instruction {
  const ScriptStep* step = nullptr;
  std::string place;                    // in the file
  std::optional<std::uint32_t> index;   // in Script::by_index; none for a step from code
  std::optional<std::uint32_t> parent;  // likewise: the timeline that it is an action of
  std::uint32_t position = 0;           // among that one's actions, else in Script::steps
  SpokenLine line;
  std::shared_ptr<const Command> command;
  std::string json;                  // of one of the game's own steps
  Named<std::string> fields;         // the same, one by one
  std::vector<Instruction> actions;  // of a timeline: by start, then in file order
};

struct Costume {
  const StandIn* stand_in = nullptr;
  std::map<std::string, std::uint32_t, std::less<>> clips;  // sequences, by animation
};

struct Script {
  Cutscene source;
  // Its id, stage, language and sequences. It has no layers: the stage is drawn in their place.
  Timeline timeline;
  std::vector<Instruction> steps;
  std::vector<const Instruction*> by_index;                  // those in timelines too
  std::map<std::string, std::uint32_t, std::less<>> labels;  // into `steps`
  std::vector<std::uint32_t> outline;                        // the key of each, by index

  bool stand_ins = false;  // whether the next two were loaded, to be drawn
  std::optional<std::uint32_t> backdrop;
  std::map<std::string, Costume, std::less<>> costumes;
};

// Opens clips, images, sounds and strings, and decodes no frame. A missing or damaged asset is an
// error, but still gives a script, as it does a timeline.
class ScriptResolver {
 public:
  ScriptResolver(const ResolveContext& context, std::string file);

  std::shared_ptr<const Script> resolve(Cutscene cutscene, std::string id, bool stand_ins);
  // A step from code, for the script that was resolved before. It may add sequences and fonts.
  std::shared_ptr<const Instruction> resolve(ScriptStep step);
  const std::vector<Sequence>& sequences() const { return assets_.sequences; }
  const Locale& locale() const { return assets_.locale; }
  std::vector<std::string> take_markup_fonts();  // that have been named since the last call
  // The images and fonts that a step's own words name, in the player's language. It opens none.
  std::vector<std::string> files_in_markup(const ScriptStep& step);
  const Project& project() const { return project_; }

  Diagnostics diagnostics;  // the owner empties it

 private:
  Instruction instruction_of(const ScriptStep& step, const std::string& place);
  SpokenLine line_of(const ScriptStep& step, const Place& place);
  void cast(const ScriptStep& step, const Place& place, SpokenLine& line);
  std::shared_ptr<const Command> command_of(const std::string& token, const Place& place);
  void dress_stand_ins(Script& script);

  std::string file_;
  Project project_;
  Translator translate_;
  SceneAssets assets_;
};

}  // namespace flipbook::core
