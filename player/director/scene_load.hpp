// How the director gets its scenes and cutscenes. It reads no file itself.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "formats/base/paths.hpp"
#include "player/cutscene/script.hpp"

namespace flipbook::core {

struct Target {
  enum class Kind { scene, clip, cutscene, scene_text, cutscene_text };

  Kind kind = Kind::scene;
  std::string path;  // of the file or the clip's folder; for a text, its name
  std::string json;  // for a text

  std::string id() const {
    if (is_text()) return path;
    if (kind == Kind::clip) return std::string(path.empty() ? "clip" : file_name(path));
    return std::string(file_stem(path));
  }
  bool is_cutscene() const { return kind == Kind::cutscene || kind == Kind::cutscene_text; }
  bool is_text() const { return kind == Kind::scene_text || kind == Kind::cutscene_text; }
  bool operator==(const Target&) const = default;
};

struct Request {
  Target target;
  std::optional<double> rewind_speed;
  std::optional<Time> from;  // as if sought there before it starts
  bool open_ended = false;   // a cutscene that takes more steps from code
  std::uint64_t laps = 0;    // made before `from`, when it is loaded again: for clips that stream

  bool operator==(const Request&) const = default;
};

// One scene or cutscene on its way into memory, and then what keeps it there. Dropping it cancels
// it.
class SceneLoad {
 public:
  enum class Stage {
    opening,
    opened,    // ducks() is known
    resolved,  // timeline(), script() and fingerprint() are known
    ready,
    failed,  // timeline() is null unless the scene's own file was valid
  };

  virtual ~SceneLoad() = default;

  // Offline, this waits and answers only ready or failed.
  virtual Stage stage() = 0;
  virtual void wait_until_resolved() = 0;
  virtual bool ducks() const = 0;
  virtual std::shared_ptr<const Timeline> timeline() const = 0;
  virtual std::shared_ptr<const Script> script() const = 0;  // null for a scene
  virtual std::uint64_t fingerprint() const = 0;  // of its own file, however that is spaced
  virtual Diagnostics take_diagnostics() = 0;     // from `resolved` on
};

class SceneLoader {
 public:
  virtual ~SceneLoader() = default;

  // With `open_now`, the scene's own file has been read by the time this returns.
  virtual std::shared_ptr<SceneLoad> load(const Request& request, bool open_now) = 0;
};

}  // namespace flipbook::core
