// Gives programs their device binaries: those that are compiled now, and those made elsewhere.
#pragma once

#include "driver/outputs.hpp"
#include "offline/plan/job.hpp"

#include <filesystem>

namespace kernelbind::driver {

struct BinarySettings {
  std::vector<offline::Target> targets;
  std::vector<std::string> files; ///< Binaries that were made elsewhere.
  std::vector<std::string> links; ///< Sources, objects and libraries.
  offline::Settings settings;
  bool embed = true;
  std::optional<std::string> folder; ///< For the binaries that are not embedded.

  bool has_target(std::string_view kind) const {
    return std::ranges::count(targets, kind, &offline::Target::kind) != 0;
  }
  /// Whether a binary may have other macros than the source is read with.
  bool may_change_macros() const;
};

struct WithBinaries {
  std::vector<ir::Module> modules;
  std::vector<Output> outputs; ///< The binaries that are not embedded.
};

/// Compiles each program for each target, and takes in `wanted.files`. Slow targets keep their work
/// in `folder`.
WithBinaries add_binaries(std::vector<ir::Module> modules, const BinarySettings &wanted,
                          const std::filesystem::path &folder);

/// The files of `links` that are not sources.
std::vector<offline::Object> read_objects(const std::vector<std::string> &links);

/// Throws for a bank or a number of compute units for what none of the programs has.
void refuse_unknown_names(const offline::Settings &settings,
                          std::span<ir::Program *const> programs);

/// Throws for a flag or an object that is for none of `targets`.
void refuse_unused_inputs(const offline::Settings &settings,
                          std::span<const offline::Object> objects,
                          const std::set<std::string> &targets);

bool is_recorded_binary(std::string_view content);

} // namespace kernelbind::driver
