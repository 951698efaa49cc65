#include "core/memory/stage.hpp"

#include "os/thread.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <thread>

namespace kernelbind {
namespace {

// The defaults are from `bench_transfer --sweep`.
constexpr size_t default_chunk_size = 2 << 20;
constexpr size_t max_chunk_size = 256 << 20;
constexpr unsigned default_threads = 8;
constexpr unsigned max_threads = 64;
constexpr size_t slots_per_thread = 2;
/// Starting a thread must cost little beside the copying that it takes over.
constexpr size_t chunks_per_thread = 2;

Stage::Shape wanted_shape() {
  static const unsigned cores = os::usable_cores();
  const auto [chunk_size, threads] = *Locked<Stage::Shape>(); // as kb_set_staging() left it
  return {chunk_size ? chunk_size : default_chunk_size,
          threads ? threads : std::min(default_threads, cores)};
}

using Stages = std::map<std::pair<cl_device_id, Direction>, std::shared_ptr<Stage>>;

/// Hands the chunks of one copy out to threads, until they are gone or one has failed.
class Chunks {
public:
  Chunks(const HostCopy &whole, size_t chunk_size) : whole_(whole), chunk_size_(chunk_size) {}

  std::optional<HostCopy> next() {
    const std::lock_guard lock(mutex_);
    if (failure_ || taken_ == whole_.size)
      return std::nullopt;
    const size_t size = std::min(chunk_size_, whole_.size - taken_);
    const size_t start = std::exchange(taken_, taken_ + size);
    return HostCopy{whole_.direction, whole_.buffer, whole_.offset + start, size,
                    static_cast<std::byte *>(whole_.host) + start};
  }

  void note_failure() {
    const std::lock_guard lock(mutex_);
    if (!failure_)
      failure_ = std::current_exception();
  }

  /// For when the threads have ended.
  std::exception_ptr failure() const { return failure_; }

private:
  HostCopy whole_;
  size_t chunk_size_;
  std::mutex mutex_;
  size_t taken_ = 0;
  std::exception_ptr failure_;
};

/// Pinned room for one chunk.
class Slot {
public:
  Slot(cl_command_queue queue, std::byte *room) : queue_(queue), room_(room) {}

  void start(const HostCopy &chunk) {
    chunk_ = chunk;
    if (chunk.direction == Direction::write)
      std::memcpy(room_, chunk.host, chunk.size);
    HostCopy on_bus = chunk;
    on_bus.host = room_;
    on_bus.enqueue(queue_, CL_FALSE, 0, nullptr, moved_.out());
    flush_queue(queue_);
  }

  void finish() {
    if (!moved_)
      return;
    cl_event event = moved_.get();
    wait_for({&event, 1});
    moved_.reset();
    if (chunk_.direction == Direction::read)
      std::memcpy(chunk_.host, room_, chunk_.size);
  }

private:
  cl_command_queue queue_;
  std::byte *room_;
  HostCopy chunk_{};
  Ref<cl_event> moved_;
};

void move_chunks(Chunks &chunks, Slot current, Slot other) noexcept {
  try {
    while (const auto chunk = chunks.next()) {
      current.start(*chunk);
      other.finish();
      std::swap(current, other);
    }
    other.finish();
  } catch (...) {
    chunks.note_failure();
  }
}

} // namespace

void HostCopy::enqueue(cl_command_queue queue, cl_bool blocking, cl_uint count,
                       const cl_event *wait, cl_event *event) const {
  if (direction == Direction::read)
    check(clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, count, wait, event),
          "clEnqueueReadBuffer");
  else
    check(clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, host, count, wait, event),
          "clEnqueueWriteBuffer");
}

Stage::Stage(const Queue &beside, Shape shape)
    : shape_(shape), queue_(create_queue(beside.context().handle(), beside.device().id, 0)),
      slots_(beside, queue_.get(), multiply(shape.chunk_size, shape.threads * slots_per_thread)) {}

void Stage::run(const HostCopy &copy) {
  const std::lock_guard lock(mutex_);
  Chunks chunks(copy, shape_.chunk_size);
  const auto work = [&](size_t thread) {
    std::byte *const room = slots_.data() + thread * slots_per_thread * shape_.chunk_size;
    move_chunks(chunks, {queue_.get(), room}, {queue_.get(), room + shape_.chunk_size});
  };
  const size_t threads =
      std::min<size_t>(shape_.threads, copy.size / shape_.chunk_size / chunks_per_thread);
  {
    std::vector<std::jthread> helpers;
    try {
      for (size_t thread = 1; thread < threads; ++thread)
        helpers.emplace_back(work, thread);
    } catch (const std::exception &) {
      // Fewer threads do the same work.
    }
    work(0);
  }
  if (chunks.failure()) {
    clFinish(queue_.get());
    std::rethrow_exception(chunks.failure());
  }
}

bool stages_in_parallel() { return wanted_shape().threads > 1; }

std::shared_ptr<Stage> find_stage(const Queue &queue, Direction direction) {
  Stage::Shape shape = wanted_shape();
  if (queue.device().driver.is_single_threaded)
    shape.threads = 1;
  const auto stages = queue.context().attachment<Stages>();
  std::shared_ptr<Stage> &stage = (*stages)[{queue.device().id, direction}];
  if (!stage || stage->shape() != shape)
    stage = std::make_shared<Stage>(queue, shape);
  return stage;
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_set_staging(size_t chunk_size, cl_uint threads) {
  return guard(__func__, [&] {
    if (chunk_size > max_chunk_size)
      fail(CL_INVALID_VALUE, "chunk_size is ", chunk_size, ", but the most is ", max_chunk_size);
    if (threads > max_threads)
      fail(CL_INVALID_VALUE, "threads is ", threads, ", but the most is ", max_threads);
    *Locked<Stage::Shape>() = {chunk_size, threads};
  });
}
