#include "core/trace/session.hpp"

#include "os/thread.hpp"

#include <algorithm>
#include <iterator>

namespace kernelbind::trace {
namespace {

constexpr std::size_t batch_size = 256;
constexpr Time collection_period = 100'000'000;
constexpr std::size_t recent_limit = 1024;
/// Queues are listed below all threads.
constexpr std::uint64_t first_queue_order = 1'000'000;

Slice describe(const Command &command) {
  constexpr const char *categories[] = {"kernel", "transfer", "marker"};
  Slice slice = {categories[static_cast<int>(command.kind)], std::string(command.name)};
  if (!command.module.empty())
    slice.details.text("module", command.module);
  if (!command.options.empty())
    slice.details.text("options", command.options);
  for (const auto &[key, range] :
       {std::pair("global", &command.global), std::pair("local", &command.local),
        std::pair("offset", &command.offset)})
    if (range->dimensions > 0)
      slice.details.raw(
          key,
          concat('[', joined(std::span(range->size, std::min(range->dimensions, 3U)), ","), ']'));
  if (command.bytes > 0)
    slice.details.number("bytes", command.bytes);
  return slice;
}

} // namespace

ThreadRow &Session::thread_row() {
  const auto [entry, added] = threads_.try_emplace(os::thread_id());
  if (added) {
    const std::string name = os::thread_name();
    entry->second.row = {os::is_main_thread()
                             ? "main thread"
                             : concat(name.empty() ? "thread" : name, ' ', entry->first),
                         threads_.size()};
  }
  return entry->second;
}

/// Null if the runtime has let go of the queue.
std::shared_ptr<QueueRow> Session::queue_row(cl_command_queue handle) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = queues_.find(handle);
    if (found != queues_.end() && !found->second->queue.expired())
      return found->second;
  }
  for (const std::shared_ptr<Queue> &queue : known_queues()) {
    if (queue->handle() != handle)
      continue;
    const std::lock_guard lock(mutex_);
    std::erase_if(queues_, [](const auto &entry) { return entry.second->queue.expired(); });
    if (const auto found = queues_.find(handle); found != queues_.end())
      return found->second;
    ++queue_count_;
    Row row = {concat("queue ", queue_count_, ": ", queue->device().name),
               first_queue_order + queue_count_};
    return queues_[handle] =
               std::make_shared<QueueRow>(QueueRow{std::move(row), queue, queue->context().handle(),
                                                   queue->device().id, queue->properties()});
  }
  return nullptr;
}

void Session::name_queue(cl_command_queue queue, std::string_view name) {
  if (const auto row = queue_row(queue)) {
    const std::lock_guard lock(mutex_);
    timeline_.rename(row->row, name);
  }
}

void Session::record(const Command &command, Interval enqueue,
                     std::shared_ptr<const HostWork> work) {
  const std::shared_ptr<QueueRow> queue = queue_row(command.queue);
  if (!queue)
    return;
  std::list<Pending> added;
  Pending &pending = added.emplace_back(Pending{.slice = describe(command),
                                                .queue = queue,
                                                .bytes = command.bytes,
                                                .enqueue = enqueue,
                                                .work = std::move(work)});
  try {
    pending.held = {retain(command.event), queue->context};
  } catch (const Error &) {
    // It is still shown and counted, without a time.
  }
  if (pending.held.event && !pending.work && !(queue->properties & CL_QUEUE_PROFILING_ENABLE))
    pending.observer = std::make_unique<Observer>(command.event, command.wait);

  std::unique_lock lock(mutex_);
  if (closed_)
    return;
  if (command.kind != Kind::marker)
    pending.total = &summary_.total_for(command);
  link(pending, command.wait);
  if (enqueue.start)
    timeline_.draw_nested(thread_row().row, {"enqueue", pending.slice.name,
                                             JsonObject().number("id", pending.node->id),
                                             enqueue.start, enqueue.end});
  pending_.splice(pending_.end(), added);

  const bool due = is_due(enqueue.end);
  lock.unlock();
  if (due)
    if (const std::unique_lock collecting(collecting_, std::try_to_lock); collecting)
      collect_locked();
}

void Session::link(Pending &pending, std::span<const cl_event> wait) {
  pending.node = std::make_shared<Node>(Node{++command_count_});
  pending.slice.details.number("id", pending.node->id);
  std::string ids;
  for (cl_event event : wait)
    if (const auto found = nodes_.find(event); found != nodes_.end()) {
      pending.after.push_back(found->second);
      ids += concat(ids.empty() ? '[' : ',', found->second->id);
    }
  if (!ids.empty())
    pending.slice.details.raw("after", ids + ']');
  if (pending.held.event)
    nodes_[pending.held.event.get()] = pending.node;
}

