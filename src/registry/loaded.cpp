#include "registry/loaded.hpp"

#include "emit/interface.hpp"
#include "ir/spelling.hpp"

namespace kernelbind::registry {

std::vector<kb_parameter> parameter_rows(const ir::Program &program) {
  std::vector<kb_parameter> rows;
  for (const ir::Parameter &parameter : program.kernels.at(0).parameters) {
    kb_parameter &row = rows.emplace_back();
    row.name = parameter.name.c_str();
    row.type = parameter.written_type.c_str();
    row.size = program.types[parameter.type].size;
    row.kind =
        parameter.kind == ir::ParameterKind::Value ? KB_PARAMETER_VALUE : KB_PARAMETER_GLOBAL;
    row.declared_access = static_cast<uint8_t>(parameter.declared_access);
    row.access = static_cast<uint8_t>(parameter.access);
  }
  return rows;
}

const char *const *Loaded::list(const std::vector<std::string> &strings) {
  std::vector<const char *> &made = lists_.emplace_back();
  for (const std::string &text : strings)
    made.push_back(strings_.emplace_back(text).c_str());
  made.push_back(nullptr);
  return made.data();
}

Loaded::Loaded(ir::Program program)
    : source_(std::move(program)), parameters_(parameter_rows(source_)) {
  const ir::Kernel &kernel = source_.kernels.at(0);
  const ir::Builtin &builtin = kernel.builtin.value();
  std::vector<std::string> types;
  for (const ir::Parameter &parameter : kernel.parameters)
    types.emplace_back(ir::spelling(std::get<ir::Scalar>(source_.types[parameter.type].shape)));
  for (const std::string &text : builtin.tuned)
    tuned_.push_back(list({text}));

  program_.file = source_.file.c_str();
  program_.variant = "";
  if (source_.embeds_source) {
    program_.source = list({source_.source});
  } else {
    const ir::Binary &body = source_.binaries.at(0);
    body_ = {body.file.c_str(), body.bytes->data(), body.bytes->size(), 0};
    interface_ = {kernel.name.c_str(),
                  strings_.emplace_back(emit::interfaces_of(source_).at(0).digest).c_str(), "",
                  static_cast<uint32_t>(parameters_.size())};
    forms_ = {1,           0,       strings_.emplace_back(emit::source_digest(source_)).c_str(),
              &interface_, 1,       &body_,
              1,           nullptr, 0,
              nullptr,     0};
    program_.extension = &forms_;
  }
  program_.options = list(source_.options);
  module_ = {KB_ABI_VERSION, "builtins", &state_, &program_, 1, &served_, 1, nullptr};
  semantics_.module = &module_;
  semantics_.name = kernel.name.c_str();
  semantics_.wrapper_name = builtin.name.c_str();
  semantics_.location = program_.file;
  semantics_.parameters = parameters_.data();
  semantics_.parameter_count = parameters_.size();
  builtin_ = {&semantics_, list({builtin.directives}), list(types), tuned_.data(),
              static_cast<uint32_t>(tuned_.size())};
  extension_ = {1, &kb_builtin_server, &builtin_};
  served_ = semantics_;
  served_.extension = &extension_;
}

} // namespace kernelbind::registry
