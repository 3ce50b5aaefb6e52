// The threads that decode a player's frames.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "player/clips/frame.hpp"
#include "player/clips/ledger.hpp"

namespace flipbook::core {

// What one of the pool's threads lends to a chore.
class FrameDecoder {
 public:
  FrameDecoder(const FileSource& files, std::atomic<std::uint64_t>& next_id)
      : files_(files), next_id_(next_id) {}

  // Gives `into` new pixels and a new id. A picture that is not of `size` is an error.
  Status decode(const std::string& path, Size size, Frame& into);
  const Flaws& flaws() const { return reader_.flaws(); }  // of the frame last decoded

 private:
  const FileSource& files_;
  std::atomic<std::uint64_t>& next_id_;
  ImageReader reader_;
};

bool is_out_of_memory(const Error& error);  // one that FrameDecoder gave

class Chore {
 public:
  virtual ~Chore() = default;
  // Decodes one frame, or returns false when none is wanted now. Called from several threads.
  virtual bool decode_one(FrameDecoder& decoder) = 0;
};

class DecodePool {
 public:
  // `threads` of 0 means one for each core. They start with the first chore.
  DecodePool(const FileSource& files, int threads);
  ~DecodePool();  // waits for the frames that are being decoded, and no others

  // The pool serves a chore for as long as somebody else holds it. Urgent ones come first.
  void add(const std::shared_ptr<Chore>& chore, bool urgent);
  void wake();  // a chore has new work

  // Blocks, asking again each time a frame has been decoded.
  void wait_until(const std::function<bool()>& done);

  Ledger& ledger() { return ledger_; }
  const Ledger& ledger() const { return ledger_; }

 private:
  void work();

  const FileSource& files_;
  const int thread_count_;
  Ledger ledger_;
  std::atomic<std::uint64_t> next_id_;

  std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable frame_decoded_;
  std::vector<std::weak_ptr<Chore>> urgent_;
  std::vector<std::weak_ptr<Chore>> ordinary_;
  std::uint64_t wakes_ = 0;
  std::uint64_t decoded_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace flipbook::core
