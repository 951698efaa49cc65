// Bytes kept on disk by key, for the process's cache folder. Whatever goes wrong with the folder,
// the caller sees a miss and makes the bytes again.
#pragma once

#include "core/cache/folder.hpp"
#include "support/digest.hpp"

namespace kernelbind::cache {

using Bytes = std::vector<unsigned char>;

/// A digest of all that an entry depends on.
class Key {
public:
  /// `kind` keeps the cache's users apart, and names the format of their bytes: "program 1".
  explicit Key(std::string_view kind) noexcept { add(kind); }

  /// Parts do not run together: "ab", "c" is not "a", "bc".
  Key &add(std::string_view part) noexcept {
    const std::uint64_t size = part.size();
    hasher_.add(&size, sizeof size).add(part.data(), part.size());
    return *this;
  }

  Digest digest() const noexcept { return hasher_.digest(); }

private:
  Hasher hasher_;
};

/// False if there is no cache, so that keys and binaries need not be made. Throws if
/// KERNELBIND_CACHE_SIZE is malformed.
bool enabled();

/// Exactly the bytes that were stored under `key`, or nothing.
std::optional<Bytes> load(const Key &key) noexcept;

void store(const Key &key, std::span<const unsigned char> bytes) noexcept;

/// For an entry that was whole but of no use, such as a binary that its driver refused.
void evict(const Key &key) noexcept;

/// Lets threads and processes that share the cache make an entry once: after a miss, take the lock,
/// load again, and only then make and store it. The lock ends with its holder's process, and a
/// waiter gives up on one that is held for too long.
class KeyLock {
public:
  explicit KeyLock(const Key &key) noexcept;

  /// Whether others are waiting for the entry at this moment.
  bool has_waiters() const noexcept { return lock_.has_waiters(); }

private:
  Lock lock_;
};

} // namespace kernelbind::cache
