#include "onnx/check.hpp"

#include "emit/tables/loaded.hpp"
#include "support/printable.hpp"

#include <kernelbind/buffer.hpp>
#include <kernelbind/builtins.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace kernelbind::onnx {
namespace {

std::vector<TensorPtr> read_tensors(const std::filesystem::path &folder, std::string_view kind,
                                    std::size_t count) {
  const auto path_of = [&](std::size_t index) {
    return (folder / fmt::format("{}_{}.pb", kind, index)).string();
  };
  if (std::filesystem::exists(path_of(count)))
    refuse("{} is one too many: the model has {} {}s", path_of(count), count, kind);
  std::vector<TensorPtr> tensors;
  for (std::size_t index = 0; index < count; ++index)
    try {
      tensors.push_back(std::make_shared<Tensor>(reader().read_tensor(path_of(index))));
    } catch (const Refusal &refusal) {
      refuse("{}: {}", path_of(index), refusal.what());
    }
  return tensors;
}

/// The runtime's choice, which a network whose plans have no steps shows. So only that plan's
/// source need be parsed.
const ir::Plan &choose_plan(const Imported &imported, const kb::queue &queue) {
  const std::vector<ir::Plan> &plans = imported.programs.front().kernels.front().network->plans;
  ir::Module module{"plans", {imported.programs.front()}};
  ir::Kernel &kernel = module.programs.front().kernels.front();
  const auto network = std::make_shared<ir::Network>();
  network->default_plan = kernel.network->default_plan;
  for (const ir::Plan &plan : plans)
    network->plans.push_back({plan.name, plan.key_entry, {}, {}, plan.devices});
  kernel.network = network;
  kernel.parameters.clear();
  for (const ir::Program &program : imported.programs)
    if (const auto &builtin = program.kernels.front().builtin;
        builtin && std::ranges::count(plans, builtin->name, &ir::Plan::key_entry) != 0)
      module.programs.push_back(program);

  const emit::LoadedModule loaded(std::move(module));
  kb_launch how{};
  how.queue = queue.handle();
  kb::detail::check(kb_enqueue(loaded.first_kernel(), &how, nullptr));
  return *std::ranges::find(plans, std::string_view(kb_last_implementation()), &ir::Plan::name);
}

std::vector<Tensor> run_once(const Check &check, const Imported &imported, const ir::Plan &plan,
                             const kb::queue &queue) {
  std::vector<ir::Program> programs = imported.programs;
  check.complete(programs, plan.name);
  const emit::LoadedModule network({"network", std::move(programs)});
  std::vector<kb::buffer<char>> buffers;
  std::vector<cl_mem> handles;
  for (const Port &port : imported.ports) {
    // All ones is a NaN, so that an output that is not written cannot pass.
    const std::string &contents =
        port.given ? port.given->bytes : std::string(port.bytes(), '\xff');
    handles.push_back(buffers.emplace_back(contents, queue).handle());
  }
  std::vector<kb_arg> args;
  for (const cl_mem &handle : handles)
    args.push_back({&handle, KB_IDENTITY_UNKNOWN});
  kb_launch how{};
  how.queue = queue.handle();
  how.blocking = CL_TRUE;
  kb::detail::check(kb_enqueue(network.first_kernel(), &how, args.data()));

  std::vector<Tensor> outputs;
  for (std::size_t index = 0; index < buffers.size(); ++index)
    if (const Port &port = imported.ports[index]; port.is_output)
      buffers[index].read(outputs.emplace_back(Tensor::zeros(port.type, port.shape)).bytes);
  return outputs;
}

struct Comparison {
  bool matches;
  std::string text;
};

/// Exactly, although a double cannot hold every 64-bit integer.
double distance(const Tensor &result, const Tensor &expected, std::size_t index) {
  if (!is_real(result.type)) {
    // An offset of 2^63 puts signed numbers in the order of unsigned ones.
    const std::uint64_t offset = result.type == Element::U64 ? 0 : 1ULL << 63;
    const std::uint64_t got = offset + result.integer(index),
                        wanted = offset + expected.integer(index);
    return static_cast<double>(std::max(got, wanted) - std::min(got, wanted));
  }
  const double got = result.real(index), wanted = expected.real(index);
  return got == wanted || (std::isnan(got) && std::isnan(wanted)) ? 0 : std::abs(got - wanted);
}

std::string element_text(const Tensor &tensor, std::size_t index) {
  if (tensor.type == Element::U64)
    return std::to_string(static_cast<std::uint64_t>(tensor.integer(index)));
  return is_real(tensor.type) ? fmt::format("{:.9g}", tensor.real(index))
                              : std::to_string(tensor.integer(index));
}

/// `rounds_operands` says that the plan rounded floats to the 11 bits of a half.
Comparison compare(const Tensor &result, const Tensor &expected, const Tolerance &tolerance,
                   bool rounds_operands) {
  if (result.type != expected.type || result.shape != expected.shape)
    return {false, fmt::format("it is {}, not {}", describe(result.type, result.shape),
                               describe(expected.type, expected.shape))};
  // The defaults of ONNX's own tests would allow a half only its last bit.
  const bool is_coarse = is_real(result.type) && (rounds_operands || size_of(result.type) == 2);
  const double relative = tolerance.relative.value_or(is_coarse ? 5e-3 : 1e-3);
  const double absolute = tolerance.absolute.value_or(is_coarse ? 1e-3 : 1e-7);
  std::size_t misses = 0, first = 0;
  double largest = 0;
  for (std::size_t index = 0, count = result.count(); index < count; ++index) {
    const double error = distance(result, expected, index);
    if (error == 0)
      continue;
    largest = std::max(largest, error);
    const double share = is_real(result.type) ? relative * std::abs(expected.real(index)) : 0;
    const bool is_close = std::isfinite(error) && error <= absolute + share;
    if (!is_close && misses++ == 0)
      first = index;
  }
  if (misses == 0)
    return {true, fmt::format("the largest difference is {:.2g}", largest)};
  return {false, fmt::format("{} of {} differ by more than --atol {} and --rtol {}, and by up to "
                             "{:.2g}; element {} is {}, not {}",
                             misses, result.count(), absolute, relative, largest, first,
                             element_text(result, first), element_text(expected, first))};
}

bool check_data_set(const Check &check, const std::filesystem::path &folder) {
  const Model &model = check.model;
  const auto inputs = read_tensors(folder, "input", model.inputs.size());
  const Imported imported = import_model(model, check.settings, check.find_entry, inputs);
  const auto expected = read_tensors(folder, "output", model.outputs.size());
  const kb::queue queue(check.device ? kb::find_device(*check.device) : kb::default_device());
  const ir::Plan &plan = choose_plan(imported, queue);
  const std::vector<Tensor> results = run_once(check, imported, plan, queue);
  const bool rounds_operands =
      check.settings.precision != Precision::F32 && plan.devices == ir::Plan::Devices::Gpus;
  fmt::print("{}, with the plan {}:\n", support::printable(folder.string()), plan.name);
  for (const Port &port : imported.ports)
    if (port.is_fixed)
      fmt::print("  {} is taken as a constant, which generated code cannot do with an input; "
                 "--strict makes that a failure\n",
                 support::printable(quote(port.name)));
  bool all_match = true;
  for (std::size_t index = 0; index < results.size(); ++index) {
    const auto [matches, text] =
        compare(results[index], *expected[index], check.tolerance, rounds_operands);
    fmt::print("  {} {}: {}\n", support::printable(quote(model.outputs[index].name)),
               matches ? "matches" : "MISMATCH", text);
    all_match = all_match && matches;
  }
  return all_match;
}

} // namespace

bool check_folder(const Check &check, const std::string &folder) {
  if (!std::filesystem::is_directory(folder))
    refuse("{} is not a folder of test data", folder);
  std::vector<std::filesystem::path> sets;
  for (const auto &entry : std::filesystem::directory_iterator(folder))
    if (entry.path().filename().string().starts_with("test_data_set_"))
      sets.push_back(entry.path());
  std::ranges::sort(sets);
  if (sets.empty())
    sets.emplace_back(folder);
  return std::ranges::count_if(sets,
                               [&](const auto &set) { return !check_data_set(check, set); }) == 0;
}

} // namespace kernelbind::onnx
