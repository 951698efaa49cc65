// Each function reads the value of one option, and throws UsageError if it is not valid.
#pragma once

#include "tool/options/options.hpp"

namespace kernelbind::tool {

/// For an option that may be repeated only with the same value.
void set_once(std::optional<std::string> &slot, std::string_view option, const std::string &value);

void add_variant(Options &options, const std::string &text);
void set_namespace(Options &options, const std::string &name);
void set_seed(Options &options, const std::string &text);
void add_target(Options &options, const std::string &text);
void add_target_flag(Options &options, const std::string &text);
void set_tool(Options &options, const std::string &text);
void set_bank(Options &options, const std::string &text);
void set_compute_units(Options &options, const std::string &text);
void add_dimension(Options &options, const std::string &text);
void set_memory_budget(Options &options, const std::string &text);
double parse_tolerance(const std::string &option, const std::string &text);

/// The values that --target takes, with `device` in the place of that kind.
std::string target_list(std::string_view device = "device:SELECTOR",
                        std::string_view between = ", ", std::string_view before_last = " or ");

} // namespace kernelbind::tool
