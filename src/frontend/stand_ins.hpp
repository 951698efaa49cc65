// What Clang is shown in place of a driver's own declarations and a vendor's syntax. None of it
// reaches a driver.
#pragma once

#include "ir/module.hpp"
#include "source/dialects.hpp"
#include "source/flags.hpp"
#include "source/flatten.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kernelbind::frontend {

class StandIns {
public:
  /// The folder of the headers. It is not on any disk.
  static constexpr std::string_view folder = "/<kernelbind>";
  static constexpr std::string_view prelude = "/<kernelbind>/prelude.h";

  /// Without a dialect, looks for the signs of one in `path` and all that it may include.
  StandIns(source::FileSet &files, const std::string &path, const source::Flags &flags,
           std::optional<ir::Dialect> dialect);

  /// The text of a header in `folder`, which ends in a zero byte.
  std::optional<std::string_view> header(std::string_view name) const;
  /// The headers that come with a driver, and that users' files may include.
  std::vector<std::string_view> driver_headers() const;
  /// What to parse for `file`. Offsets in it are those of the file's own text.
  const std::string &text(const source::File &file);

  /// The dialect that was asked for, or else the one that shows in the branches that were on.
  ir::Dialect dialect(const source::Trace &trace) const;

private:
  const source::DialectText &scan(const source::File &file);
  void scan_includes(source::FileSet &files, std::vector<std::string> paths);

  std::optional<ir::Dialect> given_;
  std::map<const source::File *, source::DialectText> scanned_;
  std::string prelude_;
  std::string integer_header_;
};

/// Text from Clang, with the names that the user wrote for types that a stand-in header renames.
std::string without_stand_in_names(std::string text);

} // namespace kernelbind::frontend
