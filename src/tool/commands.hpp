// The commands. Each returns the exit status, or throws an error to be printed.
#pragma once

#include "tool/options.hpp"

namespace kernelbind::tool {

int run_generate(const Options &options);
int run_inspect(const Options &options);
int run_compile(const Options &options);
int run_devices(const Options &options);
int run_builtins(const Options &options);
int run_onnx(const Options &options);

int generate(const Options &given, const std::vector<std::string> &kernel_files,
             const std::vector<std::string> &models);

/// Adds each ONNX model to the module of --module, or else as a module of its own.
void add_networks(const Options &options, const std::vector<std::string> &models,
                  std::vector<ir::Module> &modules);

/// Adds the entries of --builtin to the module of --module, or else as the module `builtins`.
void add_builtins(const Options &options, std::vector<ir::Module> &modules);

std::string help_text();
std::string man_page();

/// For bash, zsh or fish. Throws UsageError for another shell.
std::string completion_script(std::string_view shell);

} // namespace kernelbind::tool
