// The one description of how the IR fills the tables of <kernelbind/abi.h>. c_source.hpp writes
// them as C, and loaded.hpp builds them in memory.
#pragma once

#include "emit/binding/binding.hpp"
#include "emit/tables/values.hpp"

#include <kernelbind/layer.h>

namespace kernelbind::emit {

/// What a kb_module points to.
struct ModuleTables {
  Items<kb_kernel> kernels;
  Items<kb_program> programs;
  Pointer<kb_module_extension> extension;
};

/// Defines all other arrays through `out`. `module` is where the back end will put the kb_module.
ModuleTables describe_module(const Binding &binding, const Pointer<kb_module> &module,
                             Backend &out);

// Its parts.

Pointer<kb_kernel_extension> describe_network(const Binding &binding, const ir::Network &network,
                                              Backend &out);

/// As in kb_module_extension.
struct BoundsTables {
  Pointer<std::uint32_t> numbers, starts;
  Pointer<const char *> names;
};

BoundsTables describe_bounds(const Binding &binding, Backend &out);

/// The types of all parameters. Those that are laid out alike share a row, also between programs.
Pointer<kb_module_extension> describe_types(const Binding &binding, Backend &out);

/// The words of kb_program.options.
std::vector<std::string> option_words(const ir::Program &program);

/// Of each program whose source is embedded, but for built-ins and plans.
Items<kb_source_part> describe_source_parts(const ir::Module &module, Backend &out);

/// The pairs of a program's kernels of which one sends to the other through channels. That may be
/// by way of other kernels, even autorun ones.
Items<kb_partners> describe_partners(const Binding &binding, std::size_t program_index);

} // namespace kernelbind::emit
