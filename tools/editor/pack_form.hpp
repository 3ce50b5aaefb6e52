// The Pack page of Export: the whole project as it is saved, through `sceneimport pack`.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "importer/pack/packer.hpp"
#include "tools/editor/workbench.hpp"

namespace flipbook::core::editor {

// Its job shares it, since a dialog's members are gone before its Worker is waited for.
class PackForm : public std::enable_shared_from_this<PackForm> {
 public:
  void controls();
  void status(const Workbench& bench, const Worker& job);  // what is going on, or what came of it
  void start(Workbench& bench, Worker& job);               // saves the scene first

  std::string output() const;
  bool is_named() const { return path_.find_first_not_of(' ') != std::string::npos; }
  bool has_report() const { return report_.has_value(); }

 private:
  void pack(Workbench& bench, Worker& job);
  void draw_report() const;

  std::string path_ = std::string(editing::renders_folder) + "/game.fbpack";
  int quality_ = 1;  // of those that are offered

  std::optional<importer::PackReport> report_;
  std::optional<Error> failure_;
  std::vector<Error> warnings_;

  std::mutex mutex_;  // for the step, which the job writes
  std::string step_;
};

}  // namespace flipbook::core::editor