/// However far the device is behind, each command is polled only a few times on average.
bool Session::is_due(Time time) const {
  return pending_.size() >= std::max(batch_size, 2 * left_pending_) ||
         (left_pending_ < batch_size && time - last_collection_ > collection_period);
}

void Session::begin(OpenSpan &span, cl_command_queue queue) {
  if (queue)
    span.queue = queue_row(queue);
  if (!span.queue) {
    const std::lock_guard lock(mutex_);
    span.thread = &thread_row();
    span.thread->open.push_back(&span);
  }
  span.slice.start = now();
}

void Session::end(OpenSpan &span) {
  const std::lock_guard lock(mutex_);
  span.slice.end = now();
  if (span.queue) {
    pending_.push_back({.slice = std::move(span.slice), .queue = span.queue});
    return;
  }
  const bool nests = span.thread->open.back() == &span && span.thread == &thread_row();
  std::erase(span.thread->open, &span);
  if (nests)
    timeline_.draw_nested(span.thread->row, span.slice);
  else
    timeline_.draw(span.thread->row, span.slice, 1);
}

/// Asks the driver, and says whether the command is over.
bool Session::poll(Pending &pending) {
  cl_event event = pending.held.event.get();
  if (!event)
    return true;
  if (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof pending.status,
                     &pending.status, nullptr) != CL_SUCCESS ||
      pending.status > CL_COMPLETE)
    return false;
  if (pending.status == CL_COMPLETE && !pending.observer && !pending.work)
    pending.profile = read_profile(event);
  return true;
}

/// Gives a finished command its times on the host's clock.
void Session::measure(Pending &pending) {
  Interval ran = {pending.enqueue.end, pending.enqueue.end};
  if (pending.profile) {
    DeviceClock &clock = clocks_[pending.queue->device];
    clock.observe(*pending.profile, pending.enqueue);
    ran = clock.to_host(pending.profile->ran);
    pending.timing = Pending::measured;
  } else if (pending.status < 0) {
    pending.slice.details.text("failed", kb_status_name(pending.status));
  } else if (pending.work && pending.work->end) {
    ran = {pending.work->start, pending.work->end};
    pending.timing = Pending::measured;
    pending.slice.details.text("timing", "host");
  } else if (pending.observer) {
    pending.timing = Pending::estimated;
    ran = pending.observer->interval(pending.enqueue.end);
    pending.slice.details.text("timing", "estimated");
  } else {
    pending.slice.details.text("timing", "unknown");
  }
  pending.slice.start = ran.start;
  pending.slice.end = ran.end;
}

/// A callback may come late, but in an in-order queue a command has ended if a later one has.
void Session::cap_estimates(std::list<Pending> &finished) {
  std::unordered_map<const QueueRow *, Time> latest;
  std::for_each(finished.rbegin(), finished.rend(), [&](Pending &pending) {
    if (pending.timing != Pending::estimated || !pending.queue->is_in_order())
      return;
    Slice &slice = pending.slice;
    Time &cap = latest.try_emplace(pending.queue.get(), slice.end).first->second;
    slice.end = cap = std::min(cap, slice.end);
    slice.start = std::min(slice.start, cap);
  });
}

/// Threads that share a queue may record in another order than they enqueued. Whatever the clocks
/// say, a command stays behind those that it waited for, and those surely before it in its queue.
void Session::sort_by_end(std::list<Pending> &finished) {
  std::unordered_map<const QueueRow *, const Pending *> last_in_queue;
  for (Pending &pending : finished) {
    if (!pending.node)
      continue;
    pending.node->end = pending.slice.end;
    for (const std::shared_ptr<Node> &earlier : pending.after)
      pending.node->end = std::max(pending.node->end, earlier->end);
    const Pending *before = std::exchange(last_in_queue[pending.queue.get()], &pending);
    if (before && pending.queue->is_in_order() && before->enqueue.end <= pending.enqueue.start)
      pending.node->end = std::max(pending.node->end, before->node->end);
  }
  const auto end_of = [](const Pending &one) { return one.node ? one.node->end : one.slice.end; };
  finished.sort([&](const Pending &a, const Pending &b) { return end_of(a) < end_of(b); });
}

