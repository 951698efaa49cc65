// A network that the command itself can launch: the tables of a generated module, made in memory.
#pragma once

#include "registry/loaded.hpp"

#include <kernelbind/network_abi.h>

#include <functional>
#include <map>

namespace kernelbind::registry {

/// Gives the program of a built-in by its name.
using FindEntry = std::function<const ir::Program &(const std::string &name)>;

class LoadedNetwork {
public:
  /// The one kernel of `program` is a network.
  LoadedNetwork(ir::Program program, const FindEntry &find_entry);
  LoadedNetwork(const LoadedNetwork &) = delete;
  LoadedNetwork &operator=(const LoadedNetwork &) = delete;
  ~LoadedNetwork() { kb_unregister_module(&module_); }

  const kb_kernel *kernel() const { return &kernels_.back(); }

private:
  std::uint32_t index_of(const std::string &entry, const FindEntry &find_entry);

  const ir::Program source_;
  std::vector<kb_kernel> kernels_; ///< The runtime holds these until their entries have gone.
  std::deque<Loaded> entries_;
  std::map<std::string, std::uint32_t> indices_;
  std::vector<kb_parameter> parameters_;
  std::deque<std::vector<kb_operand>> operands_;
  std::deque<std::vector<kb_step>> steps_;
  std::vector<kb_plan> plans_;
  std::vector<kb_constant> constants_;
  void *state_ = nullptr;
  kb_program program_{};
  kb_module module_{};
  kb_network network_{};
  kb_kernel_extension extension_{1, &kb_network_server, &network_};
};

} // namespace kernelbind::registry
