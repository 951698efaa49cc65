// Plain OpenCL objects, as a user who keeps their own would make them.
#pragma once

#include "spy.hpp"
#include "support/platform.hpp"
#include "support/system.hpp"

#include <kernelbind/abi.h>
#include <kernelbind/kernelbind.h>

#include <optional>
#include <utility>
#include <vector>

#define REQUIRE_OK(...) ::kernelbind::test::require_ok((__VA_ARGS__), #__VA_ARGS__, __LINE__)

/// The call fails with `status`, and the message has each of the strings that follow.
#define CHECK_FAILS(call, status, ...)                                                             \
  ::kernelbind::test::check_fails(call, status, {__VA_ARGS__}, #call, __LINE__)

namespace kernelbind::test {

void require_ok(cl_int status, const char *call, int line);
void check_fails(cl_int status, cl_int expected, std::initializer_list<const char *> parts,
                 const char *call, int line);

template <class Handle, auto release>
class Owned {
public:
  explicit Owned(Handle handle = nullptr) : handle_(handle) {}
  Owned(Owned &&other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Owned() {
    if (handle_)
      release(handle_);
  }
  operator Handle() const { return handle_; }
  Handle *address() { return &handle_; }

private:
  Handle handle_;
};

using Memory = Owned<cl_mem, clReleaseMemObject>;
using Event = Owned<cl_event, clReleaseEvent>;
using Queue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Bound = Owned<kb_bound *, kb_release_bound>;
using Ints = std::vector<cl_int>;

/// Null is the default context, or the default queue.
Memory buffer_of_bytes(const void *data, size_t bytes, cl_context context, cl_mem_flags flags);
void read_bytes(cl_mem buffer, void *data, size_t bytes, cl_command_queue queue);

template <class T = cl_int>
Memory buffer(const std::vector<T> &values, cl_context context = nullptr, cl_mem_flags flags = 0) {
  return buffer_of_bytes(values.data(), values.size() * sizeof(T), context, flags);
}

template <class T = cl_int>
std::vector<T> read(cl_mem from, size_t count = 1, cl_command_queue queue = nullptr) {
  std::vector<T> values(count);
  read_bytes(from, values.data(), count * sizeof(T), queue);
  return values;
}

kb_launch over(kb_range global, cl_command_queue queue = nullptr);
inline kb_launch over(size_t items, cl_command_queue queue = nullptr) {
  return over(kb_range1(items), queue);
}

inline const kb_launch once = over(1);

template <class T>
T device_info(cl_device_info name) {
  T value{};
  clGetDeviceInfo(kb_default_device(), name, sizeof value, &value, nullptr);
  return value;
}

Queue new_queue(cl_command_queue_properties properties = 0);

/// A context that the runtime has not seen, with a queue for each device.
struct OwnContext {
  explicit OwnContext(const std::vector<cl_device_id> &devices = {kb_default_device()});
  OwnContext(const OwnContext &) = delete;
  ~OwnContext();

  cl_context handle;
  std::vector<Queue> queues;
};

/// Sets an environment variable, or removes it for a null `value`, and restores it at the end of
/// the scope.
class Variable {
public:
  Variable(const char *name, const char *value);
  Variable(const Variable &) = delete;
  ~Variable();

private:
  const char *name_;
  std::optional<std::string> before_;
};

std::vector<cl_device_id> all_devices();

} // namespace kernelbind::test
