// An entry is a list of fields, each a 64-bit number and, for text, that many bytes: the count of
// failed checks, the index and the message of each, and then the driver's binary.
#include "core/program/cached_programs.hpp"

#include "core/binary/load.hpp"
#include "core/cache/cache.hpp"
#include "core/device/exit.hpp"
#include "core/program/source_build.hpp"
#include "core/trace/trace.hpp"
#include "support/bytes.hpp"
#include "support/immortal.hpp"
#include "support/info.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace kernelbind {
namespace {

constexpr std::string_view entry_format = "program 1";

/// Drivers add the flags in these to every build.
constexpr const char *driver_variables[] = {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS",
                                            "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND",
                                            "CLOVER_EXTRA_BUILD_OPTIONS"};

std::string_view read_bytes(std::string_view &entry, uint64_t count) {
  if (count > entry.size())
    fail(CL_INVALID_BINARY, "the cache's entry is cut short");
  return std::exchange(entry, entry.substr(count)).substr(0, count);
}

uint64_t read_number(std::string_view &entry) { return number_in(read_bytes(entry, 8)); }

std::string_view read_text(std::string_view &entry) {
  return read_bytes(entry, read_number(entry));
}

void store_now(const cache::Key &key, const Program &program, cl_device_id device) noexcept {
  try {
    const std::string binary = binary_of(program.handle.get(), device);
    if (binary.empty())
      return;
    std::string entry = bytes_of(program.failed_checks.size(), 8);
    for (const auto &[index, message] : program.failed_checks)
      entry += concat(bytes_of(index, 8), bytes_of(message.size(), 8), message);
    entry += concat(bytes_of(binary.size(), 8), binary);
    cache::store(key, {reinterpret_cast<const unsigned char *>(entry.data()), entry.size()});
  } catch (const std::exception &) {
    // The program is good, and the next process builds it again.
  }
}

/// A binary costs PoCL about a tenth of a second for each kernel, used or not. Beyond this many,
/// relying on PoCL's own cache is faster.
constexpr size_t most_pocl_kernels = 32;

bool is_left_to_pocl(cl_program program) {
  const char *own_cache = std::getenv("POCL_KERNEL_CACHE");
  return (!own_cache || *own_cache == '1') &&
         info<size_t>(program, CL_PROGRAM_NUM_KERNELS) > most_pocl_kernels;
}

/// Up to version 5, PoCL aborts if it is asked for a binary while a kernel that requires a group
/// size is running, from that program or from another with the same source.
bool is_safe_beside_launches(cl_program program, cl_device_id device) noexcept {
  try {
    const auto is_safe = [&](const std::string &name) {
      const auto kernel = create("clCreateKernel", clCreateKernel, program, name.c_str());
      return info<std::array<size_t, 3>>(KernelOn{kernel.get(), device},
                                         CL_KERNEL_COMPILE_WORK_GROUP_SIZE)[0] == 0;
    };
    return std::ranges::all_of(split(info<std::string>(program, CL_PROGRAM_KERNEL_NAMES), ';'),
                               is_safe);
  } catch (const std::exception &) {
    return false;
  }
}

class DeferredEntry {
public:
  DeferredEntry(const cache::Key &key, const Program &program, cl_device_id device)
      : key_(key),
        program_{.handle = retain(program.handle.get()), .failed_checks = program.failed_checks},
        device_(device) {}
  ~DeferredEntry() { store(/*is_idle=*/false); }

