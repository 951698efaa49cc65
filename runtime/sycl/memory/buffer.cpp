// A buffer's life: its making, the host's turns with it, and its writing back.
#include "sycl/memory/state.hpp"

#include <cstring>
#include <optional>

namespace sycl::detail {
namespace {

/// Does nothing on the device but have a buffer there.
struct Visit final : commands::command {
  Visit(const Site &where, cl_mem &result) : site(where), seen(result) {}

  void run_on_host() override {}
  cl_event enqueue() override {
    seen = uses.front().memory;
    kb::wait(wait);
    cl_event end = nullptr;
    kb::detail::check_opencl(clEnqueueMarkerWithWaitList(site.own_queue.handle(), 0, nullptr, &end),
                             "enqueue a marker");
    return end;
  }

  const Site &site;
  cl_mem &seen;
};

/// What is left to do when the last copy of a buffer has gone.
class Ending final : public commands::command {
public:
  explicit Ending(memory_state *ended) : memory_(ended) {
    const Storage &storage = *ended->storage;
    if (ended->writes_back && storage.is_written) {
      if (!ended->has_own_final_data && !ended->is_part)
        target_ = storage.write_back_target();
      sends_ = target_ || ended->final_data;
    }
    // As a writer it follows every other user. A sub-buffer's contents are also its parent's.
    uses.push_back(ended->use(true, !sends_ && !ended->is_part));
    is_for_host = true;
  }
  ~Ending() override {
    if (!memory_->is_part)
      memory_->data.abandon();
  }

  /// Whether the program may use, or free, host memory that the buffer has yet to use.
  bool must_block() const {
    return sends_ || (!memory_->is_part && memory_->storage->has_initial());
  }

  void run_now() {
    const commands::hold turn(uses.front());
    if (!turn.failure)
      run_on_host();
    else if (!turn.is_failure_of_command)
      std::rethrow_exception(turn.failure);
  }

  void run_on_host() override {
    if (!sends_)
      return;
    const std::byte *contents = memory_->on_host(false, false);
    if (!target_)
      memory_->final_data(contents);
    else if (target_ != contents)
      std::memcpy(target_, contents, memory_->bytes);
  }
  cl_event enqueue() override { return nullptr; }

private:
  std::unique_ptr<memory_state> memory_;
  std::byte *target_ = nullptr;
  bool sends_ = false;
};

void end_memory(memory_state *memory) noexcept try {
  // The parent must block its own last holder, even if this ending is put off.
  const memory_handle parent = std::move(memory->whole);
  auto ending = std::make_unique<Ending>(memory);
  if (memory->home && !commands::is_own_thread() && !commands::is_ending())
    memory->visit_home(false);
  // A host task that holds the last copy cannot wait for itself.
  const bool blocks = ending->must_block();
  if (Site *site = memory->last_site;
      site && (blocks ? commands::is_own_thread() : memory->has_host_tasks.load())) {
    std::unique_ptr<commands::command> later = std::move(ending);
    site->own_commands.submit(later);
  } else if (blocks) {
    ending->run_now();
  }
} catch (...) {
  print_error("a buffer could not be written back", std::current_exception());
}

memory_handle new_memory(std::shared_ptr<Storage> storage, size_t offset, size_t bytes,
                         memory_handle whole) {
  return translating([&] {
    return memory_handle(new memory_state(std::move(storage), offset, bytes, std::move(whole)),
                         end_memory);
  });
}

} // namespace

struct HostHold {
  explicit HostHold(const requirement &needed)
      : memory(needed.memory->shared_from_this()), writes(needed.writes),
        turn(std::in_place, memory->use(writes, needed.discards)) {
    if (turn->failure)
      std::rethrow_exception(turn->failure);
    data = memory->on_host(writes, needed.discards);
  }
  HostHold(const HostHold &) = delete;
  ~HostHold() {
    const bool is_followed = memory->home && turn->has_followers();
    turn.reset();
    try {
      if (memory->home && writes && !is_followed)
        memory->visit_home(false);
    } catch (...) {
      print_error("the host's writes could not reach an OpenCL buffer", std::current_exception());
    }
  }

