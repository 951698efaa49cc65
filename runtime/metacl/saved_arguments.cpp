#include "saved_arguments.hpp"

#include "os/thread.hpp"
#include "support/info.hpp"

namespace kernelbind::metacl {
namespace {

using Token = std::shared_ptr<const void>;

/// Identifies the calling thread, and expires with it. Its id would not do, as ids are reused.
const Token &this_thread() {
  static const os::ThreadSlot slot([](void *token) { delete static_cast<Token *>(token); });
  auto *token = static_cast<Token *>(slot.get());
  if (!token) {
    token = new Token(std::make_shared<char>());
    slot.set(token);
  }
  return *token;
}

} // namespace

Bound SavedArguments::save(const kb_kernel &kernel, cl_command_queue queue, const kb_arg *args) {
  queue = queue_or_default(queue);
  kb_bound *made = nullptr;
  check(kb_bind(&kernel, &made, args));
  const Bound bound(made, kb_release_bound);
  Entry entry{this_thread(), queue, info<cl_context>(queue, CL_QUEUE_CONTEXT), bound};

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
  queue = queue_or_default(queue);
  cl_context context = info<cl_context>(queue, CL_QUEUE_CONTEXT);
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
    fail(CL_INVALID_KERNEL_ARGS, "kernel '", kernel.name,
         "' has no arguments in this context: call its _set_args first");
  return best;
}

void SavedArguments::clear() {
  const std::lock_guard lock(mutex_);
  entries_.clear();
}

} // namespace kernelbind::metacl
