// What a bake would make of some footage, kept up to date as its options change.
#pragma once

#include "importer/costs.hpp"
#include "importer/input.hpp"
#include "tools/editor/ui/texture.hpp"
#include "tools/editor/ui/worker.hpp"

namespace flipbook::core::editor {

// The plan follows the options at once. The first frame and the cost on disk take real encoding,
// and some options take opening the footage again: all that runs in the background.
class FootageProbe {
 public:
  FootageProbe(fs::path file, fs::path root, Gl& gl);
  ~FootageProbe() { abandoned_ = true; }

  void update(importer::BakeOptions options, const Project& project,
              bool may_start);  // once a frame

  // Each is empty until it is known.
  const importer::Footage* footage() const { return job_.footage.get(); }
  std::optional<importer::InputKind> kind() const { return kind_; }
  bool has_seen_alpha() const { return seen_alpha_; }
  const importer::Plan* plan() const { return plan_ ? &*plan_ : nullptr; }
  const Texture& first_frame() const { return first_frame_; }
  const std::optional<Error>& failure() const { return failure_; }

  struct DiskCost {
    std::uint64_t bytes = 0;
    bool measured = false;  // else scaled from the last options that were
    std::optional<std::uint64_t> free;
    importer::Gate gate = importer::Gate::green;
  };
  std::optional<DiskCost> disk_cost() const;

 private:
  struct Measurement {
    double bytes_a_pixel = 0;  // of one frame
    double other_bytes_a_second = 0;
    std::uint64_t margin = 0;
    std::optional<std::uint64_t> free;
  };
  enum class Next { picture, costs, nothing };

  bool opens_differently(const importer::BakeOptions& options) const;
  void open(const importer::BakeOptions& options);
  Worker::Finish draw_first_frame(const importer::Observer& observer);
  Worker::Finish measure(const importer::Observer& observer);
  Worker::Finish fail(const Error& error);

  fs::path file_;
  fs::path root_;
  Gl& gl_;
  std::atomic<bool> abandoned_ = false;
  const importer::Observer footage_observer_{.cancelled = [this] { return abandoned_.load(); }};
  importer::Job job_;  // the worker's, but for what never changes in its footage
  importer::BakeOptions opened_with_;
  bool is_open_ = false;  // with those; else the footage is an older one, if there is any
  std::optional<importer::InputKind> kind_;
  bool seen_alpha_ = false;

  std::optional<Json> options_;  // that the plan follows
  std::optional<importer::Plan> plan_;
  Next next_ = Next::nothing;
  Texture first_frame_;
  std::optional<Measurement> measurement_;
  bool measuring_ = false;  // in the last work that was started
  bool measured_ = false;   // for these options
  std::optional<Error> failure_;
  Worker worker_;
};

}  // namespace flipbook::core::editor
