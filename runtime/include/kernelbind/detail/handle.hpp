// Holding OpenCL objects, and finding the handle in anyone's wrapper.
#ifndef KERNELBIND_DETAIL_HANDLE_HPP
#define KERNELBIND_DETAIL_HANDLE_HPP

#include <kernelbind/abi.h>
#include <kernelbind/device.h>
#include <kernelbind/error.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>
#if KB_MSVC
#include <atomic>
#endif

KB_BEGIN_NAMES
namespace kb::detail {

template <bool Condition>
using require = std::enable_if_t<Condition, int>;

inline cl_int retain(cl_context handle) { return clRetainContext(handle); }
inline cl_int retain(cl_command_queue handle) { return clRetainCommandQueue(handle); }
inline cl_int retain(cl_device_id handle) { return clRetainDevice(handle); }
inline cl_int retain(cl_event handle) { return clRetainEvent(handle); }
inline cl_int retain(cl_kernel handle) { return clRetainKernel(handle); }
inline cl_int retain(cl_mem handle) { return clRetainMemObject(handle); }
inline cl_int retain(cl_program handle) { return clRetainProgram(handle); }
inline cl_int retain(cl_sampler handle) { return clRetainSampler(handle); }
inline cl_int retain(const kb_option_set *handle) {
  kb_retain_options(handle);
  return CL_SUCCESS;
}

inline void release(cl_context handle) { clReleaseContext(handle); }
inline void release(cl_command_queue handle) { clReleaseCommandQueue(handle); }
inline void release(cl_device_id handle) { kb_unretain_device(handle); }
inline void release(cl_event handle) { clReleaseEvent(handle); }
inline void release(cl_kernel handle) { clReleaseKernel(handle); }
inline void release(cl_mem handle) { clReleaseMemObject(handle); }
inline void release(cl_program handle) { clReleaseProgram(handle); }
inline void release(cl_sampler handle) { clReleaseSampler(handle); }
inline void release(const kb_option_set *handle) { kb_release_options(handle); }

template <class Handle>
Handle retained(Handle handle) {
  if (handle)
    check_opencl(retain(handle), "retain an OpenCL object");
  return handle;
}

/// Ranks overloads: a higher number wins.
template <int N>
struct rank : rank<N - 1> {};
template <>
struct rank<0> {};

template <class T>
T *find_handle(T *raw, rank<3>) {
  return raw;
}
template <class T>
auto find_handle(const T &ours, rank<2>) -> decltype(ours.handle()) {
  return ours.handle();
}
/// opencl.hpp and Boost.Compute.
template <class T>
auto find_handle(const T &theirs, rank<1>) -> decltype(theirs.get()) {
  return theirs.get();
}

template <class T>
using handle_type = std::decay_t<decltype(find_handle(std::declval<const T &>(), rank<3>()))>;

template <class T, class Handle, class = void>
struct holds : std::false_type {};
template <class T, class Handle>
struct holds<T, Handle, std::enable_if_t<std::is_same_v<handle_type<T>, Handle>>> : std::true_type {
};

/// A parameter that takes a raw handle, or anyone's wrapper of one. It owns nothing.
template <class Handle>
struct any {
  any() = default;
  any(std::nullptr_t) {}
  template <class T, require<holds<T, Handle>::value> = 0>
  any(const T &object) : raw(find_handle(object, rank<3>())) {}

  Handle raw = nullptr;
};

/// A value that a move leaves at zero, so that it keeps describing its holder.
template <class T>
struct reset_on_move {
  reset_on_move(T initial = {}) noexcept : value(initial) {}
  reset_on_move(const reset_on_move &) = default;
  reset_on_move(reset_on_move &&other) noexcept : value(std::exchange(other.value, T{})) {}
  reset_on_move &operator=(reset_on_move other) noexcept {
    value = other.value;
    return *this;
  }

  T value;
};

/// The base of the classes that kb::borrow() gives as themselves.
struct borrowable {};

/// One reference to an OpenCL object, or none.
template <class Handle>
class object {
public:
  object() = default;
  /// Takes over a reference.
  explicit object(Handle owned) noexcept : handle_(owned) {}
  object(const object &other) : handle_(retained(other.handle_)) {}
  object(object &&other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  // With a single noexcept operator by value, GCC would make copying a derived class noexcept.
  object &operator=(const object &other) { return *this = object(other); }
  object &operator=(object &&other) noexcept {
    object taken(std::move(other));
    std::swap(handle_, taken.handle_);
    return *this;
  }
  ~object() {
    if (handle_)
      release(handle_);
  }

  /// Null when empty. Retain it to keep it longer than this object.
  Handle handle() const noexcept { return handle_; }
  explicit operator bool() const noexcept { return handle_ != nullptr; }

  friend bool operator==(const object &a, const object &b) { return a.handle_ == b.handle_; }
  friend bool operator!=(const object &a, const object &b) { return a.handle_ != b.handle_; }

private:
  Handle handle_ = nullptr;
};

/// An object that can be a kernel's argument.
template <class Handle>
class identified : public object<Handle> {
public:
  identified() = default;
  explicit identified(Handle owned) noexcept
      : object<Handle>(owned), identity_(owned ? kb_new_identity() : 0) {}

  /// A number that only copies of this object share, or 0 when empty. Drivers reuse handles.
  std::uint64_t identity() const noexcept { return identity_.value; }

private:
  reset_on_move<std::uint64_t> identity_;
};

/// Shared ownership of a clean-up, without the weight of <memory>.
class share {
public:
  share() = default;
  share(const share &other) noexcept : block_(other.block_) {
    if (block_)
      block_->hold();
  }
  share(share &&other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  share &operator=(share other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~share() {
    if (block_)
      drop(block_);
  }

  /// Calls `cleanup` when the last copy goes, or at once if this throws.
  template <class Cleanup>
  static share of(const Cleanup &cleanup) {
    struct holder final : block {
      explicit holder(const Cleanup &action) : run(action) {}
      ~holder() override { run(); }
      Cleanup run;
    };
    share made;
    try {
      made.block_ = new holder(cleanup);
    } catch (...) {
      cleanup();
      throw;
    }
    return made;
  }

  explicit operator bool() const noexcept { return block_ != nullptr; }

private:
  struct block {
    virtual ~block() = default;
#if KB_MSVC
    void hold() noexcept { ++count; }
    bool let_go() noexcept { return --count == 0; }
    std::atomic<std::size_t> count = 1;
#else // <atomic> would slow every user's build.
    void hold() noexcept { __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED); }
    bool let_go() noexcept { return __atomic_sub_fetch(&count, 1, __ATOMIC_ACQ_REL) == 0; }
    std::size_t count = 1;
#endif
  };

  // Inlined, this draws a false -Wuse-after-free from GCC, which cannot follow the count.
  KB_NOINLINE static void drop(block *shared) noexcept {
    if (shared->let_go())
      delete shared;
  }

  block *block_ = nullptr;
};

/// The answer of a clGet...Info function.
template <class T, class Query, class Handle>
T info(Query query, Handle handle, cl_uint name) {
  T value{};
  check_opencl(query(handle, name, sizeof value, &value, nullptr), "query an OpenCL object");
  return value;
}

template <class Query, class Handle>
std::string text_info(Query query, Handle handle, cl_uint name) {
  std::size_t size = 0;
  check_opencl(query(handle, name, 0, nullptr, &size), "query an OpenCL object");
  std::string text(size, '\0');
  check_opencl(query(handle, name, size, text.data(), nullptr), "query an OpenCL object");
  return text.c_str();
}

} // namespace kb::detail
KB_END_NAMES

#endif