  const memory_handle memory;
  const bool writes;
  std::optional<commands::hold> turn;
  std::byte *data = nullptr;
};

namespace {

std::vector<std::shared_ptr<HostHold>> holds_of_this_thread(memory_state &whole) {
  std::vector<std::shared_ptr<HostHold>> found;
  const std::lock_guard lock(whole.mutex);
  for (const auto &[thread, hold] : whole.holds)
    if (thread == std::this_thread::get_id())
      if (std::shared_ptr<HostHold> alive = hold.lock())
        found.push_back(std::move(alive));
  return found;
}

/// A thread would wait for ever behind its own accessor, so a new one shares its turn or throws.
std::shared_ptr<HostHold> hold_to_share(const requirement &needed, memory_state &whole) {
  for (const std::shared_ptr<HostHold> &hold : holds_of_this_thread(whole)) {
    if (hold->memory.get() != needed.memory) {
      if ((needed.writes || hold->writes) && hold->memory->overlaps(*needed.memory))
        fail(errc::invalid, "a host accessor would wait for this thread's host accessor of a "
                            "buffer that overlaps its own: destroy that first");
      continue;
    }
    if (needed.writes && !hold->writes)
      fail(errc::invalid, "a host accessor cannot write a buffer while the same thread has one "
                          "that only reads it: destroy that first");
    if (hold->turn->has_followers())
      fail(errc::invalid, "a host accessor would wait for a command, which waits for this thread's "
                          "earlier host accessor of the buffer: destroy that first");
    return hold;
  }
  return nullptr;
}

} // namespace

std::byte *memory_state::on_host(bool writes, bool discards) const {
  return offset + (writes ? storage->for_writing(!discards || bytes < storage->size)
                          : const_cast<std::byte *>(storage->for_reading()));
}

cl_mem memory_state::visit_home(bool writes) {
  const Site &site = *home;
  cl_mem seen = nullptr;
  std::unique_ptr<commands::command> visit = std::make_unique<Visit>(site, seen);
  visit->uses.push_back(use(writes));
  commands::wait(site.own_commands.submit(visit));
  for (const std::exception_ptr &failure : site.own_commands.take_failures())
    std::rethrow_exception(failure);
  return seen;
}

memory_handle make_memory(const size_t *sizes, int dimensions, size_t element_size,
                          size_t alignment, const void *initial, bool is_writable,
                          std::shared_ptr<const void> owner) {
  size_t bytes = element_size;
  for (int d = 0; d < dimensions; ++d)
    if (__builtin_mul_overflow(bytes, sizes[d], &bytes) || bytes > PTRDIFF_MAX / 1024)
      fail(errc::memory_allocation, "a buffer's range is too large for any memory");
  // A shared allocation must come to the host now, as a driver could not take the fault.
  if (initial && bytes > 0)
    static_cast<void>(*static_cast<const volatile char *>(initial));
  return new_memory(
      std::make_shared<Storage>(bytes, alignment, initial, is_writable, std::move(owner)), 0, bytes,
      nullptr);
}

memory_handle make_part(const memory_handle &whole, size_t offset, size_t bytes) {
  if (whole->is_part)
    fail(errc::invalid, "a sub-buffer cannot have sub-buffers");
  return new_memory(whole->storage, offset, bytes, whole);
}

bool is_part(const memory_state &memory) noexcept { return memory.is_part; }

void set_own_storage(memory_state &memory, std::shared_ptr<void> storage) {
  memory.storage->set_own(std::move(storage));
}

void set_final_data(memory_state &memory, std::function<void(const void *)> receive) {
  const std::lock_guard lock(memory.mutex);
  memory.final_data = std::move(receive);
  memory.has_own_final_data = true;
  if (!memory.is_part)
    memory.storage->set_fate(memory.writes_back, true);
}

void set_write_back(memory_state &memory, bool writes_back) {
  const std::lock_guard lock(memory.mutex);
  memory.writes_back = writes_back;
  if (!memory.is_part)
    memory.storage->set_fate(writes_back, memory.has_own_final_data);
}

std::shared_ptr<void> hold_for_host(const requirement &needed) {
  memory_state &memory = *needed.memory, &whole = memory.is_part ? *memory.whole : memory;
  std::shared_ptr<HostHold> hold = hold_to_share(needed, whole);
  if (hold)
    return {hold, hold->data};
  translating([&] {
    if (Site *home = memory.home) {
      home->finish_shared_queues();
      memory.visit_home(true);
    }
    hold = std::make_shared<HostHold>(needed);
  });
  if (needed.writes)
    memory.storage->is_written = true;
  const std::lock_guard lock(whole.mutex);
  std::erase_if(whole.holds, [](const auto &each) { return each.second.expired(); });
  whole.holds.emplace_back(std::this_thread::get_id(), hold);
  return {hold, hold->data};
}

void *host_task_data(memory_state *memory) noexcept {
  return memory ? memory->on_host(false, false) : nullptr;
}

} // namespace sycl::detail
