#include "core/cache/cache.hpp"

#include "os/process.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <kernelbind/cache.h>

#include <atomic>
#include <charconv>
#include <map>

namespace kernelbind::cache {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t default_limit = std::uint64_t{1} << 30;
constexpr std::chrono::minutes build_timeout{2};

struct Roots {
  const std::string *chosen = nullptr; ///< by kb_set_cache_dir()
  /// Never erased, so that kb_cache_dir() can hand them out.
  std::map<std::string, std::string> resolved;

  /// A relative path keeps the meaning that it first had, wherever the process goes later.
  const std::string &resolve(const std::string &folder) {
    if (const auto found = resolved.find(folder); found != resolved.end())
      return found->second;
    std::error_code error;
    const fs::path absolute = fs::absolute(os::to_path(folder), error);
    return resolved[folder] = error || folder.empty() ? folder : absolute.string();
  }
};

std::atomic<std::uint64_t> hits = 0, stores = 0, failed_stores = 0;

std::string root_from_environment() {
  if (const char *folder = os::trusted_variable("KERNELBIND_CACHE_DIR"))
    return folder;
  const fs::path home = os::cache_home();
  return home.empty() ? "" : (home / "kernelbind").string();
}

/// Empty for no cache.
const std::string &root() {
  const Locked<Roots> roots;
  return roots->chosen ? *roots->chosen : roots->resolve(root_from_environment());
}

std::uint64_t limit() {
  const char *variable = os::trusted_variable("KERNELBIND_CACHE_SIZE");
  if (!variable || !*variable)
    return default_limit;
  const std::string_view text = variable;
  std::uint64_t number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string unit = lower_case({rest, text.end()});

  unsigned shift = 0;
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    const bool matches = unit == prefix || unit == prefix + "b" || unit == prefix + "ib";
    if (error == std::errc() && matches && number <= UINT64_MAX >> shift)
      return number << shift;
    shift += 10;
  }
  fail(CL_INVALID_VALUE, "KERNELBIND_CACHE_SIZE is '", text,
       "', which is not a size such as 500M or 2G");
}

/// Calls `action` with the folder, if there is one, and says whether all went well.
bool attempt(auto action) noexcept {
  try {
    if (const std::string &folder = root(); !folder.empty())
      action(Folder(os::to_path(folder)));
    return true;
  } catch (const std::exception &) {
    return false;
  }
}

/// For the public functions, whose callers do want to know what went wrong.
cl_int report(const char *function, auto body) noexcept {
  return guard(function, [&] {
    try {
      body();
    } catch (const std::system_error &error) {
      fail(CL_INVALID_OPERATION, error.what());
    }
  });
}

} // namespace

bool enabled() { return !root().empty() && limit() > 0; }

std::optional<Bytes> load(const Key &key) noexcept {
  std::optional<Bytes> bytes;
  attempt([&](const Folder &folder) {
    bytes = folder.read(key.digest());
    hits += bytes.has_value();
  });
  return bytes;
}

void store(const Key &key, std::span<const unsigned char> bytes) noexcept {
  const bool stored = attempt([&](const Folder &folder) {
    folder.write(key.digest(), bytes, limit());
    ++stores;
  });
  failed_stores += !stored;
}

void evict(const Key &key) noexcept {
  attempt([&](const Folder &folder) { folder.remove(key.digest()); });
}

KeyLock::KeyLock(const Key &key) noexcept {
  attempt([&](const Folder &folder) { lock_ = folder.lock(key.digest(), build_timeout); });
}

} // namespace kernelbind::cache

using namespace kernelbind;
using namespace kernelbind::cache;

cl_int kb_set_cache_dir(const char *folder) {
  return report(__func__, [&] {
    const std::string *chosen = nullptr;
    if (folder)
      chosen = &Locked<Roots>()->resolve(*folder ? fs::absolute(os::to_path(folder)).string() : "");
    if (chosen && !chosen->empty())
      const Folder usable(os::to_path(*chosen));
    Locked<Roots>()->chosen = chosen;
  });
}

const char *kb_cache_dir() {
  return guard_pointer(__func__, [] { return root().c_str(); });
}

cl_int kb_get_cache_info(kb_cache_info *info) {
  return report(__func__, [&] {
    require(info, "info");
    *info = {};
    info->hits = hits;
    info->stores = stores;
    info->failed_stores = failed_stores;
    if (const std::string &folder = root(); !folder.empty()) {
      info->max_bytes = limit();
      const Usage usage = Folder(os::to_path(folder)).usage();
      info->entries = usage.entries;
      info->bytes = usage.bytes;
    }
  });
}

cl_int kb_clear_cache() {
  return report(__func__, [] {
    if (const std::string &folder = root(); !folder.empty())
      Folder(os::to_path(folder)).clear();
  });
}
