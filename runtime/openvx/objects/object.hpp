// Objects, their handles and contexts, and the guard at the C boundary. A handle is a number that
// is never used twice, so that a released or foreign one is found out without being followed.
#pragma once

#include "openvx/function.hpp"
#include "support/ref.hpp"

#include <VX/vx_khr_opencl_interop.h>

#include <cstring>
#include <map>
#include <memory>
#include <mutex>

namespace kernelbind::openvx {

struct Context;

/// It lives for as long as the program or another object holds it.
struct Object : std::enable_shared_from_this<Object> {
  Object(Context &owner, vx_enum object_type);
  Object(const Object &) = delete;
  virtual ~Object();

  /// Gives the program a reference.
  vx_reference hand_out();
  /// Takes one back.
  void release();

  const std::shared_ptr<Context> context;
  const vx_enum type;
  const vx_reference handle;
  vx_uint32 references = 0; ///< The program's.
  std::string name;
  bool logs = true;
};

template <class T>
std::shared_ptr<T> shared(T &object) {
  return std::static_pointer_cast<T>(object.shared_from_this());
}

/// What a context's objects share. Its mutex guards it, and all of them.
struct Context : std::enable_shared_from_this<Context> {
  struct ListedKernel {
    vx_enum id;
    std::string name;
    const Function *function;       ///< Null for a user kernel.
    std::shared_ptr<Object> kernel; ///< That of a function is made at first use.
  };
  struct Library {
    vx_publish_kernels_f publish;
    vx_unpublish_kernels_f unpublish;
    bool is_loaded = false;
  };
  struct UserStruct {
    size_t size;
    std::string name;
  };

  /// Refuses what is not an object of this context, and of `type` unless that is VX_TYPE_REFERENCE.
  Object &find(const void *given, vx_enum type) const;
  void log(vx_reference subject, vx_status status, const std::string &text) const;

