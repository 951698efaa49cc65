// Tuned OpenCL C: from an implementation's directives and a call's shape to its launches.
#include "builtins/entry/implementation.hpp"
#include "builtins/tuned/passes.hpp"
#include "builtins/tuned/tuned_program.hpp"

#include <algorithm>
#include <cmath>

namespace kernelbind::builtins {
namespace {

using format::Expression;

/// Thrown for a call that is too large for the implementation.
struct DoesNotFit {};

std::string macro_text(const format::Value &value) {
  const auto *real = std::get_if<double>(&value);
  if (!real)
    return format::to_text(value);
  if (!std::isfinite(*real))
    return std::isnan(*real) ? "NAN" : *real < 0 ? "-INFINITY" : "INFINITY";
  return format::to_text(value) + 'f';
}

kb_range range_of(const std::vector<format::Formula> &sizes, const format::Scope &scope) {
  kb_range range{};
  for (const format::Formula &size : sizes)
    range.size[range.dimensions++] = size.size(scope);
  return range;
}

kb_parameter parameter_row(const char *type, size_t size, uint8_t kind = KB_PARAMETER_VALUE) {
  kb_parameter row{};
  row.name = "";
  row.type = type;
  row.size = size;
  row.kind = kind;
  return row;
}

template <class T>
std::pair<Operand, kb_parameter> constant(const char *type, T value) {
  Operand operand;
  std::memcpy(&operand.constant, &value, sizeof value);
  return {operand, parameter_row(type, sizeof value)};
}

class Tuned final : public Implementation {
public:
  Tuned(const Builtin &builtin, const Device &device, format::Tuned manifest,
        const char *const *source)
      : Implementation("tuned", manifest.name), builtin_(builtin), manifest_(std::move(manifest)),
        source_(source) {
    if (!all_hold(manifest_.suits, device))
      set_status(KB_IMPLEMENTATION_UNSUITED, "it is tuned for other devices");
  }

  static bool all_hold(const std::vector<format::Formula> &conditions, const Device &device) {
    return std::ranges::all_of(
        conditions, [&](const auto &condition) { return condition.holds(device.properties); });
  }

  std::span<const format::Sample> samples() const override { return manifest_.samples; }

  Plan plan(const Shape &shape, cl_command_queue) override {
    format::Scope scope = shape.scope;
    std::vector<std::string> options = manifest_.options;
    for (const format::Step &step : manifest_.steps) {
      if (step.kind == format::Step::Kind::condition) {
        if (!step.value.holds(scope))
          return nullptr;
        continue;
      }
      const format::Value &value = scope.names[step.text] = step.value.evaluate(scope);
      if (step.kind == format::Step::Kind::define)
        options.push_back(concat("-D", step.text, '=', macro_text(value)));
    }
    TunedProgram &program =
        programs_.try_emplace(options, builtin_.kernel, name, source_, options).first->second;
    try {
      const auto passes = std::make_shared<const Passes>(resolve(shape, scope, program));
      Plan made = [this, passes](const kb_launch &how, const kb_arg *args) {
        runner_.enqueue(*passes, how, args);
      };
      made.passes = passes;
      return made;
    } catch (const DoesNotFit &) {
      return nullptr;
    }
  }

private:
  Passes resolve(const Shape &shape, const format::Scope &scope, TunedProgram &program) const {
    Passes passes{shape.key,
                  sizes_of(manifest_.scratch, scope),
                  sizes_of(manifest_.keep, scope),
                  launches_of(manifest_.preparation, scope, program),
                  launches_of(manifest_.passes, scope, program),
                  {}};
    if (passes.launches.empty())
      throw format::Error(concat("no pass of '", name, "' applies to this call"));
    for (const Launch &launch : passes.preparation)
      for (const Operand &operand : launch.operands)
        if (operand.source == Operand::Source::argument && shape.bytes[operand.index] != 0)
          passes.sources.push_back(operand.index);
    return passes;
  }

  static std::vector<uint64_t> sizes_of(const std::vector<format::Assignment> &buffers,
                                        const format::Scope &scope) {
    std::vector<uint64_t> sizes;
    for (const format::Assignment &buffer : buffers)
      if (std::cmp_greater(sizes.emplace_back(buffer.value.size(scope)),
                           format::as_integer(scope.names.at("device.max_allocation"))))
        throw DoesNotFit();
    return sizes;
  }

  std::vector<Launch> launches_of(const std::vector<format::Pass> &passes,
                                  const format::Scope &scope, TunedProgram &program) const {
    std::vector<Launch> launches;
    for (const format::Pass &pass : passes) {
      if (pass.condition && !pass.condition->holds(scope))
        continue;
      Launch launch{nullptr, range_of(pass.global, scope), range_of(pass.local, scope), {}};
      std::vector<kb_parameter> parameters;
      for (const format::Formula &argument : pass.arguments) {
        const auto [operand, parameter] = operand_of(argument, scope);
        launch.operands.push_back(operand);
        parameters.push_back(parameter);
      }
      launch.kernel = &program.kernel(pass.kernel, parameters);
      launches.push_back(std::move(launch));
    }
    return launches;
  }

  std::pair<Operand, kb_parameter> operand_of(const format::Formula &argument,
                                              const format::Scope &scope) const {
    const Expression &expression = argument.expression;
    if (expression.kind == Expression::Kind::name) {
      if (const kb_parameter *parameter = builtin_.find_parameter(expression.name))
        return {{Operand::Source::argument,
                 static_cast<size_t>(parameter - builtin_.parameters.data())},
                *parameter};
      const kb_parameter buffer = parameter_row("a buffer", 1, KB_PARAMETER_GLOBAL);
      if (expression.name == "null")
        return {{}, buffer};
      for (const auto source : {Operand::Source::scratch, Operand::Source::keep}) {
        const auto &list = source == Operand::Source::keep ? manifest_.keep : manifest_.scratch;
        const auto found = std::ranges::find(list, expression.name, &format::Assignment::name);
        if (found != list.end())
          return {{source, static_cast<size_t>(found - list.begin())}, buffer};
      }
    }
    const format::Value value = argument.evaluate(scope);
    const auto *integer = std::get_if<std::int64_t>(&value);
    if (!integer)
      return constant("float", static_cast<float>(argument.real(scope)));
    if (expression.kind == Expression::Kind::call && expression.name == "long")
      return constant("long", *integer);
    if (!std::in_range<cl_int>(*integer))
      throw DoesNotFit();
    return constant("int", static_cast<cl_int>(*integer));
  }

  const Builtin &builtin_;
  format::Tuned manifest_;
  const char *const *source_;
  std::map<std::vector<std::string>, TunedProgram> programs_;
  PassRunner runner_;
};

} // namespace

std::unique_ptr<Implementation> make_tuned(const Builtin &builtin, const Device &device,
                                           format::Tuned manifest, const char *const *source) {
  return std::make_unique<Tuned>(builtin, device, std::move(manifest), source);
}

void find_tuned(const Builtin &builtin, const Device &device, Implementations &list) {
  if (!info<cl_bool>(device.handle.get(), CL_DEVICE_COMPILER_AVAILABLE))
    return;
  for (const char *const *source : std::span(builtin.table.tuned, builtin.table.tuned_count)) {
    auto manifest = std::get<format::Tuned>(read_manifest(source));
    if (Tuned::all_hold(manifest.needs, device))
      list.push_back(make_tuned(builtin, device, std::move(manifest), source));
  }
}

} // namespace kernelbind::builtins
