#include "builtins/tuned/tuned_program.hpp"

#include <algorithm>

namespace kernelbind::builtins {

TunedProgram::TunedProgram(const kb_kernel &served, const std::string &label,
                           const char *const *source, std::vector<std::string> options)
    : wrapper_name_(concat(served.wrapper_name, '/', label)), options_(std::move(options)) {
  for (const std::string &option : options_)
    option_list_.push_back(option.c_str());
  option_list_.push_back(nullptr);
  program_.file = intern(label);
  program_.variant = "";
  program_.source = source;
  program_.options = option_list_.data();
  module_.abi_version = KB_ABI_VERSION;
  module_.name = served.module->name;
  module_.state = &state_;
  module_.programs = &program_;
  module_.program_count = 1;
}

const kb_kernel &TunedProgram::kernel(const std::string &name,
                                      const std::vector<kb_parameter> &parameters) {
  const auto alike = [](const kb_parameter &a, const kb_parameter &b) {
    return a.kind == b.kind && a.size == b.size;
  };
  for (const Kernel &known : kernels_)
    if (known.row.name == name && std::ranges::equal(known.parameters, parameters, alike))
      return known.row;

  Kernel &fresh = kernels_.emplace_back(Kernel{parameters, {}});
  fresh.row.module = &module_;
  fresh.row.name = intern(name);
  fresh.row.wrapper_name = intern(concat(wrapper_name_, '/', name));
  fresh.row.location = intern(wrapper_name_);
  fresh.row.parameters = fresh.parameters.data();
  fresh.row.parameter_count = parameters.size();
  return fresh.row;
}

} // namespace kernelbind::builtins
