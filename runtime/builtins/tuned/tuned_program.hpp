// A tuned implementation's source with one set of macros. It is a module made at run time, so the
// runtime builds, caches, launches and traces it as it does any other.
#pragma once

#include "builtins/common/support.hpp"

#include <list>
#include <vector>

namespace kernelbind::builtins {

class TunedProgram {
public:
  /// `label` is for traces and messages. `served` and `source` must outlive it.
  TunedProgram(const kb_kernel &served, const std::string &label, const char *const *source,
               std::vector<std::string> options);
  TunedProgram(const TunedProgram &) = delete;
  TunedProgram &operator=(const TunedProgram &) = delete;
  ~TunedProgram() { kb_unregister_module(&module_); }

  /// The row of one of its kernels. It builds nothing.
  const kb_kernel &kernel(const std::string &name, const std::vector<kb_parameter> &parameters);

private:
  struct Kernel {
    std::vector<kb_parameter> parameters;
    kb_kernel row;
  };

  std::string wrapper_name_;
  std::vector<std::string> options_;
  std::vector<const char *> option_list_;
  void *state_ = nullptr;
  kb_program program_{};
  kb_module module_{};
  std::list<Kernel> kernels_;
};

} // namespace kernelbind::builtins
