#include "frontend/dialects/vendors.hpp"

#include "frontend/input/lexer.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

namespace kernelbind::frontend {
namespace {

struct Vendor {
  std::string_view name;
  llvm::StringRef macros; ///< A regular expression.
};

/// In the order in which they are tried.
constexpr Vendor vendors[] = {{"Intel", "^cl_intel_"},
                              {"AMD", "^(cl_amd_|__AMD(GCN|GPU)?__$)"},
                              {"NVIDIA", "^(cl_nv_|__NV_CL_C_VERSION$|__NVPTX__$)"},
                              {"Qualcomm", "^cl_qcom_"},
                              {"Arm", "^cl_arm_"},
                              {"Imagination", "^cl_img_"}};

std::set<std::string> reserved_names_in_conditions(const std::vector<const File *> &files) {
  std::set<std::string> names;
  for (const File *file : files)
    for (const Directive &line : file->outline.directives)
      if (line.kind == Directive::If || line.kind == Directive::Elif)
        for (Lexer lexer(line.operand); const auto token = lexer.next_code();)
          if (token->text.starts_with("cl_") || token->text.starts_with("__"))
            names.emplace(token->text);
  for (const File *file : files)
    for (const Directive &line : file->outline.directives)
      if (line.kind == Directive::Define || line.kind == Directive::Undef)
        names.erase(std::string(line.macro()));
  return names;
}

} // namespace

std::vector<VendorMacros> tested_vendor_macros(const std::vector<const File *> &files,
                                               const std::set<std::string> &given) {
  const std::set<std::string> names = reserved_names_in_conditions(files);
  std::vector<VendorMacros> tested;
  for (const Vendor &vendor : vendors) {
    const llvm::Regex pattern(vendor.macros);
    VendorMacros found{vendor.name, {}};
    for (const std::string &name : names)
      if (pattern.match(name) && !given.contains(name))
        found.macros.insert(name);
    if (!found.macros.empty())
      tested.push_back(std::move(found));
  }
  return tested;
}

bool asks_for_wide_vectors(const File &file) {
  return llvm::any_of(file.outline.directives, [](const Directive &line) {
    return line.keyword == "pragma" &&
           llvm::StringRef(line.operand).contains("cl_qcom_extra_vector_types");
  });
}

std::string wide_vector_typedef(std::string_view name) {
  if (!llvm::Regex("^(u?(char|short|int|long)|half|float)32$").match(name))
    return {};
  return fmt::format("typedef {} {} __attribute__((ext_vector_type(32)));\n",
                     name.substr(0, name.size() - 2), name);
}

bool is_vendor_name(std::string_view name) {
  static const llvm::Regex pattern("^(intel|amd|arm|qcom|__builtin|QCOM_CLK|CLK_AVC)_|sub_group|"
                                   "^CLK_.*_(INTEL|AMD|ARM|QCOM)$");
  return pattern.match(name);
}

} // namespace kernelbind::frontend
