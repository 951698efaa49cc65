// Runs a lowered model on folders of ONNX test data.
#pragma once

#include "onnx/import.hpp"

namespace kernelbind::onnx {

/// Where the user gives none, the check takes one that fits the output.
struct Tolerance {
  std::optional<double> relative, absolute;
};

struct Check {
  const Model &model;
  const Settings &settings;
  const FindEntry &find_entry;
  /// Turns Imported::programs into those of a module that has only the plan of this name.
  std::function<void(std::vector<ir::Program> &, const std::string &plan)> complete;
  Tolerance tolerance;
  std::optional<std::string> device; ///< As in KERNELBIND_DEVICE.
};

/// `folder` holds input_N.pb and output_N.pb, itself or in folders test_data_set_N. Prints a line
/// for each output, and returns whether all match.
bool check_folder(const Check &check, const std::string &folder);

} // namespace kernelbind::onnx
