#include "builtins/verify/test_call.hpp"

#include <kernelbind/memory.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace kernelbind::builtins {
namespace {

/// Guard bytes follow each buffer's elements. They are NaNs, so reading them spoils the result.
constexpr size_t guard_size = 4096;
constexpr unsigned char guard_byte = 0xff;
/// Longer data repeats itself, to be quick to make. The period is a prime, so no stride matches it.
constexpr size_t period = 1000003;

/// The error as a share of what is allowed.
double error_of(double value, double expected, double allowed) {
  if (std::isnan(value) && std::isnan(expected))
    return 0;
  if (allowed == 0 || !std::isfinite(value) || !std::isfinite(expected))
    return INFINITY;
  return std::abs(value - expected) / allowed;
}

/// Integers are subtracted as they are: a double cannot tell large ones apart.
double error_of(const Scalar &type, const format::Value &value, const format::Value &expected,
                double absolute, double relative) {
  const double wanted = format::as_real(expected);
  if (type.is_real)
    return error_of(format::as_real(value), wanted, absolute + relative * std::abs(wanted));
  const std::int64_t a = format::as_integer(value), b = format::as_integer(expected);
  const auto a_bits = static_cast<std::uint64_t>(a), b_bits = static_cast<std::uint64_t>(b);
  const bool is_less = type.is_signed ? a < b : a_bits < b_bits;
  const double size = type.is_signed ? std::abs(wanted) : static_cast<double>(b_bits);
  return error_of(static_cast<double>(is_less ? b_bits - a_bits : a_bits - b_bits), 0,
                  absolute + relative * size);
}

std::string number_text(const Scalar &type, const format::Value &value) {
  return type.is_signed ? format::to_text(value)
                        : std::to_string(static_cast<std::uint64_t>(format::as_integer(value)));
}

} // namespace

TestCall::TestCall(const Builtin &builtin, const Device &device, const format::Sample &sample,
                   size_t repeat, std::mt19937_64 &random)
    : builtin_(&builtin), scalars_(builtin.parameters.size()), data_(scalars_.size()),
      buffer_of_(scalars_.size()) {
  std::iota(buffer_of_.begin(), buffer_of_.end(), 0);
  format::Scope scope{device.properties.names, &random};
  scope.names["repeat"] = static_cast<std::int64_t>(repeat);
  for (const auto *list : {&sample.values, &builtin.entry.usual})
    for (const auto &[name, value] : *list)
      if (!scope.names.contains(name))
        scope.names[name] = value.evaluate(scope);

  std::vector<std::string> given;
  const auto value_of = [&](const std::string &name) {
    const auto found = scope.names.find(name);
    if (found == scope.names.end())
      throw format::Error(concat(sample.values[0].value.place, ": the sample gives no ", name));
    given.push_back(concat(name, '=', format::to_text(found->second)));
    return found->second;
  };
  for (size_t index = 0; index < scalars_.size(); ++index)
    if (!is_buffer(builtin.parameters[index]))
      builtin.types[index]->store(value_of(builtin.parameters[index].name), &scalars_[index]);
  kb_range range{};
  const auto &dimensions = builtin.entry.range;
  if (std::ranges::any_of(dimensions, [](const auto &each) { return each.index() == 0; }))
    for (const format::Dimension &dimension : dimensions) {
      const auto *name = std::get_if<std::string>(&dimension);
      range.size[range.dimensions++] = name ? format::as_integer(value_of(*name))
                                            : std::get<format::Formula>(dimension).size(scope);
    }
  description_ = joined(given, " ");

  const std::vector<cl_mem> no_buffers(scalars_.size());
  shape_ = builtin.shape_of(range, arguments(no_buffers).data(), device.properties);
}

void TestCall::fill(const Device &device, std::mt19937_64 &random) {
  // A simulator finds stray accesses itself, if the buffers are no larger than they must be.
  for (size_t index = 0; index < data_.size(); ++index)
    if (shape_.bytes[index] != 0)
      fill(index, random, device.driver.is_simulator ? 0 : guard_size);
}

void TestCall::fill(size_t index, std::mt19937_64 &random, size_t guard_bytes) {
  const Scalar &type = *builtin_->types[index];
  const auto &rules = builtin_->entry.data;
  const auto rule =
      std::ranges::find(rules, builtin_->parameters[index].name, &format::Assignment::name);
  format::Scope scope{shape_.scope.names, &random};
  format::Value &position = scope.names["index"];
  data_[index].assign(shape_.bytes[index] + guard_bytes, guard_byte);
  const size_t bytes = shape_.bytes[index];
  const size_t fresh = rule != rules.end() ? bytes : std::min(bytes, period * type.size);
  for (size_t element = 0; element < fresh / type.size; ++element) {
    position = static_cast<std::int64_t>(element);
    const auto bits = static_cast<std::int64_t>(random());
    type.store(rule != rules.end() ? rule->value.evaluate(scope)
               : type.is_real      ? format::Value(0x1p-23 * static_cast<double>(bits >> 40))
                                   : format::Value(bits),
               &data_[index][element * type.size]);
  }
  for (size_t at = fresh; at < bytes; at += fresh)
    std::memcpy(&data_[index][at], data_[index].data(), std::min(fresh, bytes - at));
}

