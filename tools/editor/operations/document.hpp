// A scene being edited, with all that it has been. It is valid at every step, so it can always be
// saved and loaded again.
#pragma once

#include <functional>
#include <memory>

#include "formats/scene.hpp"

namespace flipbook::core::editing {

using Change = std::function<void(Scene&)>;

// Edits that come one after another with the same gesture and label, such as the frames of a drag,
// are one step: each replaces the one before, and starts from the scene as it was before the first.
using Gesture = std::uint64_t;
inline constexpr Gesture no_gesture = 0;

class Document {
 public:
  Document(Scene scene, std::string file);  // `file` is a project path

  const Scene& scene() const { return *snapshot(); }
  // Never changes, so other threads may keep it. Equal pointers mean equal scenes.
  const std::shared_ptr<const Scene>& snapshot() const { return steps_[current_].scene; }

  // A change that would make the scene invalid is refused, and one that changes nothing is no step.
  Status edit(std::string label, const Change& change, Gesture gesture = no_gesture);

  // Takes a scene that was just read. It is a step even when it differs only in unknown fields.
  void replace(std::string label, Scene scene);

  // The labels of the steps that they would take back and do again; null when there is none.
  const std::string* undo_label() const { return current_ > 0 ? &steps_[current_].label : nullptr; }
  const std::string* redo_label() const;
  void undo();
  void redo();

  bool modified() const { return modified_; }  // since `mark_saved`, or the start
  void mark_saved();

 private:
  struct Step {
    std::shared_ptr<const Scene> scene;
    std::string label;
  };

  void go_to(std::size_t step, Gesture gesture);

  std::string file_;
  std::vector<Step> steps_;
  std::size_t current_ = 0;
  Gesture gesture_ = no_gesture;  // that made the current step, while it may still replace it
  std::shared_ptr<const Scene> saved_;
  bool modified_ = false;
};

}  // namespace flipbook::core::editing
