// What the outliner finds in a SYCL source, as plain data:
//
//   FILE.cpp --the outliner, a program of its own--> Outline --render--> the files to compile
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace kernelbind::sycl {

/// Each struct lists its members for transfer.hpp.
#define KB_MEMBERS(...)                                                                            \
  auto members() { return std::tie(__VA_ARGS__); }

struct File {
  std::string name; ///< Without folders.
  std::string text;
  KB_MEMBERS(name, text)
};

/// The head of a partial specialisation, by which the host's compiler knows a type.
struct Pattern {
  std::vector<std::string> parameters; ///< `class kb_0`, for each part that has no name.
  std::string type;
  std::vector<std::string>
      conditions; ///< Each is a type only if the parameters are the right ones.
  KB_MEMBERS(parameters, type, conditions)

  auto operator<=>(const Pattern &) const = default;
};

/// A lambda or a local class. Conditions name the one at index N as `kb_site_N`.
struct Site {
  Pattern pattern;
  std::uint64_t size = 0, alignment = 0; ///< Zero where the host and the device need not agree.
  KB_MEMBERS(pattern, size, alignment)
};

/// As sycl::detail::argument.
struct Argument {
  std::string kind;
  std::uint64_t offset = 0;
  KB_MEMBERS(kind, offset)

  bool operator==(const Argument &) const = default;
};

struct Kernel {
  std::string name;
  Pattern pattern; ///< Of its object.
  std::uint64_t size = 0, alignment = 0;
  std::vector<Argument> arguments;
  bool loads_pointers = false;
  KB_MEMBERS(name, pattern, size, alignment, arguments, loads_pointers)
};

/// What the device takes to be true of a type that the host can name.
struct LayoutCheck {
  std::string type, condition;
  std::string place; ///< A #line directive, or nothing.
  KB_MEMBERS(type, condition, place)
};

struct Outline {
  /// The copy of the source for the host's compiler, and then those of the headers that changed.
  std::vector<File> sources;
  std::vector<File> programs; ///< OpenCL C: one for each set of optional features.
  std::vector<std::string> build_options;
  std::vector<Site> sites;
  std::vector<Kernel> kernels;
  std::vector<LayoutCheck> checks;
  std::vector<std::string> dependencies;
  KB_MEMBERS(sources, programs, build_options, sites, kernels, checks, dependencies)
};

/// C++ for OpenCL as OpenCL C, or else why not, a line for each reason.
struct Printed {
  std::string text, problems;
  KB_MEMBERS(text, problems)
};

#undef KB_MEMBERS

} // namespace kernelbind::sycl