  /// `is_idle` says that no launch of the process is running.
  void store(bool is_idle) noexcept {
    const std::lock_guard lock(mutex_);
    if (stored_ || is_exiting())
      return;
    stored_ = is_idle || is_safe_beside_launches(program_.handle.get(), device_);
    if (stored_)
      store_now(key_, program_, device_);
  }

private:
  cache::Key key_;
  Program program_;
  cl_device_id device_;
  std::mutex mutex_;
  bool stored_ = false;
};

struct DeferredEntries : std::map<Digest, std::weak_ptr<DeferredEntry>> {};

/// False if the cache is off, or the driver may read files that no key covers.
bool is_cacheable(const BuildInputs &inputs) {
  const std::string flags = ' ' + inputs.flags;
  return cache::enabled() && !contains(flags, " -I") && !contains(flags, " \"-I") &&
         !contains(flags, " -i");
}

cache::Key program_key(const BuildInputs &inputs, const DeviceFacts &device) {
  cache::Key key(entry_format);
  key.add(device.signature).add(inputs.flags).add(inputs.source);
  for (const char *variable : driver_variables) {
    const char *value = std::getenv(variable);
    key.add(value ? value : "");
  }
  for (const std::string &check : inputs.checks)
    key.add(check);
  if (inputs.links()) {
    key.add(inputs.forms->is_library ? "library" : "linked");
    for (const binary::LinkedSource &source : inputs.forms->sources)
      key.add(source.text);
    for (const binary::Candidate &object : inputs.forms->objects)
      key.add(object.bytes.view);
  }
  return key;
}

std::optional<Program> load_program(const cache::Key &key, const BuildInputs &inputs,
                                    cl_context context, const DeviceFacts &device) {
  const auto deferred = Locked<DeferredEntries>()->extract(key.digest());
  if (const auto entry = deferred ? deferred.mapped().lock() : nullptr)
    entry->store(/*is_idle=*/false);
  const std::optional<cache::Bytes> bytes = cache::load(key);
  if (!bytes)
    return std::nullopt;
  try {
    Program program;
    std::string_view entry(reinterpret_cast<const char *>(bytes->data()), bytes->size());
    for (uint64_t count = read_number(entry); count > 0; --count) {
      const auto index = static_cast<uint32_t>(read_number(entry));
      program.failed_checks[index] = read_text(entry);
    }
    program.handle = binary::create_from_bytes(read_text(entry), context, device.id);
    check(
        clBuildProgram(program.handle.get(), 1, &device.id, inputs.flags.c_str(), nullptr, nullptr),
        "clBuildProgram");
    return program;
  } catch (const Error &) {
    cache::evict(key);
    return std::nullopt;
  }
}

/// PoCL makes machine code for each kernel and group size at its first launch. Asked for a binary
/// before that, it compiles every kernel for no size in particular, which delays the first result
/// and does not spare the next process those launches' compiling. So its programs are stored when
/// they are released, when another context needs them, or at exit, and at once only if `awaited`.
void store_program(const cache::Key &key, Program &program, const DeviceFacts &device,
                   bool awaited) noexcept {
  if (!device.driver.is_pocl) {
    store_now(key, program, device.id);
    return;
  }
  try {
    if (is_left_to_pocl(program.handle.get()))
      return;
    if (awaited && is_safe_beside_launches(program.handle.get(), device.id))
      store_now(key, program, device.id);
    const auto entry = std::make_shared<DeferredEntry>(key, program, device.id);
    const Locked<DeferredEntries> entries;
    std::erase_if(*entries, [](const auto &each) { return each.second.expired(); });
    (*entries)[key.digest()] = entry;
    program.deferred_entry = entry;
  } catch (const std::exception &) {
    // As in store_now().
  }
}

} // namespace

std::string binary_of(cl_program program, cl_device_id device) {
  const auto devices = info<std::vector<cl_device_id>>(program, CL_PROGRAM_DEVICES);
  std::vector<size_t> sizes(devices.size());
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(size_t),
                         sizes.data(), nullptr),
        "clGetProgramInfo");
  // Not every driver passes over a null pointer, as it should.
  std::vector<std::string> binaries(sizes.size());
  std::vector<char *> pointers;
  for (size_t i = 0; i < sizes.size(); ++i)
    pointers.push_back(binaries[i].assign(sizes[i], '\0').data());
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, pointers.size() * sizeof(void *),
                         pointers.data(), nullptr),
        "clGetProgramInfo");

  // PoCL lists all of the context's devices, but the binaries of only those that were built for.
  std::erase(binaries, "");
  if (binaries.size() == devices.size())
    return std::move(binaries.at(std::ranges::find(devices, device) - devices.begin()));
  return binaries.size() == 1 ? std::move(binaries[0]) : "";
}

Program load_or_build(const BuildInputs &inputs, cl_context context, const DeviceFacts &device,
                      cl_command_queue waiting) {
  trace::Span span("build", inputs.name, waiting);
  span.note("device", device.name);
  if (!inputs.options_text.empty())
    span.note("options", inputs.options_text);
  const auto build = [&] {
    span.note("from", "source");
    return build_from_source(inputs, context, device);
  };
  if (!is_cacheable(inputs))
    return build();

  const cache::Key key = program_key(inputs, device);
  std::optional<Program> program = load_program(key, inputs, context, device);
  if (!program) {
    const cache::KeyLock lock(key);
    program = load_program(key, inputs, context, device);
    if (!program) {
      Program built = build();
      store_program(key, built, device, lock.has_waiters());
      return built;
    }
  }
  span.note("from", "cache");
  return std::move(*program);
}

void store_deferred_programs() {
  const DeferredEntries entries = std::exchange(*Locked<DeferredEntries>(), {});
  for (const auto &[digest, waiting] : entries)
    if (const auto entry = waiting.lock())
      entry->store(/*is_idle=*/true);
}

} // namespace kernelbind
