#include "builtins/buffers/checks.hpp"

#include "builtins/buffers/constants.hpp"

#include <vector>

namespace kernelbind::builtins {
namespace {

/// The bytes that a call uses, as offsets in the parent if the buffer is a sub-buffer.
struct Extent {
  size_t index;
  cl_mem whole;
  size_t begin, end;
};

} // namespace

void check_buffers(std::span<const kb_parameter> parameters, std::span<const size_t> bytes,
                   const InPlace &in_place, const kb_arg *args, cl_context context) {
  std::vector<Extent> extents;
  extents.reserve(parameters.size());
  for (size_t index = 0; index < parameters.size(); ++index) {
    const size_t needed = bytes[index], element = parameters[index].size;
    if (needed == 0)
      continue;
    const auto refuse = [&](cl_int status, const auto &...parts) {
      fail(status, "argument '", parameters[index].name, "' ", parts...);
    };
    if (args[index].identity == KB_IDENTITY_SVM)
      refuse(CL_INVALID_MEM_OBJECT, "is shared virtual memory, whose size cannot be checked: wrap ",
             "it in a buffer");
    cl_mem buffer = buffer_of(args[index]);
    if (!buffer || info<cl_mem_object_type>(buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
      refuse(CL_INVALID_MEM_OBJECT, buffer ? "is not a buffer" : "is null");
    if (info<cl_context>(buffer, CL_MEM_CONTEXT) != context)
      refuse(CL_INVALID_CONTEXT, "is of another context than the queue");
    if (const auto size = info<size_t>(buffer, CL_MEM_SIZE); size < needed)
      refuse(CL_INVALID_BUFFER_SIZE, "holds ", size / element, " elements, but the call needs ",
             needed / element);
    if (is_written(parameters[index]) && is_constant(buffer))
      refuse(CL_INVALID_MEM_OBJECT, "is frozen, and would be written");
    if (is_written(parameters[index]) &&
        info<cl_mem_flags>(buffer, CL_MEM_FLAGS) & CL_MEM_READ_ONLY)
      refuse(CL_INVALID_MEM_OBJECT, "is read-only, and would be written");
    const auto [whole, begin] = parent_and_offset(buffer);
    extents.push_back({index, whole, begin, begin + needed});
  }

  for (const Extent &output : extents)
    for (const Extent &other : extents) {
      if (!is_written(parameters[output.index]) || &output == &other ||
          output.whole != other.whole || output.end <= other.begin || other.end <= output.begin)
        continue;
      const char *first = parameters[output.index].name, *second = parameters[other.index].name;
      if (buffer_of(args[output.index]) != buffer_of(args[other.index]) ||
          !in_place.contains({first, second}))
        fail(CL_MEM_COPY_OVERLAP, "argument '", first, "' is written, and overlaps '", second,
             '\'');
    }
}

} // namespace kernelbind::builtins
