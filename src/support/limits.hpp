// The limits past which input is refused. docs/limits.md states them.
#pragma once

#include <cstddef>

namespace kernelbind::limits {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t file_bytes = 32 * mebibyte;
/// All files together, and also the text that is embedded.
constexpr std::size_t program_bytes = 64 * mebibyte;
/// Conditional includes can double the text at each level. Past this size, a header that only a
/// run-time option would include again is not repeated.
constexpr std::size_t repeated_bytes = 4 * mebibyte;
constexpr std::size_t directives = 1'000'000;
constexpr std::size_t include_depth = 200;
constexpr std::size_t inclusions = 100'000;
constexpr std::size_t registry_inclusions = 1000; ///< For one file of a registry.

constexpr std::size_t tokens = 8'000'000;
/// Tokens that are read on the way, as in macro arguments and conditions, and macros expanded.
constexpr std::size_t preprocessor_steps = 16'000'000;
constexpr std::size_t expanded_bytes = 128 * mebibyte;
/// What one use of a macro may become.
constexpr std::size_t macro_tokens = 2'000'000;

constexpr std::size_t bracket_depth = 256;
constexpr std::size_t type_depth = 256;
/// Of one struct, with those of the unnamed types in it.
constexpr std::size_t members = 100'000;
/// In `{[index] = value}`, for which Clang makes a table of all elements.
constexpr std::size_t designator_index = 16'000'000;
constexpr std::size_t expression_tokens = 20'000;
/// Bounds each construct that Clang reads by recursion, such as `else if` and `!!!x`.
constexpr std::size_t parser_stack_bytes = 7 * mebibyte;
/// Room for the passes over a finished tree too. Only the pages that are touched cost memory.
constexpr std::size_t thread_stack_bytes = 128 * mebibyte;
constexpr std::size_t parser_bytes = 384 * mebibyte;
/// All that the command may take for each file that it parses at a time.
constexpr std::size_t process_bytes = 768 * mebibyte;
constexpr std::size_t type_bytes = 2047 * mebibyte;
/// To read one file, and again to write what is made from it.
constexpr std::size_t processor_seconds = 10;

/// Messages past these counts are not shown.
constexpr unsigned errors = 20;
constexpr unsigned warnings = 100;
/// A parse that a vendor's macros may mend goes on, unseen, to this many errors.
constexpr unsigned counted_errors = 10'000;

} // namespace kernelbind::limits