std::vector<TestCall> TestCall::in_place() const {
  std::vector<TestCall> calls;
  const auto index_of = [&](const std::string &name) -> size_t {
    return builtin_->find_parameter(name) - builtin_->parameters.data();
  };
  for (const auto &[output, input] : builtin_->entry.in_place)
    if (shape_.bytes[index_of(output)] == shape_.bytes[index_of(input)]) {
      TestCall &call = calls.emplace_back(*this);
      call.description_ += concat(' ', input, '=', output);
      call.data_[index_of(output)] = std::exchange(call.data_[index_of(input)], {});
      call.buffer_of_[index_of(input)] = index_of(output);
    }
  return calls;
}

std::vector<kb_arg> TestCall::arguments(const std::vector<cl_mem> &buffers) const {
  std::vector<kb_arg> args;
  for (size_t index = 0; index < scalars_.size(); ++index)
    if (is_buffer(builtin_->parameters[index]))
      args.push_back({&buffers[buffer_of_[index]], KB_IDENTITY_UNKNOWN});
    else
      args.push_back({&scalars_[index], KB_IDENTITY_UNKNOWN});
  return args;
}

TestCall::Contents TestCall::run(const Plan &plan, cl_command_queue queue,
                                 bool constant_inputs) const {
  kb_launch how{};
  how.queue = queue;
  how.global = shape_.range;
  how.blocking = CL_TRUE;
  kb_transfer transfer{};
  transfer.queue = queue;
  transfer.blocking = CL_TRUE;

  std::vector<Ref<cl_mem>> owned(data_.size());
  std::vector<cl_mem> buffers(data_.size());
  for (int round = 0; round < (constant_inputs ? 2 : 1); ++round) {
    for (size_t index = 0; index < data_.size(); ++index)
      if (!data_[index].empty() && (round == 0 || builtin_->writes(index))) {
        owned[index] = new_buffer(queue, data_[index].size(), data_[index].data());
        buffers[index] = owned[index].get();
        if (constant_inputs && !builtin_->writes(index))
          check(kb_freeze_buffer(buffers[index]));
      }
    plan(how, arguments(buffers).data());
  }
  Contents result = data_;
  for (size_t index = 0; index < data_.size(); ++index)
    if (buffers[index])
      check(
          kb_read_buffer(&transfer, buffers[index], 0, result[index].size(), result[index].data()));
  return result;
}

void TestCall::check_bounds(const Contents &result) const {
  for (size_t index = 0; index < data_.size(); ++index) {
    const size_t first = builtin_->writes(index) ? shape_.bytes[index] : 0;
    if (!std::ranges::equal(std::span(result[index]).subspan(first),
                            std::span(data_[index]).subspan(first)))
      fail(CL_INVALID_KERNEL_DEFINITION, first ? "it wrote past the end of " : "it changed ",
           builtin_->parameters[index].name);
  }
}

double TestCall::compare(const Contents &result, const Contents &expected) const {
  const auto tolerance = [&](const std::optional<format::Formula> &formula) {
    return formula ? formula->real(shape_.scope) : 0;
  };
  const double absolute = tolerance(builtin_->entry.absolute_tolerance);
  const double relative = tolerance(builtin_->entry.relative_tolerance);
  double largest = 0;
  for (size_t index = 0; index < data_.size(); ++index) {
    const Scalar &type = *builtin_->types[index];
    for (size_t at = 0; builtin_->writes(index) && at < shape_.bytes[index]; at += type.size) {
      if (std::memcmp(&result[index][at], &expected[index][at], type.size) == 0)
        continue;
      const format::Value value = type.load(&result[index][at]);
      const format::Value wanted = type.load(&expected[index][at]);
      largest = std::max(largest, error_of(type, value, wanted, absolute, relative));
      if (largest > 1)
        fail(CL_INVALID_KERNEL_DEFINITION, builtin_->parameters[index].name, '[', at / type.size,
             "] is ", number_text(type, value), ", not ", number_text(type, wanted));
    }
  }
  return largest;
}

} // namespace kernelbind::builtins