/// Clocks disagree a little, but no command may start before one that it waited for has ended. To
/// keep that true, a measured command is moved later and an estimated one is shortened.
void Session::order_and_count(Pending &pending) {
  QueueRow &queue = *pending.queue;
  Slice &slice = pending.slice;
  const bool estimated = pending.timing == Pending::estimated;
  Time earliest = queue.is_in_order() ? queue.last_end : 0;
  for (const std::shared_ptr<Node> &earlier : pending.after)
    earliest = std::max(earliest, earlier->end);
  if (earliest > slice.start) {
    slice.end = estimated ? std::max(earliest, slice.end) : earliest + (slice.end - slice.start);
    slice.start = earliest;
  }
  pending.node->end = queue.last_end = slice.end;

  const Time overhead = pending.enqueue.start ? pending.enqueue.end - pending.enqueue.start : 0;
  FinishedCall call = {{}, estimated, overhead, pending.bytes};
  if (pending.timing != Pending::untimed)
    call.device_time = slice.end - slice.start;
  if (pending.total)
    add_call(*pending.total, call);
}

void Session::draw(const Pending &pending) {
  const Anchor anchor = timeline_.draw(pending.queue->row, pending.slice);
  if (pending.node)
    pending.node->anchor = anchor;
  for (const std::shared_ptr<Node> &earlier : pending.after)
    if (earlier->anchor)
      timeline_.draw_arrow(*earlier->anchor, anchor);
}

void Session::collect() {
  const std::lock_guard collecting(collecting_);
  collect_locked();
}

void Session::collect_locked() {
  std::list<Pending> waiting, finished;
  std::vector<Held> dropped;
  {
    const std::lock_guard lock(mutex_);
    waiting.swap(pending_);
  }
  // Newest first, so that whatever a finished command waited for is seen to have finished too.
  for (auto next = waiting.end(); next != waiting.begin();) {
    const auto pending = std::prev(next);
    if (poll(*pending))
      finished.splice(finished.begin(), waiting, pending);
    else
      next = pending;
  }

  const std::lock_guard lock(mutex_);
  left_pending_ = waiting.size();
  last_collection_ = now();
  pending_.splice(pending_.begin(), waiting);

  // The whole batch narrows each clock's offset before any command uses it.
  for (const Pending &pending : finished)
    if (pending.profile)
      clocks_[pending.queue->device].observe(*pending.profile, pending.enqueue);
  for (Pending &pending : finished)
    if (pending.node)
      measure(pending);
  cap_estimates(finished);
  sort_by_end(finished);
  for (Pending &pending : finished) {
    if (pending.node)
      order_and_count(pending);
    draw(pending);
    if (pending.held.event)
      recent_.push_back(std::move(pending.held));
  }
  for (; recent_.size() > recent_limit; recent_.pop_front()) {
    nodes_.erase(recent_.front().event.get());
    dropped.push_back(std::move(recent_.front()));
  }
  if (TraceFile *file = timeline_.file())
    file->write();
}

void Session::draw_unfinished(Pending &pending) {
  if (pending.node) {
    pending.slice.details.text("timing", "unfinished");
    pending.slice.start = pending.slice.end = pending.enqueue.end;
  }
  timeline_.draw(pending.queue->row, pending.slice);
}

void Session::release(cl_context context) {
  const std::lock_guard collecting(collecting_);
  collect_locked();
  std::vector<Held> dropped;
  const std::lock_guard lock(mutex_);
  const auto drop = [&](Held &held) {
    if (!held.event || (context && held.context != context))
      return false;
    nodes_.erase(held.event.get());
    dropped.push_back(std::move(held));
    return true;
  };
  for (auto pending = pending_.begin(); pending != pending_.end();) {
    const bool dropping = drop(pending->held);
    if (dropping)
      draw_unfinished(*pending);
    pending = dropping ? pending_.erase(pending) : std::next(pending);
  }
  for (Held &held : recent_)
    drop(held);
  std::erase_if(recent_, [](const Held &held) { return !held.event; });
}

void Session::close() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(closed_, true))
    return;
  for (Pending &pending : pending_)
    draw_unfinished(pending);
  if (TraceFile *file = timeline_.file())
    file->close();
}

void Session::check() {
  const std::lock_guard lock(mutex_);
  if (const TraceFile *file = timeline_.file())
    file->check();
}

std::vector<kb_trace_total> Session::totals() {
  const std::lock_guard lock(mutex_);
  return summary_.totals();
}

} // namespace kernelbind::trace
