// A cutscene with its labels, tokens, translations and pictures resolved. It never changes once it
// is made.
//
// The steps of a file that it calls follow each call, in the same list. So the runner needs no
// stack, and a snapshot finds its place in a callee, before or after a patch, as it does anywhere
// else.
#pragma once

#include "player/cutscene/once.hpp"
#include "player/cutscene/stage.hpp"
#include "player/timeline/event.hpp"
#include "player/timeline/resolve.hpp"

namespace flipbook::core {

inline constexpr std::size_t max_call_depth = 32;
inline constexpr std::size_t max_called_steps = 100'000;  // counting a file's at each call of it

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

struct Script;

struct Instruction {
  const ScriptStep* step = nullptr;
  std::string place;                    // in the file
  std::optional<std::uint32_t> index;   // in Script::by_index; none for a step from code
  std::optional<std::uint32_t> parent;  // likewise: the timeline that it is an action of
  std::uint32_t position = 0;           // among that one's actions, else in Script::steps
  std::uint32_t scope = 0;              // in Script::scopes
  std::uint32_t first_once = 0;         // of its options, in Scope::once
  bool closes = false;                  // it is one of Callee::closing
  SpokenLine line;
  std::shared_ptr<const Command> command;
  std::string json;                  // of one of the game's own steps
  Named<std::string> fields;         // the same, one by one
  std::vector<Instruction> actions;  // of a timeline: by start, then in file order
  const Script* brings = nullptr;    // of a call from code: the script that it is the start of
};

struct Callee {
  Cutscene source;
  std::string file;
  OnceOptions once;
  std::array<ScriptStep, 2>
      closing;                     // after its own steps: a sync, and a `call` that is the return
  std::vector<Instruction> steps;  // until they have been copied to each call
};

// The steps of the script's own file, or those that one call brings in.
struct Scope {
  const Cutscene* source = nullptr;
  const OnceOptions* once = nullptr;
  std::string id, file;
  std::uint32_t outer = 0;           // the scope of its call
  std::uint32_t first = 0, end = 0;  // in Script::steps, with those of its own calls
  bool skippable = true;             // and so is each that it is called from
  std::map<std::string, std::uint32_t, std::less<>> labels;  // into Script::steps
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
  std::vector<const Instruction*> by_index;  // those in timelines too
  std::vector<std::uint32_t> outline;        // the key of each, by index
  std::vector<Scope> scopes;                 // its own, and then in the order of their calls
  OnceOptions once;

  std::map<std::string, std::shared_ptr<Callee>> callees;  // by id; null if it cannot be read
  std::uint64_t called_print = 0;                          // the fingerprint of their files
  bool is_whole = true;  // else a call has been refused, and it must not run

  bool stand_ins = false;  // whether the next two were loaded, to be drawn
  std::optional<std::uint32_t> backdrop;
  std::map<std::string, Costume, std::less<>> costumes;

  const Scope& scope_of(const Instruction& one) const { return scopes[one.scope]; }
  // Each may give null: for a name that its file lacks, and for what no timeline or call holds.
  const Instruction* label(const Instruction& from, std::string_view name) const;
  const Instruction* outer_of(const Instruction& one) const;
};

// Opens callees, clips, images, sounds and strings, and decodes no frame. A missing or damaged
// asset is an error, but still gives a script, as it does a timeline.
class ScriptResolver {
 public:
  ScriptResolver(const ResolveContext& context, std::string file,
                 std::vector<std::string> own_types = {});

  std::shared_ptr<const Script> resolve(Cutscene cutscene, std::string id, bool stand_ins);
  // A step from code, for the `script` that was resolved before, which must outlive it. It may add
  // sequences and fonts. Null for a call that is refused.
  std::shared_ptr<const Instruction> resolve(ScriptStep step, const Script& script);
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
  void dress_stand_ins(Script& script, const Scope& scope);

  // script_calls.cpp
  std::vector<Instruction> instructions_of(const Cutscene& cutscene);
  void lay_out(Script& script, std::vector<Instruction> steps);
  void add_steps(Script& script, std::vector<Instruction> steps);
  const Callee* callee_of(Script& script, const Instruction& call);

  const FileSource& files_;
  std::vector<std::string> own_types_;
  std::uint32_t once_count_ = 0;  // so far, in `file_`
  std::size_t called_steps_ = 0;
  std::string file_;  // that is being resolved
  Project project_;
  Translator translate_;
  SceneAssets assets_;
};

}  // namespace flipbook::core
