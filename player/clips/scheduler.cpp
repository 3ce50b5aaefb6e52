#include "player/clips/decode_pool.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "player/platform/background.hpp"

namespace flipbook::core {
namespace {

constexpr const char* out_of_memory = "there is not enough memory to decode it";

// One renderer may draw several players, so each counts its ids from somewhere else.
std::uint64_t random_first_id() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

}  // namespace

Status FrameDecoder::decode(const std::string& path, Size size, Frame& into) {
  try {
    if (Status read = reader_.read(files_, path, into.image); !read) return read;
  } catch (const std::bad_alloc&) {
    into.image = {};
    return Error{ErrorCode::limit, path, "", out_of_memory};
  }
  if (const Size found = into.image.size(); found != size) {
    into.image = {};
    return Error{ErrorCode::invalid, path, "",
                 fmt::format("the frame is {}x{}, but its clip is {}x{}", found.width, found.height,
                             size.width, size.height)};
  }
  into.id = next_id_++;
  return {};
}

bool is_out_of_memory(const Error& error) {
  return error.message == out_of_memory;
}

DecodePool::DecodePool(const FileSource& files, int threads)
    : files_(files),
      thread_count_(threads > 0
                        ? threads
                        : std::max(1, static_cast<int>(std::thread::hardware_concurrency()))),
      next_id_(random_first_id()) {}

DecodePool::~DecodePool() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  work_arrived_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void DecodePool::add(const std::shared_ptr<Chore>& chore, bool urgent) {
  {
    const std::scoped_lock lock(mutex_);
    auto& chores = urgent ? urgent_ : ordinary_;
    std::erase_if(chores, [](const auto& old) { return old.expired(); });
    chores.push_back(chore);
    try {
      while (std::ssize(threads_) < thread_count_) threads_.emplace_back(&DecodePool::work, this);
    } catch (const std::system_error&) {  // fewer will do
      if (threads_.empty()) throw;
    }
  }
  wake();
}

void DecodePool::wake() {
  {
    const std::scoped_lock lock(mutex_);
    ++wakes_;
  }
  work_arrived_.notify_all();
}

void DecodePool::wait_until(const std::function<bool()>& done) {
  std::unique_lock lock(mutex_);
  while (true) {
    const std::uint64_t seen = decoded_;
    lock.unlock();
    if (done()) return;
    lock.lock();
    frame_decoded_.wait(lock, [&] { return decoded_ != seen; });
  }
}

void DecodePool::work() {
  run_in_background();
  FrameDecoder decoder(files_, next_id_);
  std::vector<std::weak_ptr<Chore>> chores;
  std::size_t turn = 0;
  std::unique_lock lock(mutex_);
  while (!closing_) {
    const std::uint64_t seen = wakes_;
    chores = urgent_;
    // Streams take turns, so that one filling its window does not starve another.
    if (!chores.empty())
      std::rotate(chores.begin(), chores.begin() + turn++ % chores.size(), chores.end());
    chores.insert(chores.end(), ordinary_.begin(), ordinary_.end());
    lock.unlock();
    const bool worked = std::ranges::any_of(chores, [&](const auto& weak) {
      const auto chore = weak.lock();
      return chore && chore->decode_one(decoder);
    });
    lock.lock();
    if (worked) {
      ++decoded_;
      frame_decoded_.notify_all();
    } else {
      work_arrived_.wait(lock, [&] { return closing_ || wakes_ != seen; });
    }
  }
}

}  // namespace flipbook::core
