// The options that concern ONNX models.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace kernelbind::tool {

/// Each function takes an option's value, and throws UsageError.
struct OnnxOptions {
  void add_dimension(const std::string &text);
  void set_memory_budget(const std::string &text);

  std::map<std::string, std::int64_t> dimensions;
  std::optional<std::uint64_t> memory_budget;
  std::optional<std::string> check;
  std::optional<double> relative_tolerance, absolute_tolerance;
  bool prints_plan = false;
  bool is_strict = false; ///< Whether a check also needs the model to be one that can be generated.
};

double parse_tolerance(const std::string &option, const std::string &text);

/// By its ending.
bool is_onnx_file(const std::string &path);

} // namespace kernelbind::tool
