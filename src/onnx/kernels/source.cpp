#include "onnx/kernels/source.hpp"

#include "onnx/kernels/statements.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::onnx {
namespace {

void write_task(Statements &out, const Schedule &schedule, const Call &call) {
  const std::string last = out.decode(schedule.outer, "task", schedule.width);
  const auto store_from = [&](const std::string &first, int width) {
    if (schedule.has_outer_lanes)
      out.bind(schedule.outer.back(), first, width);
    out.store(*call.loop, call.output);
  };
  const std::int64_t extent = schedule.has_outer_lanes ? extent_of(schedule.outer.back()) : 1;
  const std::int64_t whole_vectors = extent - extent % schedule.width;
  if (whole_vectors == extent)
    return store_from(last, schedule.width);
  out.block(fmt::format("if ({} < {})", last, whole_vectors),
            [&] { store_from(last, schedule.width); });
  out.block(fmt::format("else for (int rest = {}; rest < {}; ++rest)", whole_vectors, extent),
            [&] { store_from("rest", 1); });
}

void write_body(Statements &out, const Schedule &schedule, const Call &call) {
  const auto task = [&] { write_task(out, schedule, call); };
  if (schedule.style == Style::Cpu) {
    out.line(fmt::format("const uint first = get_global_id(0) * {};", schedule.tasks_per_item));
    return out.block(fmt::format("for (uint task = first; task < min(first + {}u, {}u); ++task)",
                                 schedule.tasks_per_item, schedule.tasks),
                     task);
  }
  if (schedule.team == 1) {
    out.line("const uint task = get_global_id(0);");
    return out.block(fmt::format("if (task < {})", schedule.tasks), task);
  }
  // Neighbouring work-items read neighbouring elements. Those past the end repeat the last task,
  // since they must meet the barriers.
  const int teams = schedule.group_size / schedule.team;
  out.line("const uint item = get_local_id(0);");
  out.line(schedule.has_outer_lanes
               ? fmt::format(
                     "const uint team = item % {0}, member = item / {0}, team_start = team;", teams)
               : fmt::format(
                     "const uint team = item / {0}, member = item % {0}, team_start = team * {0};",
                     schedule.team));
  out.line(fmt::format("const uint own_task = get_group_id(0) * {} + team;", teams));
  out.line(fmt::format("const bool is_active = own_task < {};", schedule.tasks));
  out.line(fmt::format("const uint task = min(own_task, {}u);", schedule.tasks - 1));
  task();
}

/// Whether a reduction's load stays within the row that its own task stores afterwards.
bool reads_own_row(const Loop &loop, const Schedule &schedule, const Index &place) {
  const Index row = flattened(schedule.inner), along = place - (loop.place - row);
  const auto is_used_by = [&](const Index &index) {
    return std::ranges::any_of(loop.variables, std::bind_front(depends_on, index));
  };
  const auto is_in_start = std::bind_front(depends_on, loop.place - row);
  return std::ranges::none_of(schedule.inner, is_in_start) && !is_used_by(along) &&
         !along->variables.empty() && along->low >= 0 && along->high <= row->high;
}

/// Whether each element of `input` has been read for the last time when its bytes are stored.
bool may_overwrite(const Call &call, const Schedule &schedule, const StoragePtr &input) {
  const Loop &loop = *call.loop;
  return loop.covers(call.output->count) && input->count == call.output->count &&
         input->bytes() == call.output->bytes() &&
         std::ranges::all_of(loop.loads(), [&](const Expr &each) {
           const Index place(each->operands[0]);
           return each->storage != input ||
                  (place == loop.place ? loop.reductions().empty() || !schedule.inner.empty()
                                       : reads_own_row(loop, schedule, place));
         });
}

/// Where the loop starts in a storage. That is an argument, so that the parts of a tensor can share
/// a kernel. A GPU's aligned vectors need the lowest digits in the text.
std::int64_t offset_in(const Call &call, const StoragePtr &storage, Style style) {
  std::int64_t least = storage == call.output ? call.loop->place->low : storage->count;
  for (const Expr &each : call.loop->loads())
    if (each->storage == storage)
      least = std::min(least, each->operands[0]->low);
  return style == Style::Gpu ? least - least % 8 : least;
}

/// Gives the call its arguments and range. Returns its kernel, from the parameters on.
std::string write_kernel(Call &call, const Schedule &schedule, std::set<std::string> &macros) {
  std::map<StoragePtr, Pointer> buffers;
  std::string inputs, offsets, starts;
  const auto add = [&](const StoragePtr &storage, const std::string &name) {
    const std::int64_t offset = offset_in(call, storage, schedule.style);
    buffers[storage] = {name, offset};
    if (offset == 0)
      return;
    call.arguments["start_of_" + name] = offset;
    offsets += fmt::format("int start_of_{}, ", name);
    starts += fmt::format("  {0} += start_of_{0};\n", name);
  };
  for (const StoragePtr &input : inputs_of(call)) {
    if (input == call.output)
      continue;
    const std::string name = fmt::format("input{:02}", buffers.size());
    add(input, name);
    inputs += fmt::format("global const {} *{}, ", buffer_type(input->device_type()), name);
    call.arguments[name] = input;
    if (may_overwrite(call, schedule, input))
      call.in_place.push_back(name);
  }
  add(call.output, "output");
  Statements out(schedule, std::move(buffers));
  write_body(out, schedule, call);
  macros.merge(out.macros);
  call.range = {schedule.work_items()};
  const std::string totals =
      out.local_bytes == 0 ? "" : fmt::format("  local uint16 totals[{}];\n", out.local_bytes / 64);
  return fmt::format("({}{}global {} *output) {{\n{}{}{}}}\n", inputs, offsets,
                     buffer_type(call.output->device_type()), totals, starts, out.text);
}

} // namespace

std::string generate_kernels(std::vector<Call> &calls, Style style, std::string_view prefix) {
  std::set<std::string> macros;
  std::map<std::string, std::string> names;
  std::string kernels;
  // It stops Intel's compiler from vectorising across work-items.
  const std::string_view hint = style == Style::Cpu ? ", vec_type_hint(float16)" : "";
  for (Call &call : calls) {
    if (!call.loop)
      continue;
    call.loop = call.loop->simplified();
    const Schedule schedule(*call.loop, style);
    const std::string text = write_kernel(call, schedule, macros);
    const std::string name = fmt::format(
        "{}_{}_{}", prefix, names.size(),
        llvm::StringRef(call.origin.operations.front()).take_while(llvm::isAlnum).lower());
    const auto [known, is_new] = names.try_emplace(text, name);
    if (is_new)
      kernels +=
          fmt::format("\nkernel __attribute__((reqd_work_group_size({}, 1, 1){}))\nvoid {}{}",
                      schedule.group_size, hint, name, text);
    call.kernel = known->second;
    call.loop.reset();
  }
  if (kernels.empty())
    return {};
  return fmt::format("{}{}{}", program_preamble, fmt::join(macros, ""), kernels);
}

} // namespace kernelbind::onnx
