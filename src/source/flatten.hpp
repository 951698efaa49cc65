// One text for the driver, with every included file in place.
//
// Macros are not expanded and every branch is kept, since run-time options and the device's own
// macros may choose others than the parse did.
#pragma once

#include "source/files.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::source {

/// One pass of the preprocessor through a file. Keys are offsets within a directive.
struct Visit {
  struct Include {
    HeaderName header;
    std::string path;
    /// An index into Trace::visits. Absent if the file had been included and was passed over.
    std::optional<std::size_t> visit;
  };

  const File *file = nullptr;
  std::map<std::size_t, Include> includes;
  /// The values of conditions that reach __has_include through a macro.
  std::map<std::size_t, bool> conditions;
  /// Branches that were off, each from its directive to the one that ends it.
  std::vector<Span> skipped;
};

/// What the preprocessor did, which settles all that the text alone cannot.
struct Trace {
  std::deque<Visit> visits;
  /// The files of -include, and then the main file.
  std::vector<Visit::Include> roots;
  /// Macros that chose a file.
  std::set<std::string, std::less<>> fixed_macros;
  /// The offsets of the #define directives that took effect.
  std::map<const File *, std::set<std::size_t>> definitions;
};

struct Flattened {
  std::string text;
  /// Every file that was looked at, under the name that #line gives it.
  std::map<const File *, std::string> names;
};

/// `driver_headers` are left for the driver to include, unless the user has files of those names.
/// Throws Refusal past the limits on size.
Flattened flatten(FileSet &files, const Trace &trace,
                  const std::vector<std::string_view> &driver_headers);

} // namespace kernelbind::source
