#include "core/bounds/check.hpp"

#include "formats/bounds/table.hpp"
#include "support/info.hpp"

namespace kernelbind::bounds {
namespace {

constexpr size_t remembered_launches = 256;

bool is_turned_on() {
  const char *value = std::getenv("KERNELBIND_BOUNDS");
  const std::string_view setting = value ? value : "";
  if (!setting.empty() && setting != "on" && setting != "off")
    fail(CL_INVALID_VALUE, "KERNELBIND_BOUNDS is '", setting, "', but it must be 'on' or 'off'");
  return setting != "off";
}

} // namespace

std::unique_ptr<Check> Check::make(const kb_kernel &kernel, cl_device_id device,
                                   Prover::Rules rules) {
  const auto *tables = static_cast<const kb_module_extension *>(kernel.module->extension);
  if (!is_turned_on() || !tables || tables->version < 2 || !tables->bounds)
    return nullptr;
  Formulas formulas =
      read_table(tables->bounds, tables->bounds_names, tables->first_bounds[kernel.index]);
  // The formulas take a size_t to have 64 bits.
  if (formulas.accesses.empty() || info<cl_uint>(device, CL_DEVICE_ADDRESS_BITS) != 64)
    return nullptr;
  return std::make_unique<Check>(kernel, std::move(formulas), rules);
}

Check::Check(const kb_kernel &kernel, Formulas formulas, Prover::Rules rules)
    : kernel_(kernel), prover_(kernel, std::move(formulas), rules),
      sizes_(kernel.parameter_count, unmeasured) {
  const auto &[terms, accesses, arrays] = prover_.formulas();
  const auto watch = [&](std::uint32_t target, bool needs_size) {
    if (target >= kernel.parameter_count)
      return;
    const bool is_local = kernel.parameters[target].kind == KB_PARAMETER_LOCAL;
    auto memory = std::ranges::find(memories_, target, &WatchedMemory::parameter);
    if (memory == memories_.end())
      memory = memories_.insert(memory,
                                {target, is_local ? WatchedMemory::local : WatchedMemory::present});
    if (needs_size && !is_local)
      memory->kind = WatchedMemory::measured;
  };
  for (const Access &access : accesses)
    watch(access.target, prover_.is_bounded(access) && terms[access.offset].op != Op::unknown);
  for (const Term &term : terms)
    if (term.op == Op::buffer)
      watch(term.operands[0], false);
    else if (term.op == Op::argument)
      all_scalars_.push_back(Scalar::of(term));
  for (const Array &array : arrays)
    sizes_.push_back(array.bytes);
}

/// Two launches with one hash would only leave the second unchecked.
std::uint64_t Check::hash_of(const Ranges &ranges, const kb_arg *args) const {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 29;
  };
  for (const kb_range *range : {&ranges.global, &ranges.local, &ranges.offset}) {
    add(range->dimensions);
    std::for_each(range->size, range->size + range->dimensions, add);
  }
  for (const Scalar &scalar : all_scalars_)
    add(scalar.bits_in(args));
  for (const WatchedMemory &memory : memories_)
    add(sizes_[memory.parameter]);
  return hash;
}

void Check::check_anew(const Ranges &ranges, const kb_arg *args) {
  for (const WatchedMemory &memory : memories_)
    sizes_[memory.parameter] = size_of(memory, args[memory.parameter]);
  // Most kernels are only ever launched in one way, and need no list.
  if (passed_.global.dimensions != 0)
    hashes_.resize(remembered_launches);
  const std::uint64_t hash = hash_of(ranges, args);
  std::uint64_t unlisted = ~hash;
  std::uint64_t &listed = hashes_.empty() ? unlisted : hashes_[hash % remembered_launches];
  const auto watch = [&](const std::vector<Scalar> &scalars) {
    scalars_.resize(scalars.size());
    for (size_t i = 0; i < scalars.size(); ++i)
      scalars_[i] = {scalars[i], scalars[i].bits_in(args)};
  };
  if (listed == hash)
    watch(all_scalars_);
  else
    watch(prover_.check({ranges, args, sizes_}));
  listed = hash;
  passed_ = ranges;
  // A larger buffer passes too. A null one may have kept the kernel from its other accesses.
  for (WatchedMemory &memory : memories_) {
    memory.least = sizes_[memory.parameter];
    memory.spread = memory.least == 0 ? 0 : unmeasured - memory.least;
  }
}

} // namespace kernelbind::bounds
