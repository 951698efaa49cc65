#include "core/checked/svm_sizes.hpp"

#include "support/immortal.hpp"

#include <map>

namespace kernelbind::reports {
namespace {

struct SvmSizes : std::map<const void *, size_t> {};

} // namespace

void note_svm(const void *data, size_t size) { Locked<SvmSizes>()->insert_or_assign(data, size); }

void forget_svm(const void *data) { Locked<SvmSizes>()->erase(data); }

std::optional<std::span<const std::byte>> find_svm(const void *pointer) {
  const Locked<SvmSizes> sizes;
  auto found = sizes->upper_bound(pointer);
  if (found == sizes->begin())
    return std::nullopt;
  --found;
  const std::span whole(static_cast<const std::byte *>(found->first), found->second);
  if (std::greater<const void *>()(pointer, whole.data() + whole.size()))
    return std::nullopt;
  return whole;
}

} // namespace kernelbind::reports
