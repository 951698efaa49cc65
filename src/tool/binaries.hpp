// What --link, --target and --binary add to programs.
#pragma once

#include "offline/files.hpp"
#include "tool/options.hpp"
#include "tool/outputs.hpp"

namespace kernelbind::tool {

/// Reads the sources among the files of --link, under each program's macros. `programs` are as
/// read_programs() gave them. Returns false after an error, which it prints.
bool add_linked_sources(const Options &options, std::vector<ir::Program> &programs);

/// The other files of --link.
std::vector<offline::Object> read_objects(const Options &options);

/// Compiles each program for each target, and takes in the files of --binary. Binaries that are not
/// embedded go to `outputs`.
void add_binaries(const Options &options, std::vector<ir::Module> &modules,
                  std::vector<Output> &outputs);

bool is_recorded_binary(std::string_view content);

} // namespace kernelbind::tool
