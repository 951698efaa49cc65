#include "core/bounds/prover.hpp"

#include "support/error.hpp"
#include "support/ranges.hpp"

namespace kernelbind::bounds {
namespace {

constexpr int long_search = 400, short_search = 3;
constexpr std::int64_t full_credit = 1'000'000, credit_for_a_launch = 20;
constexpr size_t most_local_sizes = 2000;

Interval count_of(size_t number) {
  return number > greatest ? Interval() : single(static_cast<std::int64_t>(number));
}

Interval ids_from(size_t first, size_t count) {
  const Interval start = count_of(first), length = count_of(count);
  return start.is_empty() || length.is_empty()
             ? Interval()
             : intersection({start.low, start.low + length.low - 1}, everything);
}

Interval values_of(const Term &input, const Launch &launch, const kb_range &local) {
  const std::uint32_t index = input.operands[0];
  const auto along = [&](const kb_range &range, size_t otherwise) {
    return index < range.dimensions ? range.size[index] : otherwise;
  };
  const size_t global = along(launch.ranges.global, 1), group = along(local, 1);
  switch (input.op) {
  case Op::constant:
    return single(input.value());
  case Op::argument:
    return fit(single(static_cast<std::int64_t>(Scalar::of(input).bits_in(launch.args))),
               {input.type.bits, input.type.is_signed, true});
  case Op::buffer:
    return single(launch.sizes[index] != 0 ? index + 1 : 0);
  case Op::counter:
    return {0, greatest};
  case Op::work_dim:
    return single(launch.ranges.global.dimensions);
  case Op::global_id:
    return ids_from(along(launch.ranges.offset, 0), global);
  case Op::local_id:
    return ids_from(0, group);
  case Op::group_id:
    return ids_from(0, global / group);
  case Op::global_size:
    return count_of(global);
  case Op::local_size:
    return count_of(group);
  case Op::num_groups:
    return count_of(global / group);
  case Op::global_offset:
    return count_of(along(launch.ranges.offset, 0));
  default:
    return {};
  }
}

/// Calls `holds` with each local size that divides `global` from `dimension` on, while it is true.
bool for_all_local_sizes(const kb_range &global, kb_range &local, cl_uint dimension, size_t room,
                         auto &holds) {
  if (dimension == global.dimensions)
    return holds();
  const size_t size = global.size[dimension];
  const auto holds_for = [&](size_t divisor) {
    local.size[dimension] = divisor;
    return divisor > room ||
           for_all_local_sizes(global, local, dimension + 1, room / divisor, holds);
  };
  for (size_t divisor = 1; divisor <= room && divisor <= size / divisor; ++divisor)
    if (size % divisor == 0 && (!holds_for(divisor) || !holds_for(size / divisor)))
      return false;
  return true;
}

} // namespace

Prover::Prover(const kb_kernel &kernel, Formulas formulas, Rules rules)
    : kernel_(kernel), formulas_(std::move(formulas)), rules_(rules),
      searches_(formulas_.accesses.size()), credit_(full_credit) {}

std::optional<std::int64_t> Prover::find(Search &search, std::optional<Interval> wanted) {
  used_guard_ = true;
  const int allowed = credit_ > 0 ? long_search : short_search;
  int tries = allowed;
  const std::optional<std::int64_t> found = search.find(wanted, tries);
  // The same launch must be refused again, so a search that succeeds is free.
  if (!found)
    credit_ -=
        std::max(0, allowed - tries - short_search) * static_cast<std::int64_t>(search.size());
  return found;
}

std::optional<Prover::Overrun> Prover::find_overrun(Search &search, const Access &access,
                                                    const Launch &launch, const kb_range &local) {
  for (const TermId input : search.inputs())
    search.set(input, values_of(search.term(input), launch, local));
  const Interval offsets = search.start();
  const size_t size = launch.sizes[access.target];
  if (size == 0)
    return find(search, std::nullopt) ? std::optional(Overrun{0, {}, local}) : std::nullopt;
  const Interval above{std::max<std::int64_t>(count_of(size).low - access.bytes + 1, 0), greatest};
  for (const Interval side : {above, Interval{-greatest, -1}})
    if (!intersection(offsets, side).is_empty())
      if (const auto offset = find(search, side))
        return Overrun{*offset, side, local};
  return std::nullopt;
}

std::optional<Prover::Overrun> Prover::find_in_all_groups(Search &search, const Access &access,
                                                          const Launch &launch) {
  const auto &[global, local, offset] = launch.ranges;
  if (!search.uses_groups())
    return find_overrun(search, access, launch, local);
  if (local.dimensions != 0) {
    // Some groups may be smaller than the formulas take them to be.
    for (cl_uint i = 0; i < local.dimensions; ++i)
      if (global.size[i] % local.size[i] != 0)
        return std::nullopt;
    return find_overrun(search, access, launch, local);
  }
  // The driver chooses, so each choice must fail.
  kb_range choice = global;
  std::optional<Overrun> overrun;
  size_t count = 0;
  auto fails = [&] {
    return ++count <= most_local_sizes && (overrun = find_overrun(search, access, launch, choice));
  };
  if (rules_.has_uniform_groups &&
      for_all_local_sizes(global, choice, 0, rules_.most_group_items, fails))
    return overrun;
  return std::nullopt;
}

/// The driver refuses such a launch, and a program may be waiting for the status that it gives.
bool Prover::has_invalid_groups(const Ranges &ranges) const {
  size_t room = rules_.most_group_items;
  for (cl_uint i = 0; i < ranges.local.dimensions; ++i) {
    room /= ranges.local.size[i];
    if (room == 0 || (rules_.has_uniform_groups && ranges.global.size[i] % ranges.local.size[i]))
      return true;
  }
  return false;
}

const std::vector<Scalar> &Prover::check(const Launch &launch) {
  credit_ = std::min(credit_ + credit_for_a_launch, full_credit);
  scalars_.clear();
  if (has_invalid_groups(launch.ranges))
    return scalars_;
  for (size_t i = 0; i < searches_.size(); ++i) {
    const Access &access = formulas_.accesses[i];
    const size_t size = launch.sizes[access.target];
    if (size != 0 && (size > greatest || !is_bounded(access)))
      continue;
    Search &search = searches_[i] ? *searches_[i] : searches_[i].emplace(formulas_, access);
    used_guard_ = false;
    if (const auto overrun = find_in_all_groups(search, access, launch))
      refuse(search, access, launch, *overrun);
    for (const TermId input : search.inputs())
      if (const Term &term = search.term(input);
          term.op == Op::argument && (used_guard_ || !search.is_only_in_guard(input)) &&
          std::ranges::count(scalars_, Scalar::of(term)) == 0)
        scalars_.push_back(Scalar::of(term));
  }
  return scalars_;
}

void Prover::refuse(Search &search, const Access &access, const Launch &launch,
                    Overrun overrun) const {
  const bool is_parameter = access.target < kernel_.parameter_count;
  const Array *array =
      is_parameter ? nullptr : &formulas_.arrays[access.target - kernel_.parameter_count];
  const auto size = static_cast<std::int64_t>(launch.sizes[access.target]);
  const std::string name = array ? array->name : kernel_.parameters[access.target].name;
  std::string message = concat("kernel '", kernel_.wrapper_name, "' (", access.file, ':',
                               access.line, ") would ", access.is_write ? "write " : "read ");
  if (size == 0) {
    message += concat('\'', name, "', which is null");
  } else {
    // The nearest bad offset tells most about the mistake.
    std::int64_t offset = overrun.offset;
    const Interval side = overrun.side;
    const bool is_below = offset < 0;
    for (std::int64_t near = is_below ? side.high : side.low; near != offset;) {
      const std::int64_t middle = near + (offset - near) / 2;
      int tries = long_search;
      if (const auto nearer =
              search.find(Interval{std::min(near, middle), std::max(near, middle)}, tries))
        offset = *nearer;
      else
        near = middle + (is_below ? -1 : 1);
    }
    const auto element = static_cast<std::int64_t>(
        std::max<size_t>(1, array ? array->element_bytes : kernel_.parameters[access.target].size));
    message += concat("element ", first_element_outside(offset, size, element), " of '", name,
                      "', which has ", size / element);
  }
  const auto &[global, local, offset] = launch.ranges;
  message += "; the range is " + range_text(global);
  if (std::any_of(offset.size, offset.size + offset.dimensions, std::identity()))
    message += " from offset " + range_text(offset);
  if (search.uses_groups())
    message += concat(" in groups of ", range_text(overrun.local),
                      local.dimensions == 0 ? ", and no other size of group fits either" : "");
  // Not an Error, which would get the kernel's own line put ahead of it.
  throw kb::error(CL_INVALID_BUFFER_SIZE, message);
}

} // namespace kernelbind::bounds
