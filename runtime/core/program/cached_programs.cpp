// An entry is a list of fields, each a 64-bit number and, for text, that many bytes: the count of
// failed checks, the index and the message of each, and then the driver's binary.
#include "core/program/cached_programs.hpp"

#include "core/binary/link.hpp"
#include "core/device/exit.hpp"
#include "support/immortal.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace kernelbind {
namespace {

constexpr std::string_view entry_format = "program 1";

/// Drivers add the flags in these to every build.
constexpr const char *driver_variables[] = {"POCL_EXTRA_BUILD_FLAGS", "OCLGRIND_BUILD_OPTIONS",
                                            "AMD_OCL_BUILD_OPTIONS", "AMD_OCL_BUILD_OPTIONS_APPEND",
                                            "CLOVER_EXTRA_BUILD_OPTIONS"};

using ByteSpan = std::span<const unsigned char>;

void write_number(cache::Bytes &entry, uint64_t number) {
  for (int shift = 0; shift < 64; shift += 8)
    entry.push_back(static_cast<unsigned char>(number >> shift));
}

void write_text(cache::Bytes &entry, const auto &text) {
  write_number(entry, text.size());
  entry.insert(entry.end(), text.begin(), text.end());
}

ByteSpan read_bytes(ByteSpan &entry, uint64_t count) {
  if (count > entry.size())
    fail(CL_INVALID_BINARY, "the cache's entry is cut short");
  return std::exchange(entry, entry.subspan(count)).first(count);
}

uint64_t read_number(ByteSpan &entry) {
  uint64_t number = 0;
  const ByteSpan bytes = read_bytes(entry, 8);
  for (size_t i = 0; i < bytes.size(); ++i)
    number |= uint64_t{bytes[i]} << 8 * i;
  return number;
}

ByteSpan read_text(ByteSpan &entry) { return read_bytes(entry, read_number(entry)); }

void store_now(const cache::Key &key, const Program &program, cl_device_id device) noexcept {
  try {
    const cache::Bytes binary = binary_of(program.handle.get(), device);
    if (binary.empty())
      return;
    cache::Bytes entry;
    write_number(entry, program.failed_checks.size());
    for (const auto &[index, message] : program.failed_checks) {
      write_number(entry, index);
      write_text(entry, message);
    }
    write_text(entry, binary);
    cache::store(key, entry);
  } catch (const std::exception &) {
    // The program is good, and only the next process is the slower for it.
  }
}

/// A binary costs PoCL about a tenth of a second for each kernel, used or not. Beyond this many,
/// its own cache is the better bargain.
constexpr size_t most_pocl_kernels = 32;

bool is_left_to_pocl(cl_program program) {
  const char *own_cache = std::getenv("POCL_KERNEL_CACHE");
  return (!own_cache || *own_cache == '1') &&
         info<size_t>(program, CL_PROGRAM_NUM_KERNELS) > most_pocl_kernels;
}

class LateEntry {
public:
  LateEntry(const cache::Key &key, const Program &program, cl_device_id device)
      : key_(key), program_{retain(program.handle.get()), program.failed_checks}, device_(device) {}
  ~LateEntry() { store(); }

  void store() noexcept {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(stored_, true) && !is_exiting())
      store_now(key_, program_, device_);
  }

private:
  cache::Key key_;
  Program program_;
  cl_device_id device_;
  std::mutex mutex_;
  bool stored_ = false;
};

class LateEntries {
public:
  void add(const cache::Key &key, const std::shared_ptr<LateEntry> &entry) {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [](const auto &each) { return each.second.expired(); });
    entries_[key.digest()] = entry;
  }

  void store(const cache::Key &key) {
    std::unique_lock lock(mutex_);
    const auto node = entries_.extract(key.digest());
    lock.unlock();
    if (const auto entry = node ? node.mapped().lock() : nullptr)
      entry->store();
  }

  void store_all() {
    std::unique_lock lock(mutex_);
    const auto entries = std::exchange(entries_, {});
    lock.unlock();
    for (const auto &[digest, waiting] : entries)
      if (const auto entry = waiting.lock())
        entry->store();
  }

