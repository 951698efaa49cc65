// The process's objects of one type that belong to a kernel and a context.
#pragma once

#include "support/immortal.hpp"
#include "support/info.hpp"

#include <map>
#include <memory>

namespace kernelbind::builtins {

/// Keeps each object until it is erased, or its kernel's module or its context is released.
/// `Handles` are the rest of the key. No object is destroyed under the table's lock.
template <class Object, class... Handles>
class KernelObjects {
public:
  using Key = std::tuple<const kb_kernel *, Handles...>;

  /// Null if there is none.
  static std::shared_ptr<Object> find(const Key &key) {
    const Locked<Table> table;
    const auto found = table->find(key);
    return found == table->end() ? nullptr : found->second.object;
  }

  /// Returns the key's object, which is an earlier one if another thread was first. With a null
  /// `context`, the object belongs to none.
  static std::shared_ptr<Object> add(const Key &key, cl_context context,
                                     const std::shared_ptr<Object> &object) {
    static std::once_flag once;
    std::call_once(once, [] { check(kb_watch_releases(release)); });
    return Locked<Table>()->try_emplace(key, Entry{context, object}).first->second.object;
  }

  static void erase(const Key &key) { const auto erased = Locked<Table>()->extract(key); }

  /// Erases those for which `condition(key, entry)` holds.
  static void erase_if(auto condition) {
    Table released;
    const Locked<Table> table;
    for (auto next = table->begin(); next != table->end();)
      if (const auto entry = next++; condition(entry->first, entry->second))
        released.insert(table->extract(entry));
  }

private:
  struct Entry {
    cl_context context;
    std::shared_ptr<Object> object;
  };
  using Table = std::map<Key, Entry>;

  static void release(const kb_module *module, cl_context context) {
    erase_if([&](const Key &key, const Entry &entry) {
      return std::get<0>(key)->module == module || (context && entry.context == context);
    });
  }
};

template <class Object>
using DeviceObjects = KernelObjects<Object, cl_context, cl_device_id>;

/// The one `Object` of a kernel on the queue's device and context, made from `(kernel, queue)` at
/// first use. That happens without the lock, as it may build a driver's kernel and load plug-ins.
template <class Object>
std::shared_ptr<Object> per_device(const kb_kernel *kernel, cl_command_queue queue) {
  using Objects = DeviceObjects<Object>;
  const auto context = info<cl_context>(queue, CL_QUEUE_CONTEXT);
  const std::tuple key(kernel, context, info<cl_device_id>(queue, CL_QUEUE_DEVICE));
  if (auto known = Objects::find(key))
    return known;
  return Objects::add(key, context, std::make_shared<Object>(kernel, queue));
}

} // namespace kernelbind::builtins