  std::recursive_mutex mutex;
  vx_reference handle = nullptr;
  Ref<cl_command_queue> queue;
  std::map<const void *, Object *> objects;
  std::map<const void *, std::shared_ptr<Object>> held; ///< By the program.
  std::map<vx_status, std::shared_ptr<Object>> failures;
  std::vector<ListedKernel> kernels;
  std::map<std::string, Library> libraries;
  std::vector<UserStruct> structs;
  std::vector<std::pair<Ref<cl_mem>, size_t>> scratch;
  vx_log_callback_f log_callback = nullptr;
  vx_border_t immediate_border{VX_BORDER_UNDEFINED, {}};
  vx_enum border_policy = VX_BORDER_POLICY_DEFAULT_TO_UNDEFINED;
  vx_enum kernel_ids = 0, library_ids = 0;
  unsigned running_callbacks = 0; ///< Only they may reach virtual objects' contents.
  uint64_t handle_swaps = 0;      ///< Each may change which objects overlap.
  bool measures = false;
};

/// Lets other threads use a context during a wait or a user's function.
class Unlocked {
public:
  explicit Unlocked(Context &context) : mutex_(context.mutex) { mutex_.unlock(); }
  Unlocked(const Unlocked &) = delete;
  ~Unlocked() { mutex_.lock(); }

private:
  std::recursive_mutex &mutex_;
};

/// A refusal that is logged under another object than the call's first.
struct RefusalOf : Refusal {
  RefusalOf(vx_reference about, const Refusal &cause) : Refusal(cause), subject(about) {}
  vx_reference subject;
};

/// Whether it is, or ever was, the handle of an object of any context.
bool is_handle(const void *value);

/// The exception being handled, with OpenVX's status for it.
Refusal current_refusal();

/// "an image", for messages.
std::string type_name(vx_enum type);

/// The object type that each type of handle stands for.
template <class Handle>
inline constexpr vx_enum type_of = VX_TYPE_INVALID;
#define KB_TYPE_OF(handle, TYPE)                                                                   \
  template <>                                                                                      \
  inline constexpr vx_enum type_of<vx_##handle> = VX_TYPE_##TYPE
KB_TYPE_OF(array, ARRAY);
KB_TYPE_OF(context, CONTEXT);
KB_TYPE_OF(convolution, CONVOLUTION);
KB_TYPE_OF(delay, DELAY);
KB_TYPE_OF(distribution, DISTRIBUTION);
KB_TYPE_OF(graph, GRAPH);
KB_TYPE_OF(image, IMAGE);
KB_TYPE_OF(kernel, KERNEL);
KB_TYPE_OF(lut, LUT);
KB_TYPE_OF(matrix, MATRIX);
KB_TYPE_OF(meta_format, META_FORMAT);
KB_TYPE_OF(node, NODE);
KB_TYPE_OF(object_array, OBJECT_ARRAY);
KB_TYPE_OF(parameter, PARAMETER);
KB_TYPE_OF(pyramid, PYRAMID);
KB_TYPE_OF(reference, REFERENCE);
KB_TYPE_OF(remap, REMAP);
KB_TYPE_OF(scalar, SCALAR);
KB_TYPE_OF(tensor, TENSOR);
KB_TYPE_OF(threshold, THRESHOLD);
#undef KB_TYPE_OF

/// An object whose type has been checked. It converts to its class, or to its context.
struct Found {
  template <std::derived_from<Object> T>
  operator T &() const {
    return static_cast<T &>(object);
  }
  operator Context &() const { return *object.context; }
  Object &object;
};

template <class Handle>
Found find(const Context &context, Handle handle) {
  return {context.find(handle, type_of<Handle>)};
}

vx_status enter(const char *function, const void *handle, vx_enum type,
                void (*call)(void *body, Found), void *body) noexcept;

/// The body of a public function. It runs with the context locked, and what it throws is logged:
/// `return guarded(__func__, image, [&](Data &data) { ... });`
template <class Handle, class Body>
vx_status guarded(const char *function, Handle handle, Body body) noexcept {
  const auto call = [](void *erased, Found found) { (*static_cast<Body *>(erased))(found); };
  return enter(function, handle, type_of<Handle>, call, &body);
}

/// A handle for which vxGetStatus() gives `status`. Null if `owner` is.
vx_reference failure(const void *owner, vx_status status) noexcept;

/// The same for a function that gives the program the object that `body` returns.
template <class Handle>
Handle produce(const char *function, auto owner, auto body) noexcept {
  vx_reference made = nullptr;
  const vx_status status =
      guarded(function, owner, [&](Found found) { made = body(found)->hand_out(); });
  return reinterpret_cast<Handle>(status == VX_SUCCESS ? made : failure(owner, status));
}

/// What a pointer from the program points to.
template <class T>
T &required(T *pointer, const char *what) {
  if (!pointer)
    refuse(VX_ERROR_INVALID_PARAMETERS, what, " is null");
  return *pointer;
}

/// The arguments of a function that queries or sets an attribute.
struct Attribute {
  Attribute(vx_enum which, const void *pointer, size_t bytes)
      : id(which), value(const_cast<void *>(pointer)), size(bytes) {}

  template <class T>
  void give(const T &answer) const {
    std::memcpy(checked(sizeof answer), &answer, sizeof answer);
  }
  template <class T>
  T take() const {
    T given;
    std::memcpy(&given, checked(sizeof given), sizeof given);
    return given;
  }
  /// For a list, of which there may be room for more.
  void give_all(const void *items, size_t bytes) const;
  /// Cut to fit.
  void give_text(std::string_view text) const;
  [[noreturn]] void unknown() const;
  void *checked(size_t needed) const;

  vx_enum id;
  void *value;
  size_t size;
};

vx_border_t checked_border(const vx_border_t &border);
void check_target(vx_enum target, const char *name);

} // namespace kernelbind::openvx
