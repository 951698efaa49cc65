// A library provider. Its calls are native kernels, so the driver orders them, times them, and
// hands them the buffers' own memory.
#include "builtins/buffers/constants.hpp"
#include "builtins/buffers/workspace.hpp"
#include "builtins/common/worker.hpp"
#include "builtins/entry/implementation.hpp"
#include "builtins/providers/native.hpp"
#include "builtins/providers/plugins.hpp"
#include "os/process.hpp"
#include "support/immortal.hpp"

#include <atomic>

namespace kernelbind::builtins {
namespace {

/// What a provider made of a constant buffer.
struct Kept {
  Kept() = default;
  Kept(const Kept &) = delete;
  ~Kept() {
    if (data && release)
      release(data);
  }
  void *data = nullptr;
  void (*release)(void *) = nullptr;
};

/// A provider's plan, which lives until its last call has run.
struct Prepared {
  const kb_provider &provider;
  std::shared_ptr<void> plan;
  std::vector<size_t> written_bytes;
  /// A native kernel cannot fail its event, so the next launch reports the failure.
  std::atomic<const char *> failure = nullptr;

  void report_failure() {
    if (const char *text = failure.exchange(nullptr))
      fail(CL_OUT_OF_RESOURCES, provider.name, " failed in a call with these arguments: ", text);
  }
};

void run(Prepared &prepared, const std::vector<std::shared_ptr<Kept>> &kept,
         std::span<void *const> memory) {
  std::vector<kb_provider_buffer> buffers;
  for (size_t index = 0; index < kept.size(); ++index) {
    if (kept[index])
      kept[index]->release = prepared.provider.release_kept;
    buffers.push_back({memory[index], kept[index] ? &kept[index]->data : nullptr});
  }
  const char *failure = prepared.provider.run(prepared.plan.get(), buffers.data());
  if (!failure)
    return;
  // All ones is a NaN, so the output cannot be mistaken for a result.
  for (size_t index = 0; index < kept.size(); ++index)
    if (prepared.written_bytes[index] != 0)
      std::memset(memory[index], 0xff, prepared.written_bytes[index]);
  prepared.failure = intern(failure);
}

/// A forked child has neither its parent's worker nor the threads of the parent's libraries.
Worker &provider_worker() {
  static const std::uint64_t owner = os::process_id();
  if (owner != os::process_id())
    fail(CL_INVALID_OPERATION,
         "this process was made by fork after a provider had served a built-in, and providers "
         "cannot go on without their threads: fork before the first call, or call exec");
  return immortal<Worker>();
}

class Library final : public Implementation {
public:
  Library(const Builtin &builtin, const Device &device, const Plugin &plugin, bool has_tuned)
      : Implementation("library", plugin.name), builtin_(builtin), device_(device),
        provider_(plugin.provider) {
    if (!provider_)
      set_status(KB_IMPLEMENTATION_UNAVAILABLE, plugin.failure);
    else if (provider_->is_on_request &&
             provider_->is_on_request(builtin.entry.name.c_str(), has_tuned))
      set_status(KB_IMPLEMENTATION_ON_REQUEST, "the provider offers it only on request");
  }
  ~Library() override { forget_derived(this); }

  Plan plan(const Shape &shape, cl_command_queue) override {
    std::vector<kb_provider_argument> arguments;
    std::vector<size_t> written_bytes;
    for (const kb_parameter &parameter : builtin_.parameters) {
      const size_t index = arguments.size();
      const format::Value &value = shape.scope.names.at(
          is_buffer(parameter) ? format::length_of(parameter.name) : parameter.name);
      const auto *integer = std::get_if<std::int64_t>(&value);
      arguments.push_back({parameter.name, integer ? *integer : 0, format::as_real(value)});
      written_bytes.push_back(builtin_.writes(index) ? shape.bytes[index] : 0);
    }
    const kb_provider_call call{builtin_.entry.name.c_str(), device_.handle.get(), shape.range,
                                arguments.data(), static_cast<cl_uint>(arguments.size())};
    provider_worker(); // Here, a failure to start it can be reported.
    void *made = provider_->prepare(&call);
    if (!made)
      return nullptr;
    const std::shared_ptr<void> owned(made, provider_->release_plan);
    const std::shared_ptr<Prepared> prepared(new Prepared{*provider_, owned, written_bytes});
    return [this, prepared, key = shape.key, bytes = shape.bytes](const kb_launch &how,
                                                                  const kb_arg *args) {
      prepared->report_failure();
      enqueue(prepared, key, bytes, how, args);
    };
  }

private:
  void enqueue(const std::shared_ptr<Prepared> &prepared, const std::string &key,
               const std::vector<size_t> &bytes, const kb_launch &how, const kb_arg *args) const {
    std::vector<kb_arg> buffers(bytes.size(), {&null_buffer, KB_IDENTITY_UNKNOWN});
    std::vector<std::shared_ptr<Kept>> kept(bytes.size());
    for (size_t index = 0; index < bytes.size(); ++index) {
      if (bytes[index] != 0)
        buffers[index] = args[index];
      if (cl_mem buffer = buffer_of(buffers[index]); is_constant(buffer))
        kept[index] = derived<Kept>(this, key + static_cast<char>(index), {buffer});
    }

    Ref<cl_event> done;
    kb_launch part = how;
    part.blocking = CL_FALSE;
    part.event = how.event || how.blocking ? done.out() : nullptr;
    Worker &worker = provider_worker();
    // All calls go to one worker, since OpenMP would start a team for each of the driver's threads.
    native_.enqueue(builtin_.kernel, part, buffers,
                    [&worker, prepared, kept](std::span<void *const> memory) {
                      worker.post([&] { run(*prepared, kept, memory); }).get();
                    });
    if (how.blocking) {
      cl_event event = done.get();
      check(kb_wait(&event, 1));
      prepared->report_failure();
    }
    finish_launch(how, done);
  }

  const Builtin &builtin_;
  const Device &device_;
  const kb_provider *provider_;
  NativeKernels native_{device_.driver};
};

} // namespace

void find_providers(const Builtin &builtin, const Device &device, bool has_tuned,
                    Implementations &list) {
  cl_device_id id = device.handle.get();
  if (device.driver.is_simulator ||
      !(info<cl_device_exec_capabilities>(id, CL_DEVICE_EXECUTION_CAPABILITIES) &
        CL_EXEC_NATIVE_KERNEL))
    return;
  for (const Plugin &plugin : list_plugins())
    if (!plugin.provider || plugin.provider->serves(builtin.entry.name.c_str(), id))
      list.push_back(std::make_unique<Library>(builtin, device, plugin, has_tuned));
}

} // namespace kernelbind::builtins
