// Each thread's own launchers, so that threads never share a cl_kernel's arguments.
//
// Each set has a lock for which nobody waits. Its thread holds it for the length of an enqueue.
// Whoever retires a build or a queue locks each set to drop its stale launchers, and marks a set
// that is locked already, so that its holder drops them on unlocking.
#pragma once

#include "core/launch/launcher.hpp"

namespace kernelbind {

class alignas(64) ThreadLaunchers {
public:
  /// Until the thread has called for_this_thread(), a set that nobody can lock.
  static ThreadLaunchers &current() { return *current_; }
  static ThreadLaunchers &for_this_thread();

  /// Fails during another thread's sweep, and in a callback that a driver runs inside an enqueue.
  bool try_lock() { return !(state_.fetch_or(taken, std::memory_order_acquire) & taken); }

  void unlock() noexcept {
    if (state_.fetch_sub(taken, std::memory_order_release) != taken) [[unlikely]]
      sweep();
  }

  Launcher *find(const kb_kernel *kernel, cl_command_queue queue, OptionsKey options) const {
    for (Entry *entry = buckets_[bucket_of(kernel, queue, options)].get(); entry;
         entry = entry->next.get())
      if (entry->launcher.is_for(kernel, queue, options)) [[likely]]
        return &entry->launcher;
    return nullptr;
  }

  /// The launcher for kb_enqueue_packed(), or null. The last one is found soonest. Starting a trace
  /// sweeps every set, which forgets that one.
  Launcher *find_packed(const kb_kernel *kernel, cl_command_queue queue) {
    if (kernel != recent_->packed_kernel || queue != recent_->packed_queue) [[unlikely]] {
      Launcher *const found = find(kernel, queue, nullptr);
      if (!found || !found->packed_kernel || trace::on())
        return nullptr;
      recent_ = found;
    }
    return &static_cast<Launcher &>(*recent_);
  }

  struct Entry {
    Entry(const kb_kernel &kernel, cl_command_queue queue, const kb_option_set *options)
        : launcher(kernel, queue, options) {}
    Launcher launcher;
    std::unique_ptr<Entry> next;
  };

  void add(std::unique_ptr<Entry> entry);

  /// Drops the stale launchers of every thread.
  static void drop_stale() noexcept;

private:
  enum : unsigned { taken = 1, needs_sweep = 2 };

  ThreadLaunchers() : buckets_(size_t{1} << 6) {}
  constexpr explicit ThreadLaunchers(unsigned state) : state_(state) {}

  size_t bucket_of(const kb_kernel *kernel, cl_command_queue queue, OptionsKey options) const {
    const auto key = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(kernel) +
                                           reinterpret_cast<uintptr_t>(queue) +
                                           reinterpret_cast<uintptr_t>(options));
    return key * 0x9E3779B1U >> shift_;
  }

  static void forget_all() noexcept;
  void link(std::unique_ptr<Entry> entry) noexcept;
  /// Drops the stale launchers, or leaves that to the holder of the lock.
  [[gnu::cold]] void sweep() noexcept;

  static ThreadLaunchers none_;
  // The default TLS model costs a call at each use. Only glibc allows this one after a dlopen.
#ifdef __GLIBC__
  [[gnu::tls_model("initial-exec")]]
#endif
  static inline constinit thread_local ThreadLaunchers *current_ = &none_;

  std::atomic<unsigned> state_ = 0;
  unsigned shift_ = 32 - 6;
  std::vector<std::unique_ptr<Entry>> buckets_;
  size_t count_ = 0;
  static inline constinit PackedKey no_key_;
  PackedKey *recent_ = &no_key_;
  std::atomic<bool> has_thread_ = true;
  ThreadLaunchers *older_ = nullptr;
};

} // namespace kernelbind
