#include "registry/entry_program.hpp"

#include "frontend/parse.hpp"
#include "offline/attach.hpp"
#include "support/strings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelbind::registry {
namespace {

using format::Error;

/// Finds at generation what would otherwise fail at a first call.
class DirectiveCheck {
public:
  DirectiveCheck(const Entry &entry, const ir::Program &program) : entry_(entry) {
    for (const ir::Parameter &parameter : program.kernels[0].parameters) {
      const auto *scalar = std::get_if<ir::Scalar>(&program.types[parameter.type].shape);
      const bool is_buffer = parameter.kind == ir::ParameterKind::Global;
      if (!scalar || *scalar == ir::Scalar::Bool || parameter.name.empty() ||
          (!is_buffer && parameter.kind != ir::ParameterKind::Value))
        refuse("parameter '{}' is not a named scalar or global pointer to scalars", parameter.name);
      (is_buffer ? buffers_ : known_).insert(parameter.name);
      known_.insert(fmt::format("type({})", parameter.name));
    }
  }

  void run() {
    const format::Entry &manifest = entry_.manifest;
    for (const format::Dimension &dimension : manifest.range)
      if (const auto *name = std::get_if<std::string>(&dimension))
        define(*name);
    for (const format::Step &step : manifest.steps) {
      check_names(step.value);
      if (step.kind == format::Step::Kind::let)
        define(step.text);
    }
    for (const format::Dimension &dimension : manifest.range)
      if (const auto *formula = std::get_if<format::Formula>(&dimension))
        check_names(*formula);
    for (const std::string &buffer : buffers_)
      if (!known_.contains(format::length_of(buffer)))
        refuse("buffer '{}' has no 'length' directive", buffer);
    for (const auto &[output, input] : manifest.in_place) {
      check_buffer(output);
      check_buffer(input);
    }
    for (const format::Assignment &data : manifest.data)
      check_buffer(data.name);
  }

private:
  template <class... Parts>
  [[noreturn]] void refuse(fmt::format_string<const Parts &...> text, const Parts &...parts) const {
    throw Error(fmt::format("{}: {}", entry_.path.string(), fmt::format(text, parts...)));
  }

  void define(const std::string &name) {
    if (!known_.insert(name).second)
      refuse("'{}' is given two values", name);
  }

  void check_buffer(const std::string &name) const {
    if (!buffers_.contains(name))
      refuse("no buffer is named '{}'", name);
  }

  void check_names(const format::Formula &formula) const {
    std::set<std::string> names;
    formula.expression.collect_names(names);
    for (const std::string &name : names)
      if (!known_.contains(name) && !name.starts_with("device."))
        throw Error(fmt::format("{}: nothing is named '{}'", formula.place, name));
  }

  const Entry &entry_;
  std::set<std::string> buffers_, known_{"entry"};
};

ir::Builtin builtin_of(const Selection &selection,
                       const std::vector<format::Directive> &directives) {
  const Entry &entry = *selection.entry;
  ir::Builtin builtin{selection.name,
                      format::write_directives(directives),
                      {},
                      entry.manifest.stream != format::Stream::none};
  for (const Tuned *tuned : entry.tuned)
    builtin.tuned.push_back(tuned->text);
  return builtin;
}

ir::Program parse(const Registry &registry, const Entry &entry) {
  frontend::Request request;
  request.path = entry.path;
  request.caller = frontend::Caller::Registry;
  for (const std::filesystem::path &root : registry.roots())
    request.flags.insert(request.flags.end(), {"-I", root});
  frontend::Result result = frontend::parse(request);
  if (!result.program)
    throw Error(fmt::format("the built-in '{}' does not compile:\n{}", entry.manifest.name,
                            trimmed(result.messages)));
  if (result.program->kernels.size() != 1)
    throw Error(fmt::format("{}: an entry defines one kernel, not {}", entry.path.string(),
                            result.program->kernels.size()));
  return std::move(*result.program);
}

} // namespace

ir::Program read_program(const Registry &registry, const Selection &selection) {
  const Entry &entry = *selection.entry;
  ir::Program program = parse(registry, entry);
  DirectiveCheck(entry, program).run();

  ir::Kernel &kernel = program.kernels[0];
  kernel.builtin = builtin_of(selection, entry.directives);
  if (kernel.builtin->does_io &&
      (kernel.parameters.size() != 1 || kernel.parameters[0].kind != ir::ParameterKind::Global))
    throw Error(fmt::format("{}: a stream entry takes one buffer", entry.path.string()));
  // These have no body in the source that says what they do to their buffers.
  if (kernel.builtin->does_io || !entry.manifest.body.empty())
    for (ir::Parameter &parameter : kernel.parameters)
      parameter.access = parameter.declared_access;
  kernel.doc = fmt::format("{}: {}.", entry.manifest.name, entry.manifest.summary);

  auto &inputs = program.dependencies;
  inputs.insert(inputs.end(), registry.folders().begin(), registry.folders().end());
  if (!entry.manifest.body.empty()) {
    inputs.push_back(entry.path.parent_path() / entry.manifest.body);
    offline::attach_binary(inputs.back(), std::array{&program}, true);
    program.embeds_source = false;
  }
  for (const Tuned *tuned : entry.tuned) {
    inputs.push_back(tuned->path);
    inputs.insert(inputs.end(), tuned->includes.begin(), tuned->includes.end());
  }
  return program;
}

ir::Program outline_program(const Selection &selection) {
  constexpr std::string_view needed[] = {"entry", "name", "alias", "summary", "range", "stream"};
  std::vector<format::Directive> directives;
  for (const format::Directive &directive : selection.entry->directives)
    if (std::ranges::count(needed, directive.key) != 0)
      directives.push_back(directive);
  ir::Program program;
  program.kernels.emplace_back().builtin = builtin_of(selection, directives);
  return program;
}

} // namespace kernelbind::registry
