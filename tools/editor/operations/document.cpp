#include "tools/editor/operations/document.hpp"

#include "formats/write/documents.hpp"

namespace flipbook::core::editing {

Document::Document(Scene scene, std::string file)
    : file_(std::move(file)),
      steps_{{std::make_shared<const Scene>(std::move(scene))}},
      saved_(snapshot()) {}

Status Document::edit(std::string label, const Change& change, Gesture gesture) {
  const bool continues =
      gesture != no_gesture && gesture == gesture_ && label == steps_[current_].label;
  const std::size_t base = continues ? current_ - 1 : current_;
  Scene changed = *steps_[base].scene;
  change(changed);
  if (changed == scene()) return {};

  Diagnostics found;
  auto reread = read_scene(write_scene(changed), file_, found);
  if (!reread) return found.errors.front();
  // Reading tidies some values, such as paths; what is shown must be what a load would give.
  if (*reread != changed) changed = std::move(*reread);

  const bool is_step = changed != *steps_[base].scene;
  if (is_step || continues) steps_.resize(base + 1);
  if (is_step)
    steps_.push_back({std::make_shared<const Scene>(std::move(changed)), std::move(label)});
  go_to(is_step ? base + 1 : base, is_step ? gesture : no_gesture);
  return {};
}

void Document::replace(std::string label, Scene scene) {
  steps_.resize(current_ + 1);
  steps_.push_back({std::make_shared<const Scene>(std::move(scene)), std::move(label)});
  go_to(current_ + 1, no_gesture);
}

const std::string* Document::redo_label() const {
  return current_ + 1 < steps_.size() ? &steps_[current_ + 1].label : nullptr;
}

void Document::undo() {
  if (undo_label()) go_to(current_ - 1, no_gesture);
}

void Document::redo() {
  if (redo_label()) go_to(current_ + 1, no_gesture);
}

void Document::mark_saved() {
  saved_ = snapshot();
  modified_ = false;
}

void Document::go_to(std::size_t step, Gesture gesture) {
  current_ = step;
  gesture_ = gesture;
  modified_ = snapshot() != saved_ && scene() != *saved_;
}

}  // namespace flipbook::core::editing
