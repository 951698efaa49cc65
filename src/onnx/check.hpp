// Runs a lowered model on folders of ONNX test data.
#pragma once

#include "onnx/import.hpp"

namespace kernelbind::onnx {

/// The defaults are those of ONNX's own tests.
struct Tolerance {
  double relative = 1e-3, absolute = 1e-7;
};

struct Check {
  const Model &model;
  const Settings &settings;
  const FindEntry &find_entry;
  /// Adds to Imported::programs those of the plans' sources.
  std::function<void(std::vector<ir::Program> &)> complete;
  Tolerance tolerance;
  std::optional<std::string> device; ///< As in KERNELBIND_DEVICE.
};

/// `folder` holds input_N.pb and output_N.pb, itself or in folders test_data_set_N. Prints a line
/// for each output, and returns whether all match.
bool check_folder(const Check &check, const std::string &folder);

} // namespace kernelbind::onnx
