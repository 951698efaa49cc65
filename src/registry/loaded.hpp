// A built-in that the command itself can launch: the tables of a generated module, made in memory.
#pragma once

#include "ir/module.hpp"

#include <kernelbind/builtins_abi.h>

#include <deque>

namespace kernelbind::registry {

/// For the one kernel of `program`, which they point into.
std::vector<kb_parameter> parameter_rows(const ir::Program &program);

class Loaded {
public:
  /// `program` is from read_program() or outline_program().
  explicit Loaded(ir::Program program);
  Loaded(const Loaded &) = delete;
  Loaded &operator=(const Loaded &) = delete;
  ~Loaded() { kb_unregister_module(&module_); }

  const kb_kernel *kernel() const { return &served_; }

private:
  const char *const *list(const std::vector<std::string> &strings);

  const ir::Program source_;
  std::deque<std::string> strings_;
  std::deque<std::vector<const char *>> lists_;
  std::vector<kb_parameter> parameters_;
  std::vector<const char *const *> tuned_;
  void *state_ = nullptr;
  kb_binary body_{};
  kb_interface interface_{};
  kb_program_extension forms_{};
  kb_program program_{};
  kb_module module_{};
  kb_kernel semantics_{}, served_{};
  kb_builtin builtin_{};
  kb_kernel_extension extension_{};
};

} // namespace kernelbind::registry
