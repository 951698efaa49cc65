// Devices and contexts.
#ifndef KERNELBIND_DEVICE_HPP
#define KERNELBIND_DEVICE_HPP

#include <kernelbind/detail/handle.hpp>
#include <kernelbind/device.h>
#include <kernelbind/memory.h>

#include <string>
#include <vector>

KB_BEGIN_NAMES
namespace kb {

/// The kinds of shared virtual memory.
enum class svm_kind : cl_uint {
  coarse = KB_SVM_COARSE, ///< The host maps it before use.
  fine = KB_SVM_FINE,     ///< The host uses it whenever no kernel does.
  atomic = KB_SVM_ATOMIC  ///< Fine, with atomics between the host and a running kernel.
};

class device : public detail::object<cl_device_id>, public detail::borrowable {
public:
  device() = default;

  /// Shares a cl_device_id, a cl::Device or a Boost.Compute device.
  static device borrow(detail::any<cl_device_id> other) {
    return device(detail::retained(other.raw));
  }

  /// The answer of clGetDeviceInfo, as a std::string or a type of fixed size.
  template <class T>
  T info(cl_device_info name) const {
    if constexpr (std::is_same_v<T, std::string>)
      return detail::text_info(clGetDeviceInfo, handle(), name);
    else
      return detail::info<T>(clGetDeviceInfo, handle(), name);
  }

  std::string name() const { return info<std::string>(CL_DEVICE_NAME); }

  std::string platform_name() const {
    return detail::text_info(clGetPlatformInfo, info<cl_platform_id>(CL_DEVICE_PLATFORM),
                             CL_PLATFORM_NAME);
  }

  /// "gpu", "cpu", "fpga", "accelerator" or "custom".
  std::string kind() const { return detail::check_result(kb_device_kind(handle())); }

  bool has_extension(const std::string &extension) const {
    return (' ' + info<std::string>(CL_DEVICE_EXTENSIONS) + ' ').find(' ' + extension + ' ') !=
           std::string::npos;
  }

  /// Whether it works in the host's memory, so that mapping a buffer copies nothing.
  bool shares_host_memory() const {
    cl_bool shares = CL_FALSE;
    detail::check(kb_shares_host_memory(handle(), &shares));
    return shares;
  }

  bool supports_svm(svm_kind wanted = svm_kind::coarse) const {
    cl_bool supported = CL_FALSE;
    detail::check(kb_supports_svm(handle(), static_cast<cl_uint>(wanted), &supported));
    return supported;
  }

private:
  explicit device(cl_device_id owned) : object(owned) {}
};

namespace detail {

inline std::vector<device> borrow_devices(const std::vector<cl_device_id> &handles) {
  std::vector<device> borrowed;
  for (cl_device_id handle : handles)
    borrowed.push_back(device::borrow(handle));
  return borrowed;
}

} // namespace detail

class context : public detail::object<cl_context>, public detail::borrowable {
public:
  context() = default;

  /// Makes a context of one device, or of several of one platform.
  explicit context(const device &only) : context(std::vector<device>{only}) {}
  explicit context(const std::vector<device> &members) : object(create(members)) {}

  /// Shares a cl_context, a cl::Context or a Boost.Compute context.
  static context borrow(detail::any<cl_context> other) {
    return adopt(detail::retained(other.raw));
  }

  /// Takes over your reference.
  static context adopt(cl_context owned) noexcept { return context(owned); }

  std::vector<device> devices() const {
    std::vector<cl_device_id> handles(
        detail::info<cl_uint>(clGetContextInfo, handle(), CL_CONTEXT_NUM_DEVICES));
    detail::check_opencl(clGetContextInfo(handle(), CL_CONTEXT_DEVICES,
                                          handles.size() * sizeof(cl_device_id), handles.data(),
                                          nullptr),
                         "list a context's devices");
    return detail::borrow_devices(handles);
  }

private:
  explicit context(cl_context owned) : object(owned) {}

  static cl_context create(const std::vector<device> &members) {
    if (members.empty())
      detail::fail(CL_INVALID_VALUE, "a context needs at least one device");
    const auto platform = members[0].info<cl_platform_id>(CL_DEVICE_PLATFORM);
    std::vector<cl_device_id> handles;
    for (const device &member : members) {
      if (member.info<cl_platform_id>(CL_DEVICE_PLATFORM) != platform)
        detail::fail(CL_INVALID_DEVICE, "'" + members[0].name() + "' and '" + member.name() +
                                            "' are of two platforms, so cannot share a context");
      handles.push_back(member.handle());
    }
    const cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform), 0};
    cl_int status = CL_SUCCESS;
    cl_context made = clCreateContext(properties, static_cast<cl_uint>(handles.size()),
                                      handles.data(), nullptr, nullptr, &status);
    detail::check_opencl(status, "create a context");
    return made;
  }
};

/// The devices of every platform, in the order of `kernelbind devices`.
inline std::vector<device> devices() {
  std::size_t count = 0;
  detail::check(kb_list_devices(nullptr, 0, &count));
  std::vector<cl_device_id> handles(count);
  detail::check(kb_list_devices(handles.data(), handles.size(), &count));
  return detail::borrow_devices(handles);
}

/// Finds a device as KERNELBIND_DEVICE does: "gpu", "cpu", "fpga", an index, or part of a name.
inline device find_device(const std::string &selector) {
  cl_device_id found = nullptr;
  detail::check(kb_find_device(selector.c_str(), &found));
  return device::borrow(found);
}

inline device default_device() { return device::borrow(detail::check_result(kb_default_device())); }

inline context default_context() {
  return context::borrow(detail::check_result(kb_default_context()));
}

/// Releases all that the runtime holds in a context. Using it again is allowed, and builds again.
inline void release_context(detail::any<cl_context> which) {
  detail::check(kb_release_context(which.raw));
}

} // namespace kb
KB_END_NAMES

#endif
