#include "builtins/entry/builtin.hpp"

#include "builtins/buffers/checks.hpp"

#include <kernelbind/network_abi.h>

#include <algorithm>

namespace kernelbind::builtins {
namespace {

const kb_kernel &checked(const kb_kernel *kernel) {
  require(kernel, "the kernel");
  if (tables_for(kb_network_server, *kernel))
    fail(CL_INVALID_KERNEL, "it is a network, not a kernel of the registry");
  if (!tables_for(kb_builtin_server, *kernel))
    fail(CL_INVALID_KERNEL, "it is an ordinary kernel, not one of the registry");
  return *kernel;
}

size_t size_in(const kb_range &range, size_t dimension) {
  return dimension < range.dimensions ? range.size[dimension] : 1;
}

std::string describe(const kb_range &range) {
  return joined(std::span(range.size, range.dimensions), " x ");
}

std::string describe_names(const format::Formula &formula, const format::Scope &scope) {
  std::set<std::string> names;
  formula.expression.collect_names(names);
  std::vector<std::string> values;
  for (const std::string &name : names)
    if (const auto found = scope.names.find(name); found != scope.names.end())
      values.push_back(concat(name, " is ", format::to_text(found->second)));
  return joined(values);
}

} // namespace

std::variant<format::Entry, format::Tuned> read_manifest(const char *const *pieces) {
  std::string text;
  for (; *pieces; ++pieces)
    text += *pieces;
  return format::read_manifest(format::read_directives(text));
}

bool Shape::is_empty() const {
  return std::ranges::count(std::span(range.size, range.dimensions), size_t{0}) != 0;
}

Builtin::Builtin(const kb_kernel *served)
    : kernel(checked(served)),
      table(*static_cast<const kb_builtin *>(tables_for(kb_builtin_server, kernel))),
      parameters(kernel.parameters, kernel.parameter_count),
      entry(std::get<format::Entry>(read_manifest(table.directives))) {
  for (const char *type : std::span(table.types, parameters.size()))
    types.push_back(&find_scalar(type));
}

const kb_parameter *Builtin::find_parameter(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &kb_parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

std::string Builtin::key_of(const kb_range &range, const kb_arg *args) const {
  if (range.dimensions > 3)
    fail(CL_INVALID_WORK_DIMENSION, "its range has ", range.dimensions, " dimensions");
  std::string key(reinterpret_cast<const char *>(range.size), range.dimensions * sizeof(size_t));
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (!args[index].value)
      fail(CL_INVALID_KERNEL_ARGS, "argument '", parameters[index].name, "' was not given");
    if (!is_buffer(parameters[index]))
      key.append(static_cast<const char *>(args[index].value), parameters[index].size);
  }
  return key;
}

void Builtin::apply_steps(format::Scope &scope) const {
  for (const format::Step &step : entry.steps)
    if (step.kind == format::Step::Kind::let)
      scope.names[step.text] = step.value.evaluate(scope);
    else if (!step.value.holds(scope))
      fail(CL_INVALID_ARG_VALUE, step.text, ", but ", describe_names(step.value, scope));
}

kb_range Builtin::checked_range(const kb_range &given, const format::Scope &scope) const {
  kb_range range{static_cast<cl_uint>(entry.range.size()), {}};
  for (size_t dimension = 0; dimension < range.dimensions; ++dimension) {
    const auto *formula = std::get_if<format::Formula>(&entry.range[dimension]);
    range.size[dimension] = formula ? formula->size(scope) : size_in(given, dimension);
  }
  for (size_t dimension = 0; given.dimensions != 0 && dimension < 3; ++dimension)
    if (size_in(given, dimension) != size_in(range, dimension))
      fail(CL_INVALID_GLOBAL_WORK_SIZE, "its range must be ", describe(range), ", not ",
           describe(given));
  return range;
}

Shape Builtin::shape_of(const kb_range &range, const kb_arg *args,
                        const format::Scope &device) const {
  Shape shape{key_of(range, args), {}, device, std::vector<size_t>(parameters.size())};
  auto &names = shape.scope.names;
  for (size_t index = 0; index < parameters.size(); ++index) {
    names[concat("type(", parameters[index].name, ')')] = std::string(types[index]->name);
    if (!is_buffer(parameters[index]))
      names[parameters[index].name] = types[index]->load(args[index].value);
  }
  for (size_t dimension = 0; dimension < entry.range.size(); ++dimension)
    if (const auto *name = std::get_if<std::string>(&entry.range[dimension])) {
      if (range.dimensions == 0)
        fail(CL_INVALID_GLOBAL_WORK_SIZE, "it needs a range, which gives its ", *name);
      if (size_in(range, dimension) > INT64_MAX)
        fail(CL_INVALID_GLOBAL_WORK_SIZE, "its range ", describe(range), " is too large");
      names[*name] = static_cast<std::int64_t>(size_in(range, dimension));
    }

  try {
    apply_steps(shape.scope);
    shape.range = checked_range(range, shape.scope);
  } catch (const format::Error &error) {
    fail(CL_INVALID_ARG_VALUE, "its arguments are out of range: ", error.what());
  }
  for (size_t index = 0; index < parameters.size(); ++index) {
    const kb_parameter &parameter = parameters[index];
    if (!is_buffer(parameter))
      continue;
    const std::int64_t length = format::as_integer(names.at(format::length_of(parameter.name)));
    if (length < 0 || __builtin_mul_overflow(length, parameter.size, &shape.bytes[index]))
      fail(CL_INVALID_ARG_VALUE, "argument '", parameter.name, "' would need ", length,
           " elements");
  }
  return shape;
}

void Builtin::check_buffers(const Shape &shape, const kb_arg *args, cl_context context) const {
  builtins::check_buffers(parameters, shape.bytes, entry.in_place, args, context);
}

} // namespace kernelbind::builtins
