#include "saved_arguments.hpp"

#include "report.hpp"

#include <kernelbind/device.hpp>
#include <pthread.h>

namespace kernelbind::metacl {
namespace {

using Token = std::shared_ptr<const void>;

/// Lives as long as the calling thread, whose id may be reused. A thread_local would be gone when
/// the destructors of static objects run.
const Token &this_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void *token) { delete static_cast<Token *>(token); });
    return made;
  }();
  auto *token = static_cast<Token *>(pthread_getspecific(key));
  if (!token) {
    token = new Token(std::make_shared<char>());
    pthread_setspecific(key, token);
  }
  return *token;
}

cl_command_queue or_current(cl_command_queue queue) {
  return queue ? queue : kb::detail::check_result(kb_default_queue());
}

cl_context context_of(cl_command_queue queue) {
  return kb::detail::info<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
}

} // namespace

Bound SavedArguments::save(const kb_kernel &kernel, cl_command_queue queue, const kb_arg *args) {
  queue = or_current(queue);
  kb_bound *made = nullptr;
  check(kb_bind(&kernel, &made, args));
  const Bound bound(made, kb_release_bound);
  Entry entry{this_thread(), queue, context_of(queue), bound};

  const std::lock_guard lock(mutex_);
  std::vector<Entry> &entries = entries_[&kernel];
  std::erase_if(entries, [&](const Entry &old) {
    const Token owner = old.thread.lock();
    return old.queue == entry.queue && (!owner || owner == this_thread());
  });
  entries.push_back(std::move(entry));
  return bound;
}

Bound SavedArguments::find(const kb_kernel &kernel, cl_command_queue queue) {
  queue = or_current(queue);
  cl_context context = context_of(queue);
  const std::lock_guard lock(mutex_);
  Bound best;
  int best_score = 0;
  for (const Entry &entry : entries_[&kernel]) {
    const int score = 2 * (entry.queue == queue) + (entry.thread.lock() == this_thread());
    if (entry.context == context && score >= best_score) {
      best = entry.bound;
      best_score = score;
    }
  }
  if (!best)
    fail(CL_INVALID_KERNEL_ARGS,
         std::string("kernel '") + kernel.name +
             "' has no arguments in this context: call its _set_args first");
  return best;
}

void SavedArguments::clear() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
}

} // namespace kernelbind::metacl
