// MetaCL's modules and launches, as calls of the runtime.
#include "bitstream.hpp"
#include "current.hpp"
#include "metamorph_opencl.h"
#include "report.hpp"
#include "saved_arguments.hpp"

#include <algorithm>
#include <atomic>
#include <span>

namespace kernelbind::metacl {
namespace {

class FileState {
public:
  explicit FileState(const kb_module &module) : bitstream(module) {}

  /// Made at first use, and never destroyed.
  static FileState &of(kb_metacl_file &file) {
    const std::atomic_ref slot(file.state);
    void *state = slot.load(std::memory_order_acquire);
    if (!state) {
      auto made = std::make_unique<FileState>(*file.module);
      if (slot.compare_exchange_strong(state, made.get()))
        state = made.release();
    }
    return *static_cast<FileState *>(state);
  }

  /// The text is read only when the pointer changes, since the program may have freed it by now.
  void apply_options(const kb_metacl_file &file) {
    const char *options = *file.custom_args;
    if (applied_.load(std::memory_order_acquire) == options)
      return;
    check(kb_set_options(file.module, options));
    applied_.store(options, std::memory_order_release);
  }

  void reset() {
    arguments.clear();
    bitstream.release();
    applied_ = &unread;
  }

  SavedArguments arguments;
  Bitstream bitstream;

private:
  static constexpr char unread = 0;
  std::atomic<const char *> applied_ = &unread;
};

FileState &prepare(kb_metacl_file &file, cl_command_queue queue) {
  if (!queue)
    ensure_current();
  FileState &state = FileState::of(file);
  state.apply_options(file);
  return state;
}

kb_range range_unless_zero(const size_t *sizes) {
  const bool given = sizes && (sizes[0] || sizes[1] || sizes[2]);
  return given ? kb_range3(sizes[0], sizes[1], sizes[2]) : kb_range{};
}

kb_launch translate(const kb_metacl_file &file, const kb_metacl_launch &from) {
  kb_launch how{};
  how.queue = from.queue;
  how.event = from.event;
  how.blocking = from.async == 0;
  // All zeros is how programs start a single work-item. It does not mean an empty range.
  how.global = range_unless_zero(from.global);
  if (how.global.dimensions == 0)
    return how;
  how.local = range_unless_zero(from.local);
  how.offset = range_unless_zero(from.offset);
  for (cl_uint i = 0; i < how.local.dimensions; ++i) {
    if (how.local.size[i] == 0)
      fail(CL_INVALID_WORK_GROUP_SIZE, "the local size must be all zeros, or have none");
    if (file.flags & KB_METACL_GRID_BLOCK &&
        __builtin_mul_overflow(from.global[i], from.local[i], &how.global.size[i]))
      fail(CL_INVALID_GLOBAL_WORK_SIZE, "the grid times the block is more than a size_t holds");
  }
  return how;
}

/// As for clSetKernelArg, a null `cl_mem *` is a null buffer.
const kb_arg *with_null_buffers(const kb_kernel &kernel, kb_arg *args) {
  static constexpr cl_mem no_buffer = nullptr;
  for (kb_arg &arg : std::span(args, kernel.parameter_count))
    if (!arg.value)
      arg.value = &no_buffer;
  return args;
}

int report_for(const kb_metacl_file &file, auto &&body) {
  return report(file.flags & KB_METACL_PRINT_ERRORS ? "metaCL" : nullptr, body);
}

int report_launch(kb_metacl_file &file, const kb_metacl_launch &from, auto &&enqueue) {
  if (from.event)
    *from.event = nullptr;
  return report_for(file,
                    [&] { check(enqueue(prepare(file, from.queue), translate(file, from))); });
}

using Registry = meta_module_record *(*)(meta_module_record *);

/// Goes on after a failure, and returns the first.
int for_each_file(const char *function, Registry registry, auto &&action) {
  const meta_module_record *record = registry ? registry(nullptr) : nullptr;
  if (!record)
    return report(function, [] { fail(CL_INVALID_VALUE, "it needs a &metacl_NAME_registry"); });
  int first_failure = CL_SUCCESS;
  for (kb_metacl_file *const *file = record->files; *file; ++file)
    if (const int status = report_for(**file, [&] { action(**file); }); !first_failure)
      first_failure = status;
  return first_failure;
}

} // namespace
} // namespace kernelbind::metacl

using namespace kernelbind;
using namespace kernelbind::metacl;

int meta_register_module(Registry registry) {
  return for_each_file(__func__, registry, [](kb_metacl_file &file) {
    check(kb_build(&prepare(file, nullptr).bitstream.module_for(nullptr), nullptr));
  });
}

int meta_deregister_module(Registry registry) {
  return for_each_file(__func__, registry, [](kb_metacl_file &file) {
    FileState::of(file).reset();
    check(kb_release_module(file.module));
  });
}

int kb_metacl_enqueue(kb_metacl_file *file, uint32_t kernel, const kb_metacl_launch *how,
                      kb_arg *args) {
  return report_launch(*file, *how, [&](FileState &state, const kb_launch &launch) {
    const kb_kernel &which = state.bitstream.module_for(how->queue).kernels[kernel];
    const kb_arg *values = with_null_buffers(which, args);
    if (!(file->flags & KB_METACL_SPLIT))
      return kb_enqueue(&which, &launch, values);
    const Bound bound = state.arguments.save(which, how->queue, values);
    return kb_launch_bound(&launch, bound.get());
  });
}

int kb_metacl_set_args(kb_metacl_file *file, uint32_t kernel, cl_command_queue queue,
                       kb_arg *args) {
  return report_for(*file, [&] {
    FileState &state = prepare(*file, queue);
    const kb_kernel &which = state.bitstream.module_for(queue).kernels[kernel];
    state.arguments.save(which, queue, with_null_buffers(which, args));
  });
}

int kb_metacl_enqueue_again(kb_metacl_file *file, uint32_t kernel, const kb_metacl_launch *how) {
  return report_launch(*file, *how, [&](FileState &state, const kb_launch &launch) {
    const kb_kernel &which = state.bitstream.module_for(how->queue).kernels[kernel];
    if (which.parameter_count == 0)
      return kb_enqueue(&which, &launch, nullptr);
    return kb_launch_bound(&launch, state.arguments.find(which, how->queue).get());
  });
}

int kb_metacl_unload(const kb_module *module) {
  kb_unregister_module(module);
  return CL_SUCCESS;
}
