#include "tool/onnx_options.hpp"

#include "tool/options.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include <cmath>

namespace kernelbind::tool {

void OnnxOptions::add_dimension(const std::string &text) {
  const auto [name, number] = llvm::StringRef(text).rsplit('=');
  std::int64_t size = 0;
  if (name.empty() || number.getAsInteger(10, size) || size <= 0)
    throw UsageError(fmt::format("--dimension takes NAME=SIZE, such as batch=4, not '{}'", text));
  if (dimensions.try_emplace(name.str(), size).first->second != size)
    throw UsageError(fmt::format("--dimension gives '{}' two sizes", name.str()));
}

void OnnxOptions::set_memory_budget(const std::string &text) {
  llvm::StringRef digits = text;
  const unsigned shift = digits.consume_back("K")   ? 10
                         : digits.consume_back("M") ? 20
                         : digits.consume_back("G") ? 30
                                                    : 0;
  std::uint64_t count = 0;
  if (digits.getAsInteger(10, count) || count << shift >> shift != count)
    throw UsageError(fmt::format(
        "--memory-budget takes bytes, such as 300000, 512K, 64M or 2G, not '{}'", text));
  if (memory_budget.value_or(count << shift) != count << shift)
    throw UsageError("--memory-budget is given twice");
  memory_budget = count << shift;
}

double parse_tolerance(const std::string &option, const std::string &text) {
  double value = 0;
  if (llvm::StringRef(text).getAsDouble(value) || !std::isfinite(value) || value < 0)
    throw UsageError(fmt::format("{} takes a number such as 1e-4, not '{}'", option, text));
  return value;
}

bool is_onnx_file(const std::string &path) {
  return llvm::sys::path::extension(path).equals_insensitive(".onnx");
}

} // namespace kernelbind::tool