private:
  std::mutex mutex_;
  std::map<Digest, std::weak_ptr<LateEntry>> entries_;
};

} // namespace

cache::Bytes binary_of(cl_program program, cl_device_id device) {
  const auto devices = info<std::vector<cl_device_id>>(program, CL_PROGRAM_DEVICES);
  std::vector<size_t> sizes(devices.size());
  check(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(size_t),
                         sizes.data(), nullptr),
        "clGetProgramInfo");
  // Not every driver passes over a null pointer, as it should.
  std::vector<cache::Bytes> binaries(sizes.begin(), sizes.end());
  std::vector<unsigned char *> pointers;
  for (cache::Bytes &binary : binaries)
    pointers.push_back(binary.data());
  check(clGetProgramInfo(program, CL_PROGRAM_BINARIES, pointers.size() * sizeof(void *),
                         pointers.data(), nullptr),
        "clGetProgramInfo");

  // PoCL lists all of the context's devices, but the binaries of only those that were built for.
  std::erase(binaries, cache::Bytes());
  if (binaries.size() == devices.size())
    return std::move(binaries.at(std::ranges::find(devices, device) - devices.begin()));
  return binaries.size() == 1 ? std::move(binaries[0]) : cache::Bytes();
}

bool is_cacheable(const Recipe &recipe) {
  const std::string flags = ' ' + recipe.flags;
  const auto has = [&](const char *flag) { return flags.find(flag) != std::string::npos; };
  return cache::enabled() && !has(" -I") && !has(" \"-I") && !has(" -i");
}

cache::Key program_key(const Recipe &recipe, const DeviceFacts &device) {
  cache::Key key(entry_format);
  key.add(device.signature).add(recipe.flags).add(recipe.source);
  for (const char *variable : driver_variables) {
    const char *value = std::getenv(variable);
    key.add(value ? value : "");
  }
  for (const std::string &check : recipe.checks)
    key.add(check);
  binary::add_linked_inputs(key, recipe);
  return key;
}

std::optional<Program> load_program(const cache::Key &key, const Recipe &recipe, cl_context context,
                                    const DeviceFacts &device) {
  immortal<LateEntries>().store(key);
  const std::optional<cache::Bytes> bytes = cache::load(key);
  if (!bytes)
    return std::nullopt;
  try {
    Program program;
    ByteSpan entry = *bytes;
    for (uint64_t count = read_number(entry); count > 0; --count) {
      const auto index = static_cast<uint32_t>(read_number(entry));
      const ByteSpan message = read_text(entry);
      program.failed_checks[index].assign(message.begin(), message.end());
    }
    const ByteSpan binary = read_text(entry);
    const unsigned char *start = binary.data();
    const size_t size = binary.size();
    program.handle = create("clCreateProgramWithBinary", clCreateProgramWithBinary, context, 1,
                            &device.id, &size, &start, nullptr);
    check(
        clBuildProgram(program.handle.get(), 1, &device.id, recipe.flags.c_str(), nullptr, nullptr),
        "clBuildProgram");
    return program;
  } catch (const Error &) {
    cache::evict(key);
    return std::nullopt;
  }
}

void store_program(const cache::Key &key, Program &program, const DeviceFacts &device,
                   bool awaited) noexcept {
  if (device.platform_name != "Portable Computing Language") {
    store_now(key, program, device.id);
    return;
  }
  try {
    if (is_left_to_pocl(program.handle.get()))
      return;
    if (awaited)
      store_now(key, program, device.id);
    const auto entry = std::make_shared<LateEntry>(key, program, device.id);
    immortal<LateEntries>().add(key, entry);
    program.epilogue = entry;
  } catch (const std::exception &) {
    // As in store_now().
  }
}

void store_late_programs() { immortal<LateEntries>().store_all(); }

} // namespace kernelbind
