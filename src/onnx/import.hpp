// A model's file to a program whose one kernel, `run`, is a network.
#pragma once

#include "ir/module.hpp"
#include "onnx/lower.hpp"
#include "registry/loaded_network.hpp"

namespace kernelbind::onnx {

struct Settings {
  Dimensions dimensions;
  std::optional<std::uint64_t> memory_budget;
};

struct Imported {
  ir::Program program;
  std::vector<Port> ports;
  std::string plans; ///< For people.

  const ir::Network &network() const { return *program.kernels.front().network; }
};

/// `given` is as for fix_inputs().
Imported import_model(const Model &model, const Settings &settings,
                      const registry::FindEntry &find_entry,
                      const std::vector<TensorPtr> &given = {});

/// The program and kernel that stand for a network, without it.
ir::Program interface_of(const std::string &path, const std::vector<Port> &ports);

} // namespace kernelbind::onnx
