#include "core/launch/arguments.hpp"

#include "core/program/tables.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <atomic>

namespace kernelbind {

void fail_missing_argument(const kb_kernel &kernel, cl_uint index) {
  fail(CL_INVALID_KERNEL_ARGS, describe_argument(kernel, index), " was not given");
}

Arguments::Arguments(const kb_kernel &kernel, cl_kernel handle, const DeviceFacts &device)
    : kernel_(kernel), handle_(handle), device_(device), values_(kernel.parameter_count) {
  for (cl_uint index = 0; index < kernel.parameter_count; ++index) {
    const kb_parameter &parameter = kernel.parameters[index];
    Slot slot{Method::other, sizeof(cl_mem), index};
    if (is_buffer(parameter)) {
      slot.method = Method::buffer;
    } else if (parameter.kind == KB_PARAMETER_VALUE && parameter.size == sizeof(uint32_t)) {
      slot = {Method::four_bytes, sizeof(uint32_t), index};
    } else if (parameter.kind == KB_PARAMETER_VALUE && parameter.size == sizeof(uint64_t)) {
      slot = {Method::eight_bytes, sizeof(uint64_t), index};
    } else if (parameter.kind == KB_PARAMETER_VALUE) {
      values_[index].resize(parameter.size);
    }
    slots_.push_back(slot);
  }
  slots_.push_back({Method::end, 0, kernel.parameter_count});
}

bool Arguments::takes_packed() const {
  return kernel_.parameter_count != 0 && kernel_.parameter_count <= KB_MAX_PACKED_ARGS &&
         std::ranges::none_of(slots_, [](const Slot &slot) {
           return slot.method == Method::svm || slot.method == Method::other;
         });
}

void Arguments::start_over(cl_kernel handle, const kb_arg *args) {
  handle_ = handle;
  forget();
  for (Slot &slot : slots_)
    if (slot.method == Method::buffer || slot.method == Method::svm)
      slot.method = args[slot.index].identity == KB_IDENTITY_SVM ? Method::svm : Method::buffer;
}

void Arguments::forget() noexcept {
  for (Slot &slot : slots_)
    slot.mark = unknown;
}

size_t Arguments::local_bytes() const {
  size_t bytes = 0;
  for (cl_uint index = 0; index < kernel_.parameter_count; ++index)
    if (kernel_.parameters[index].kind == KB_PARAMETER_LOCAL && slots_[index].mark != unknown)
      bytes += slots_[index].mark;
  return bytes;
}

bool Arguments::set_other(Slot &slot, const kb_arg &arg) {
  if (!arg.value)
    fail_missing_argument(kernel_, slot.index);
  const uint8_t kind = kernel_.parameters[slot.index].kind;
  if (kind == KB_PARAMETER_VALUE)
    set_value(slot, arg);
  else if (kind == KB_PARAMETER_LOCAL)
    set_local(slot, arg);
  else if (slot.method != Method::svm)
    set_opaque(slot, arg);
  else if (arg.identity == KB_IDENTITY_SVM)
    set_svm(slot, arg);
  else
    return false;
  return true;
}

void Arguments::set_value(Slot &slot, const kb_arg &arg) {
  std::vector<unsigned char> &kept = values_[slot.index];
  if (slot.mark != unknown && std::memcmp(kept.data(), arg.value, kept.size()) == 0)
    return;
  std::memcpy(kept.data(), arg.value, kept.size());
  send(slot, 0, kept.size(), arg.value);
}

void Arguments::set_local(Slot &slot, const kb_arg &arg) {
  const auto count = value_of<size_t>(arg);
  const size_t size = kernel_.parameters[slot.index].size;
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > device_.local_memory_bytes)
    fail(CL_OUT_OF_RESOURCES, describe_argument(kernel_, slot.index), " asks for ", count,
         " elements of ", size, " bytes, but ", device_.name, " has ", device_.local_memory_bytes,
         " bytes of local memory");
  if (bytes == slot.mark)
    return;
  if (bytes == 0)
    fail(CL_INVALID_ARG_SIZE, describe_argument(kernel_, slot.index),
         " needs a count of at least one");
  if (const size_t most = kernel_.parameters[slot.index].max_local_bytes; most && bytes > most)
    fail(CL_INVALID_ARG_SIZE, describe_argument(kernel_, slot.index), " asks for ", bytes,
         " bytes, but its local_mem_size is ", most);
  send(slot, bytes, bytes, nullptr);
}

void Arguments::set_svm(Slot &slot, const kb_arg &arg) {
  if (device_.svm == 0)
    fail(CL_INVALID_OPERATION, describe_argument(kernel_, slot.index),
         " is shared virtual memory, which ", device_.name, " does not have");
  if (const cl_int status = clSetKernelArgSVMPointer(handle_, slot.index, value_of<void *>(arg)))
    refuse(slot, status, "clSetKernelArgSVMPointer");
}

/// Images, pipes and samplers. Some drivers take a null or a buffer for one, and crash later.
void Arguments::set_opaque(Slot &slot, const kb_arg &arg) {
  if (arg.identity > KB_IDENTITY_SVM && arg.identity == slot.mark)
    return;
  const kb_parameter &parameter = kernel_.parameters[slot.index];
  const cl_int status = invalid_object_status(parameter);
  if (!value_of<void *>(arg))
    fail(status, describe_argument(kernel_, slot.index), " is null");
  if (is_memory(parameter)) {
    const bool is_pipe = parameter.kind == KB_PARAMETER_PIPE;
    if (arg.identity == KB_IDENTITY_SVM ||
        info<cl_mem_object_type>(value_of<cl_mem>(arg), CL_MEM_TYPE) !=
            (is_pipe ? CL_MEM_OBJECT_PIPE : parameter.image_type))
      fail(status, describe_argument(kernel_, slot.index), " is not ",
           is_pipe ? "a pipe" : "an image of that type");
  }
  send(slot, arg.identity, slot.size, arg.value);
}

void Arguments::send(Slot &slot, uint64_t mark, size_t size, const void *value) {
  slot.mark = mark;
  if (const cl_int status = clSetKernelArg(handle_, slot.index, size, value))
    refuse(slot, status);
}

void Arguments::refuse(Slot &slot, cl_int status, const char *call) {
  slot.mark = unknown;
  // The driver has refused the handle, so it is not safe to ask it for its context.
  const bool is_bad_handle = status == CL_INVALID_MEM_OBJECT || status == CL_INVALID_SAMPLER;
  fail(status, call, " failed for ", describe_argument(kernel_, slot.index),
       is_bad_handle ? ": it may be of another context than the queue, or of the wrong kind" : "");
}

namespace {

constinit std::atomic<uint64_t> last_identity = KB_IDENTITY_SVM;

/// A buffer may go to a library that has its own runtime. Each runtime stays at its own address,
/// and Fibonacci hashing puts the numbers that they start from far apart.
[[gnu::constructor]] void choose_first_identity() {
  last_identity += (reinterpret_cast<uintptr_t>(&last_identity) * 0x9e3779b97f4a7c15ULL) >> 1;
}

} // namespace
} // namespace kernelbind

uint64_t kb_new_identity() {
  return kernelbind::last_identity.fetch_add(1, std::memory_order_relaxed) + 1;
}
