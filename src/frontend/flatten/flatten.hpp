// One text for the driver, with every included file in place.
//
// Macros are not expanded and every branch is kept, since run-time options and the device's own
// macros may choose others than the parse did.
#pragma once

#include "frontend/input/files.hpp"
#include "ir/source_part.hpp"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace kernelbind::frontend {

/// One pass of the preprocessor through a file. A key is an offset within the directive.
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

/// What the preprocessor did. It answers what the text alone cannot, such as `#include MACRO`.
struct Trace {
  std::deque<Visit> visits;
  /// The files of -include, and then the program's own.
  std::vector<Visit::Include> roots;
  /// The user's macros that are defined at the end.
  std::set<std::string, std::less<>> final_macros;
  /// Macros that chose an included file.
  std::set<std::string, std::less<>> fixed_macros;
  /// The offsets of the #define directives that took effect.
  std::map<const File *, std::set<std::size_t>> definitions;
};

struct Flattened {
  struct ById {
    bool operator()(const File *a, const File *b) const { return a->id < b->id; }
  };
  std::string text;
  std::vector<ir::SourcePart> parts;
  /// Every file that was looked at, with the name that #line gives it.
  std::map<const File *, std::string, ById> names;
  /// Why the text is incomplete, such as a limit on its size. Otherwise empty.
  std::string problem;
};

/// `driver_headers` are left for the driver to include, unless the user has files of those names.
/// `names` are those of the program's own files. A file of -include is called by its file's name.
Flattened flatten(FileSet &files, const Trace &trace,
                  const std::vector<std::string_view> &driver_headers,
                  const std::vector<std::string> &names);

/// For a file that is not parsed, as in a registry. Puts each `#include "header"` in place whatever
/// #if it is under, and changes no other line. #line calls the file itself `name`.
Flattened flatten_unparsed(FileSet &files, const std::string &path, const std::string &name);

} // namespace kernelbind::frontend
