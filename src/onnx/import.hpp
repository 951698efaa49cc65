// A model's file to a program whose one kernel, `run`, is a network.
#pragma once

#include "ir/module.hpp"
#include "onnx/lower.hpp"
#include "onnx/network_writer.hpp"

namespace kernelbind::onnx {

struct Settings {
  Dimensions dimensions;
  std::optional<std::uint64_t> memory_budget;
  Precision precision = Precision::F32;
};

struct Imported {
  /// The network, and then the built-ins that it calls.
  std::vector<ir::Program> programs;
  std::vector<Port> ports;
  std::string plans; ///< For people.
};

/// `given` is as for fix_inputs().
Imported import_model(const Model &model, const Settings &settings, const FindEntry &find_entry,
                      const std::vector<TensorPtr> &given = {});

/// A program whose kernel has the model's inputs and outputs as parameters, and no network yet.
ir::Program interface_of(const std::string &path, const std::vector<Port> &ports);

} // namespace kernelbind::onnx
