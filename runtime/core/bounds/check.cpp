#include "core/bounds/check.hpp"

#include "formats/bounds/table.hpp"
#include "os/process.hpp"
#include "support/info.hpp"

namespace kernelbind::bounds {
namespace {

bool is_turned_on() {
  const char *value = os::variable("KERNELBIND_BOUNDS");
  const std::string_view setting = value ? value : "";
  if (setting == "off" || setting == "0")
    return false;
  if (!setting.empty() && setting != "on" && setting != "1")
    fail(CL_INVALID_VALUE, "KERNELBIND_BOUNDS is '", setting, "', but it must be on, off, 1 or 0");
  return true;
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
    auto memory = std::ranges::find(memories_, target, &Memory::parameter);
    if (memory == memories_.end())
      memory = memories_.insert(memory, {target, is_local ? Memory::local : Memory::present});
    if (needs_size && !is_local)
      memory->kind = Memory::measured;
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
  scalars_.reserve(all_scalars_.size());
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
  for (const Memory &memory : memories_)
    add(sizes_[memory.parameter]);
  return hash;
}

size_t Check::learn_bytes(kb_arg arg) {
  if (arg.identity == KB_IDENTITY_SVM)
    return value_of<void *>(arg) ? unmeasured : 0;
  const size_t bytes = measure(value_of<cl_mem>(arg));
  known_sizes_[arg.identity % known_sizes_.size()] = {arg.identity, bytes};
  return bytes;
}

size_t Check::bytes_of(const Memory &memory, kb_arg arg) {
  if (memory.kind == Memory::local)
    return value_of<size_t>(arg) * kernel_.parameters[memory.parameter].size;
  if (memory.kind == Memory::present)
    return value_of<cl_mem>(arg) ? unmeasured : 0;
  return buffer_bytes(arg);
}

void Check::remember(const Ranges &ranges, const std::vector<Scalar> &scalars, const kb_arg *args) {
  passed_ = no_launch; // Until all is in place.
  scalars_.clear();
  present_.clear();
  measured_.clear();
  others_.clear();
  for (const Scalar &scalar : scalars)
    scalars_.push_back({scalar, scalar.bits_in(args)});
  for (const Memory &memory : memories_)
    if (const size_t bytes = sizes_[memory.parameter]; bytes == 0 || memory.kind == Memory::local)
      others_.emplace_back(memory, bytes);
    else if (memory.kind == Memory::present)
      present_.push_back(memory.parameter);
    else
      measured_.push_back({memory.parameter, bytes});
  passed_ = ranges;
}

void Check::check(const Ranges &ranges, const kb_arg *args) {
  if (!is_same(ranges.global, passed_.global) || !is_same(ranges.local, passed_.local) ||
      !is_same(ranges.offset, passed_.offset) || !has_passed(args))
    check_anew(ranges, args);
}

void Check::check_anew(const Ranges &ranges, const kb_arg *args) {
  for (const Memory &memory : memories_)
    sizes_[memory.parameter] = bytes_of(memory, args[memory.parameter]);
  const std::uint64_t hash = hash_of(ranges, args);
  std::uint64_t &listed = hashes_[hash % hashes_.size()];
  remember(ranges, listed == hash ? all_scalars_ : prover_.check({ranges, args, sizes_}), args);
  listed = hash;
}

void Check::check_anew(const kb_range &global, const kb_range &local, const kb_arg *args) {
  check_anew({global, local, {}}, args);
}

void Check::check_anew(const kb_range &global, const kb_range &local, const kb_packed_arg *packed) {
  UnpackedArgs args;
  check_anew(global, local, unpack(kernel_, packed, args));
}

} // namespace kernelbind::bounds
