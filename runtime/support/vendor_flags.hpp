// Build flags that the OpenCL standard lacks. A driver fails a build for a flag that it does not
// know, so each goes only to the drivers that take it.
#pragma once

#include "support/strings.hpp"

#include <algorithm>

namespace kernelbind {

struct VendorFlag {
  std::string_view prefix;
  std::string_view platform;  ///< Part of its name. A device's name does not tell who drives it.
  std::string_view kind = {}; ///< Of the device, if that matters.
};

inline constexpr VendorFlag vendor_flags[] = {{"-cl-nv-", "NVIDIA"},
                                              // Intel's drivers for CPUs and FPGAs refuse them.
                                              {"-cl-intel-", "Intel", "gpu"},
                                              {"-cl-arm-", "ARM"},
                                              {"-cl-qcom-", "QUALCOMM"},
                                              {"-qcom-", "QUALCOMM"},
                                              {"-fbin-", "AMD Accelerated"},
                                              {"-fno-bin-", "AMD Accelerated"}};

/// Null if the flag is not one vendor's own.
inline const VendorFlag *vendor_of(std::string_view flag) {
  const auto found = std::ranges::find_if(
      vendor_flags, [&](const VendorFlag &row) { return flag.starts_with(row.prefix); });
  return found == std::end(vendor_flags) ? nullptr : found;
}

/// -O0 to -O5.
inline bool is_optimisation_level(std::string_view flag) {
  return flag.size() == 3 && flag.starts_with("-O") && flag[2] >= '0' && flag[2] <= '5';
}

inline bool is_for_some_drivers(std::string_view flag) {
  return vendor_of(flag) || is_optimisation_level(flag);
}

/// Whether the flag can change what a source means. Other flags only steer one driver's compiler.
inline bool affects_source(std::string_view flag) {
  return flag.starts_with("-D") || flag.starts_with("-U") ||
         (flag.starts_with("-cl-") && !vendor_of(flag));
}

/// False if the flag is another vendor's, or a level of optimisation for a driver that has none.
inline bool suits_driver(std::string_view flag, std::string_view platform_name,
                         std::string_view device_kind) {
  if (const VendorFlag *vendor = vendor_of(flag))
    return contains(platform_name, vendor->platform) &&
           (vendor->kind.empty() || vendor->kind == device_kind);
  return !is_optimisation_level(flag) ||
         !(platform_name == "Portable Computing Language" || contains(platform_name, "Intel") ||
           contains(platform_name, "NVIDIA"));
}

} // namespace kernelbind
