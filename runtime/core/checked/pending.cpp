#include "core/checked/pending.hpp"

#include "core/device/fork.hpp"
#include "core/device/hooks.hpp"
#include "core/device/tenancy.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <cstdio>
#include <set>
#include <unordered_map>

namespace kernelbind::reports {
namespace {

constexpr size_t most_listed = 8;
constexpr size_t first_pruning = 64;

/// So that the waits of a program without checked kernels take no lock.
std::atomic<bool> has_launched = false;

/// A launch whose report has been read.
struct Outcome {
  Launch launch;
  cl_context context;
  std::string message; ///< empty if no access was bad
};

std::string summary(const std::vector<std::string> &messages) {
  std::string text = concat(messages.front(), " (", kb_status_name(CL_INVALID_BUFFER_SIZE), ')');
  std::set<std::string_view> listed{messages.front()};
  for (const std::string &message : messages)
    if (listed.size() < most_listed && listed.insert(message).second)
      text += concat("\nLater, ", message);
  if (messages.size() > listed.size())
    text += concat("\nIn all, ", messages.size(), " launches had a bad access.");
  return text;
}

struct Launches {
  using PoolKey = std::pair<cl_context, cl_device_id>;
  std::map<PoolKey, std::shared_ptr<ReportPool>> pools;
  /// The bad ones that no wait has reported, by serial.
  std::map<uint64_t, Outcome> unreported;
  /// Those whose event the program may still wait for.
  std::unordered_map<cl_event, Outcome> by_event;
  size_t next_pruning = first_pruning;
  uint64_t count = 0;

  ReportPool::Reader reader(cl_context context) {
    return [this, context](Launch launch, const Report &report) {
      Outcome outcome{std::move(launch), context, {}};
      if (report.site != 0) {
        outcome.message = describe(report, *outcome.launch.names, outcome.launch.range);
        // Its event would keep a device that holds one program from switching.
        unreported.emplace(outcome.launch.serial, outcome).first->second.launch.event.reset();
      }
      if (cl_event event = outcome.launch.event.get(); outcome.launch.has_event)
        by_event.emplace(event, std::move(outcome));
    };
  }

  void forget_released_events() {
    if (by_event.size() < next_pruning)
      return;
    std::erase_if(by_event, [](const auto &entry) {
      return info<cl_uint>(entry.first, CL_EVENT_REFERENCE_COUNT) == 1;
    });
    next_pruning = std::max(first_pruning, 2 * by_event.size());
  }

  /// The messages for a wait, in the order of their launches.
  std::vector<std::string> take(cl_command_queue queue, std::span<const cl_event> events) {
    const std::set waited(events.begin(), events.end());
    // For each queue, the last launch to report.
    std::map<cl_command_queue, uint64_t> limits;
    for (cl_event event : waited)
      limits.emplace(info<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE), 0);
    limits[queue] = UINT64_MAX;
    const auto is_wanted = [&](const Launch &launch) {
      return limits.contains(launch.queue.get()) || waited.contains(launch.event.get());
    };
    for (const auto &[key, pool] : pools)
      pool->collect(is_wanted, reader(key.first));

    std::map<uint64_t, std::string> found;
    for (cl_event event : waited) {
      const auto own = by_event.find(event);
      uint64_t &limit = limits[info<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE)];
      limit = own == by_event.end() ? UINT64_MAX : std::max(limit, own->second.launch.serial);
      if (own != by_event.end() && !own->second.message.empty())
        found.emplace(own->second.launch.serial, own->second.message);
    }
    forget_released_events();
    // A blocking launch of another thread is about to report its own.
    for (const auto &[serial, outcome] : unreported)
      if (const auto limit = limits.find(outcome.launch.queue.get());
          limit != limits.end() && serial <= limit->second && !outcome.launch.is_blocking)
        found.emplace(serial, outcome.message);
    std::vector<std::string> messages;
    messages.reserve(found.size());
    for (auto &[serial, message] : found) {
      messages.push_back(std::move(message));
      unreported.erase(serial);
    }
    return messages;
  }

  /// The messages of a context that is being released, or of all at exit.
  std::vector<std::string> take_last(cl_context context) {
    for (const auto &[key, pool] : pools)
      if (!context || key.first == context)
        pool->collect([](const Launch &) { return true; }, reader(key.first));
    std::vector<std::string> messages;
    std::erase_if(unreported, [&](const auto &entry) {
      if (context && entry.second.context != context)
        return false;
      messages.push_back(entry.second.message);
      return true;
    });
    return messages;
  }
};

Locked<Launches> launches() { return Locked(immortal_per_process<Guarded<Launches>>()); }

void throw_bad_accesses(cl_command_queue queue, std::span<const cl_event> events) {
  if (!has_launched)
    return;
  if (const auto messages = launches()->take(queue, events); !messages.empty())
    throw kb::error(CL_INVALID_BUFFER_SIZE, summary(messages));
}

void print_bad_accesses(cl_context context) noexcept {
  if (!has_launched)
    return;
  try {
    if (const auto messages = launches()->take_last(context); !messages.empty())
      std::fprintf(stderr, "kernelbind: no wait has reported that %s\n", summary(messages).c_str());
  } catch (const std::exception &error) {
    std::fprintf(stderr, "kernelbind: the reports of checked kernels cannot be read: %s\n",
                 error.what());
  }
  if (!context)
    return;
  const auto all = launches();
  std::erase_if(all->pools, [&](const auto &entry) { return entry.first.first == context; });
  std::erase_if(all->by_event, [&](const auto &entry) { return entry.second.context == context; });
}

/// Reads the device's reports, which later waits still get, and frees the memory that they were in.
void release_pools(cl_device_id device) {
  if (!has_launched)
    return;
  const auto all = launches();
  std::erase_if(all->pools, [&](const auto &entry) {
    const auto &[key, pool] = entry;
    if (key.second != device)
      return false;
    pool->collect([](const Launch &) { return true; }, all->reader(key.first));
    return pool->is_idle();
  });
  all->next_pruning = 0;
  all->forget_released_events();
}

[[gnu::constructor]] void install_report_hooks() {
  watch_switches(release_pools);
  hooks.throw_bad_accesses = throw_bad_accesses;
  hooks.print_bad_accesses = print_bad_accesses;
}

} // namespace

Reservation::Reservation(const Queue &queue) {
  has_launched = true;
  const auto all = launches();
  const Launches::PoolKey key(queue.context().handle(), queue.device().id);
  if (!all->pools.contains(key))
    all->pools.emplace(key, std::make_shared<ReportPool>(queue));
  all->forget_released_events();
  pool_ = all->pools.at(key);
  slot_ = &pool_->take(all->reader(key.first));
  buffer_ = slot_->buffer.get();
  identity_ = slot_->identity;
}

Reservation::~Reservation() {
  if (slot_) {
    const auto all = launches();
    slot_->is_taken = false;
  }
}

void Reservation::commit(Launch launch) noexcept {
  const auto all = launches();
  launch.serial = ++all->count;
  std::exchange(slot_, nullptr)->launch = std::move(launch);
}

void report_on(cl_event event, cl_command_queue queue) {
  if (!has_launched)
    return;
  const auto move = [&](Launch &launch) {
    if (launch.event.get() == event)
      launch.queue = retain(queue);
    return false;
  };
  for (const auto all = launches(); const auto &[key, pool] : all->pools)
    pool->collect(move, nullptr);
}

} // namespace kernelbind::reports
