#include "emit/depfile.hpp"

#include "emit/text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace kernelbind::emit {
namespace {

std::string escape(const std::string &path, bool is_target) {
  if (path.find_first_of("\n\r\t;|\\") != std::string::npos)
    throw std::runtime_error(
        fmt::format("a depfile cannot name {}: Make and Ninja have no common way to write a line "
                    "break, tab, backslash, ';' or '|' in a path",
                    string_literal(path)));
  std::string escaped;
  for (const char c : path) {
    if (c == '$')
      escaped += '$';
    else if (c == ' ' || c == '#' || c == ':' || (c == '%' && is_target))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

} // namespace

bool is_plain_path(std::string_view path) {
  // Make takes a leading '~' for a home folder and '-l' for a library.
  return !path.starts_with('~') && !path.starts_with('-') && !path.ends_with(' ') &&
         std::ranges::all_of(path, [](char c) {
           return llvm::isAlnum(c) || !llvm::isASCII(c) || llvm::StringRef(" +,-./@_~").contains(c);
         });
}

std::string render_depfile(const std::vector<std::string> &outputs,
                           const std::vector<std::string> &inputs) {
  std::string rule, empty_rules;
  for (const std::string &output : outputs)
    rule += (rule.empty() ? "" : " ") + escape(output, true);
  rule += ':';
  std::set<std::string_view> seen;
  for (const std::string &input : inputs) {
    if (!seen.insert(input).second)
      continue;
    rule += " \\\n  " + escape(input, false);
    // Without a rule of its own, a deleted header would stop Make.
    empty_rules += escape(input, true) + ":\n";
  }
  return rule + '\n' + empty_rules;
}

} // namespace kernelbind::emit
