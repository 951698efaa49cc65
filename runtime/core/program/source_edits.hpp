// What a build changes in its program's embedded source: the files that its options supply, and
// those in KERNELBIND_SOURCE_DIR.
#pragma once

#include "core/program/build_inputs.hpp"
#include "core/source/files.hpp"

namespace kernelbind {

/// Like BuildInputs, it points into no table.
class SourceEdits {
public:
  /// Nothing if the embedded source is to be built as it is. Throws if the module does not say
  /// where its files are.
  static std::optional<SourceEdits> of(const kb_module &module, uint32_t program,
                                       const Options &options, const source::Folders &folders);

  /// Reads the files as they are now. Throws if one is missing, or no source of the module names a
  /// supplied one.
  BuildInputs applied_to(BuildInputs inputs) const;

private:
  struct Unit {
    source::Embedded embedded;
    std::vector<std::string> fixed_macros;
  };

  static std::vector<Unit> units_of(const kb_module &module, uint32_t program);
  void check_all_named(std::set<std::string> named, const std::string &program) const;

  source::Replacements replacements_;
  std::vector<Unit> units_;       ///< the program's source, and then those that are linked with it
  std::vector<Unit> other_units_; ///< of the module's other programs, if files are supplied
};

} // namespace kernelbind
