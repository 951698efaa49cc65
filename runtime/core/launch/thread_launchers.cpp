#include "core/launch/thread_launchers.hpp"

#include "core/device/hooks.hpp"
#include "os/process.hpp"
#include "os/thread.hpp"

namespace kernelbind {
namespace {

/// A list of every set. They are never freed: a thread that ends leaves its set to the next new
/// one, because some drivers cannot be called while a thread is ending.
std::atomic<ThreadLaunchers *> newest = nullptr;

[[gnu::constructor]] void install_launcher_hook() {
  hooks.drop_stale_launchers = ThreadLaunchers::drop_stale;
}

} // namespace

constinit ThreadLaunchers ThreadLaunchers::none_(taken);

ThreadLaunchers &ThreadLaunchers::for_this_thread() {
  if (current_ != &none_)
    return *current_;
  static const os::ThreadSlot at_thread_end = [] {
    os::on_fork_in_child(forget_all);
    return os::ThreadSlot([](void *set) {
      current_ = &none_;
      static_cast<ThreadLaunchers *>(set)->has_thread_ = false;
    });
  }();

  ThreadLaunchers *set = newest;
  while (set && set->has_thread_.exchange(true))
    set = set->older_;
  if (!set) {
    set = new ThreadLaunchers;
    set->older_ = newest;
    while (!newest.compare_exchange_weak(set->older_, set)) {
    }
  }
  at_thread_end.set(set);
  current_ = set;
  return *set;
}

/// A forked child makes its launchers again, and so finds out whether its driver still works.
void ThreadLaunchers::forget_all() noexcept {
  current_ = &none_;
  // The parent's sets stay reachable, so that no checker calls them a leak.
  [[gnu::used, maybe_unused]] static ThreadLaunchers *parents = nullptr;
  if (ThreadLaunchers *sets = newest.exchange(nullptr))
    parents = sets;
}

void ThreadLaunchers::add(std::unique_ptr<Entry> entry) {
  if (2 * count_ >= buckets_.size()) {
    auto chains = std::exchange(buckets_, decltype(buckets_)(2 * buckets_.size()));
    --shift_;
    for (std::unique_ptr<Entry> &chain : chains)
      while (chain)
        link(std::exchange(chain, std::move(chain->next)));
  }
  link(std::move(entry));
  ++count_;
}

void ThreadLaunchers::link(std::unique_ptr<Entry> entry) noexcept {
  const Launcher &launcher = entry->launcher;
  auto &bucket =
      buckets_[bucket_of(launcher.kernel(), launcher.given_queue(), launcher.options_key())];
  entry->next = std::move(bucket);
  bucket = std::move(entry);
}

void ThreadLaunchers::sweep() noexcept {
  if (state_.fetch_or(taken | needs_sweep) & taken)
    return;
  unsigned expected = 0;
  do {
    state_.exchange(taken);
    recent_ = &no_key_;
    for (std::unique_ptr<Entry> &bucket : buckets_)
      for (std::unique_ptr<Entry> *place = &bucket; *place;) {
        if ((*place)->launcher.is_stale()) {
          *place = std::move((*place)->next);
          --count_;
        } else {
          place = &(*place)->next;
        }
      }
    expected = taken;
  } while (!state_.compare_exchange_strong(expected, 0));
}

void ThreadLaunchers::drop_stale() noexcept {
  for (ThreadLaunchers *set = newest; set; set = set->older_)
    set->sweep();
}

} // namespace kernelbind
