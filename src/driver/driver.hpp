// The pipeline. Each function returns what is to be written or printed, and leaves that to its
// caller. Warnings go to standard error as they arise.
//
//   read_programs -> link_sources -> modules, with built-ins and networks -> add_binaries -> emit
#pragma once

#include "driver/binaries.hpp"
#include "driver/errors.hpp"
#include "driver/networks.hpp"
#include "driver/read_programs.hpp"
#include "emit/metacl/render.hpp"

namespace kernelbind::driver {

/// How the generated modules are grouped and named.
struct ModuleSettings {
  std::optional<std::string> name; ///< Of one module for everything. Else each file is a module.
  std::optional<std::string> outer_namespace;
  std::string owner;
  bool headers_only = false; ///< No tables, binaries or depfile.
  bool embeds_as_text = false;
};

struct GenerateRequest {
  std::vector<std::string> kernel_files, model_files;
  std::vector<std::string> builtins; ///< Names or globs.
  std::vector<std::string> registries;
  ReadSettings reading;
  onnx::Settings models;
  BinarySettings binaries;
  ModuleSettings modules;
  std::filesystem::path folder;
  std::optional<std::string> depfile;
};

/// The files of each module, the binaries that are not embedded, and the depfile. A dry run has
/// none.
std::vector<Output> generate(const GenerateRequest &request);

/// For when only `headers` will be written. Removes NAME.kb.c where one of them is about to change,
/// so that no build takes the old tables to be up to date.
void remove_outdated_tables(const std::vector<Output> &headers);

struct SyclRequest {
  std::string source;
  std::vector<std::string> flag_files; ///< Their flags come before those of `reading`.
  ReadSettings reading; ///< Its -cl- flags are for the driver, and the rest are those of C++.
  BinarySettings binaries;
  ModuleSettings modules;
  std::filesystem::path folder;
  std::optional<std::string> depfile;
};

/// NAME.sycl.cpp and NAME.kernels.cpp for the user to compile, the files that those include, the
/// OpenCL C, the binaries that are not embedded, and the depfile. A dry run has none.
std::vector<Output> generate_sycl(const SyclRequest &request);

struct CompileRequest {
  std::vector<std::string> files; ///< One, unless they are concatenated.
  ReadSettings reading;           ///< With at most one variant.
  BinarySettings binaries;        ///< With one target.
  bool makes_object = false;
  bool raw = false; ///< The compiler's own file, without a record.
  std::string output;
  std::optional<std::string> depfile;
};

/// One device binary and the files that go with it. A dry run has none.
std::vector<Output> compile(const CompileRequest &request);

/// A description of the kernels and their types, as JSON or as tables.
std::string inspect(const std::vector<std::string> &files, const ReadSettings &reading,
                    bool as_json);

struct MetaclRequest {
  std::map<std::string, std::vector<std::string>> flags; ///< For each of `files`.
  std::vector<std::string> files;
  std::string unified_name; ///< Empty for a module for each file.
  bool writes_shim = true;
  emit::metacl::Style style;
};

/// The files that MetaCL would write. It exists only in a build with KERNELBIND_WITH_METACL.
std::vector<Output> generate_metacl(const MetaclRequest &request);

} // namespace kernelbind::driver
