#include "core/cache/cache.hpp"

namespace kernelbind::cache {

bool enabled() noexcept { return false; }
std::optional<Bytes> load(const Key &) noexcept { return std::nullopt; }
void store(const Key &, std::span<const unsigned char>) noexcept {}
void evict(const Key &) noexcept {}
KeyLock::KeyLock(const Key &) noexcept {}
KeyLock::~KeyLock() = default;

} // namespace kernelbind::cache
