// ONNX models. In a build without ONNX both functions throw.
#pragma once

#include "onnx/check.hpp"

namespace kernelbind::driver {

/// A module for each model, which holds its network and the kernels that this calls.
std::vector<ir::Module> import_networks(const std::vector<std::string> &models,
                                        const onnx::Settings &settings,
                                        const std::vector<std::string> &registries);

/// What to find out about a model.
struct ModelCheck {
  bool prints_plan = false;
  std::optional<std::string> test_data; ///< A folder, on which to run the model.
  bool is_strict = false;               ///< Whether it must also be a model that can be generated.
  onnx::Tolerance tolerance;
  std::optional<std::string> device;
};

/// Prints what it finds, and returns false if a result is not the test data's.
bool check_model(const std::string &path, const onnx::Settings &settings,
                 const std::vector<std::string> &registries, const ModelCheck &check);

} // namespace kernelbind::driver
