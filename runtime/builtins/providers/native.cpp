// PoCL hands a native kernel its buffers in the order that they were made, takes a sub-buffer for
// its parent, and crashes on one that is given twice. So only whole buffers are listed, each once,
// and on PoCL a small native kernel for each tells its address to the one that does the work. An
// address never changes there, so it is asked once of a buffer that has an identity.
#include "builtins/providers/native.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace kernelbind::builtins {
namespace {

/// Bounds the memory of a program that keeps making buffers.
constexpr size_t most_addresses = 4096;

struct Job {
  struct Part {
    size_t buffer, whole, offset;
    uint64_t identity;
  };

  HostFunction function;
  size_t buffer_count = 0;
  std::vector<Part> parts;
  std::vector<void *> addresses; ///< Of the whole buffers.
  std::shared_ptr<KnownAddresses> known;

  void recall_addresses() {
    const std::lock_guard lock(known->mutex);
    for (const Part &part : parts)
      if (const auto found = known->by_identity.find(part.identity);
          found != known->by_identity.end())
        addresses[part.whole] = found->second;
  }

  void remember_addresses() const {
    const std::lock_guard lock(known->mutex);
    if (known->by_identity.size() >= most_addresses)
      known->by_identity.clear();
    for (const Part &part : parts)
      if (part.identity > KB_IDENTITY_SVM)
        known->by_identity[part.identity] = addresses[part.whole];
  }
};

/// `block` holds two pointers: where to store a buffer's address, and that address.
void CL_CALLBACK note_address(void *block) noexcept {
  void **slots = static_cast<void **>(block);
  *static_cast<void **>(slots[0]) = slots[1];
}

void CL_CALLBACK run_job(void *block) noexcept {
  const std::unique_ptr<Job> job(*static_cast<Job **>(block));
  if (job->known)
    job->remember_addresses();
  else
    std::copy_n(static_cast<void **>(block) + 1, job->addresses.size(), job->addresses.begin());
  std::vector<void *> memory(job->buffer_count);
  for (const Job::Part &part : job->parts)
    memory[part.buffer] = static_cast<char *>(job->addresses[part.whole]) + part.offset;
  job->function(memory);
}

cl_int enqueue_native(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *context,
                      std::span<const cl_mem> buffers, std::span<const cl_event> wait,
                      cl_event *event) {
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

void NativeKernels::enqueue(const kb_kernel &kernel, const kb_launch &how,
                            std::span<const kb_arg> buffers, HostFunction function) const {
  auto job = std::make_unique<Job>(Job{std::move(function), buffers.size(), {}, {}, known_});
  std::vector<cl_mem> wholes;
  for (size_t index = 0; index < buffers.size(); ++index)
    if (cl_mem buffer = buffer_of(buffers[index])) {
      const auto [whole, offset] = parent_and_offset(buffer);
      const size_t known = std::ranges::find(wholes, whole) - wholes.begin();
      if (known == wholes.size())
        wholes.push_back(whole);
      job->parts.push_back({index, known, offset, buffers[index].identity});
    }
  job->addresses.resize(wholes.size());
  if (known_)
    job->recall_addresses();
  const bool in_order = is_in_order(how.queue);

  submit(kernel, how, [&](cl_uint count, const cl_event *wait, cl_event *event) {
    // Commands point into the job from here on. It leaks if the last of them never runs.
    Job *const shared = job.release();
    std::vector<cl_event> awaited(wait, wait + count);
    std::vector<Ref<cl_event>> owned;
    for (size_t index = 0; index < wholes.size(); ++index) {
      if (!known_ || shared->addresses[index])
        continue;
      cl_event noted = nullptr;
      if (const cl_int status =
              enqueue_native(how.queue, note_address, &shared->addresses[index],
                             {&wholes[index], 1}, {wait, count}, in_order ? nullptr : &noted))
        return status;
      if (noted)
        awaited.push_back(owned.emplace_back(noted).get());
    }
    return enqueue_native(how.queue, run_job, shared, wholes, awaited, event);
  });
}

} // namespace kernelbind::builtins
