// Lets Clang parse a dialect: it gives the headers that take the place of a driver's own
// declarations, and each file's text with the vendor's syntax rewritten. None of it reaches a
// driver.
#pragma once

#include "frontend/dialects/rewrite.hpp"
#include "frontend/dialects/table.hpp"
#include "frontend/dialects/vendors.hpp"
#include "frontend/flatten/flatten.hpp"
#include "frontend/input/flags.hpp"

namespace kernelbind::frontend {

class DialectAdapter {
public:
  /// The folder of the headers. It is not on any disk.
  static constexpr std::string_view folder = "/<kernelbind>";
  /// The header that is read before the user's files.
  static constexpr std::string_view prelude = "/<kernelbind>/prelude.h";

  /// Without a dialect, looks for the marks of one in `path` and all that it may include.
  DialectAdapter(FileSet &files, const std::string &path, const Flags &flags,
                 std::optional<ir::Dialect> dialect);

  /// Those of the dialect that was asked for, or else the standard's.
  const DialectRules &rules() const { return rules_; }
  /// The text of a header in `folder`. A zero byte follows it.
  std::optional<std::string_view> header(std::string_view name) const;
  /// The headers that come with a driver, and that users' files may include.
  const std::vector<std::string_view> &driver_headers() const { return driver_headers_; }
  /// What to parse for `file`. Offsets in it are those of the file's own text.
  const std::string &text(const File &file);

  /// The dialect that was asked for, or else the one that shows in the branches that were on.
  ir::Dialect dialect(const Trace &trace) const;

  /// The vendors whose macros the files so far test, and that no flag defines or undefines.
  std::vector<VendorMacros> tested_vendors() const;
  /// Whether a parse with a vendor's macros or types could differ from one without.
  bool may_need_vendor() const { return asks_for_types() || !tested_vendors().empty(); }
  /// The next parse has these macros, and no vendor's types.
  void assume(const VendorMacros &vendor);
  /// Gives the next parse the vendor's types among these names, if a file asks for them. Returns
  /// whether any is new. None is declared unasked, since users have types of the same names.
  bool declare_types(const std::set<std::string> &undeclared);
  bool has_wide_vectors() const { return !vendor_types_.empty(); }

private:
  bool asks_for_types() const;
  const DialectText &scan(const File &file);
  void scan_includes(FileSet &files, std::vector<std::string> paths);

  bool is_given_;
  const DialectRules &rules_;
  std::map<const File *, DialectText> scanned_;
  std::string prelude_;
  std::size_t common_prelude_size_ = 0; ///< A vendor's macros and types come after that.
  std::set<std::string> given_macros_;
  std::set<std::string> vendor_types_;
  std::vector<std::string_view> driver_headers_{"opencl-c.h", "opencl-c-base.h"};
};

/// Text from Clang, with the names that the user wrote for the types that headers/ti.h renames.
std::string with_written_names(std::string text);

} // namespace kernelbind::frontend
