// The commands. Each returns the exit status, or throws an error to be printed.
#pragma once

#include "tool/options/options.hpp"

namespace kernelbind::tool {

int run_generate(const Options &options);
int run_inspect(const Options &options);
int run_compile(const Options &options);
int run_devices(const Options &options);
int run_builtins(const Options &options);
int run_onnx(const Options &options);
int run_sycl(const Options &options);

} // namespace kernelbind::tool
