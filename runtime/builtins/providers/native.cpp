// PoCL hands a native kernel its buffers in the order that they were made, takes a sub-buffer for
// its parent, and crashes on one that is given twice. So only whole buffers are listed, each once,
// and a small native kernel for each tells its address to the one that does the work.
#include "builtins/providers/native.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace kernelbind::builtins {
namespace {

struct Job {
  struct Part {
    size_t buffer, whole, offset;
  };

  HostFunction function;
  size_t buffer_count = 0;
  std::vector<Part> parts;
  std::vector<void *> addresses; ///< Of the whole buffers.
};

/// `block` holds two pointers: where to store a buffer's address, and that address.
void CL_CALLBACK note_address(void *block) noexcept {
  void **slots = static_cast<void **>(block);
  *static_cast<void **>(slots[0]) = slots[1];
}

void CL_CALLBACK run_job(void *block) noexcept {
  const std::unique_ptr<Job> job(*static_cast<Job **>(block));
  std::vector<void *> memory(job->buffer_count);
  for (const Job::Part &part : job->parts)
    memory[part.buffer] = static_cast<char *>(job->addresses[part.whole]) + part.offset;
  job->function(memory);
}

cl_int enqueue(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *context,
               std::span<const cl_mem> buffers, std::span<const cl_event> wait, cl_event *event) {
  std::vector<void *> block(1 + buffers.size(), context);
  std::vector<const void *> places;
  for (size_t index = 0; index < buffers.size(); ++index) {
    block[1 + index] = buffers[index];
    places.push_back(&block[1 + index]);
  }
  return clEnqueueNativeKernel(queue, function, block.data(), block.size() * sizeof(void *),
                               buffers.size(), buffers.data(), places.data(), wait.size(),
                               wait.empty() ? nullptr : wait.data(), event);
}

} // namespace

void enqueue_native(const kb_kernel &kernel, const kb_launch &how, std::span<const cl_mem> buffers,
                    HostFunction function) {
  auto job = std::make_unique<Job>(Job{std::move(function), buffers.size(), {}, {}});
  std::vector<cl_mem> wholes;
  for (size_t index = 0; index < buffers.size(); ++index)
    if (buffers[index]) {
      const auto [whole, offset] = parent_and_offset(buffers[index]);
      const size_t known = std::ranges::find(wholes, whole) - wholes.begin();
      if (known == wholes.size())
        wholes.push_back(whole);
      job->parts.push_back({index, known, offset});
    }
  job->addresses.resize(wholes.size());
  const bool in_order = is_in_order(how.queue);

  submit(kernel, how, [&](cl_uint count, const cl_event *wait, cl_event *event) {
    // Commands point into the job from here on. It leaks if the last of them never runs.
    Job *const shared = job.release();
    std::vector<cl_event> awaited(wait, wait + count);
    std::vector<Ref<cl_event>> owned;
    for (size_t index = 0; index < wholes.size(); ++index) {
      cl_event noted = nullptr;
      if (const cl_int status =
              enqueue(how.queue, note_address, &shared->addresses[index], {&wholes[index], 1},
                      {wait, count}, in_order ? nullptr : &noted))
        return status;
      if (noted)
        awaited.push_back(owned.emplace_back(noted).get());
    }
    return enqueue(how.queue, run_job, shared, wholes, awaited, event);
  });
}

} // namespace kernelbind::builtins
