// The options of one build: what --options-for adds on its device, less other drivers' flags.
#pragma once

#include "core/device/device.hpp"
#include "core/program/options.hpp"

namespace kernelbind {

struct DeviceOptions {
  /// Throws if a macro of --require has no value.
  DeviceOptions(const kb_program &program, const Options &run_time_options,
                const DeviceFacts &device);

  Options all;
  /// Whether the run-time options make a difference on this device.
  bool has_other_options;
  /// Whether it is given other macros or files than the generator's parse was.
  bool has_other_macros;
  /// Whether any of them is neither a macro of --require nor one of --options-for. Only such a one
  /// can change an exported number on purpose.
  bool has_unforeseen_macros;
  /// What a binary's record must have.
  std::string selectors;
};

} // namespace kernelbind
