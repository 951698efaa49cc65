// What the directives of an entry or of a tuned implementation say. The generator reads them to
// check and list a registry, and the runtime reads them again from a module's tables.
#pragma once

#include "formats/registry/directives.hpp"
#include "formats/registry/expression.hpp"

#include <optional>

namespace kernelbind::format {

/// An expression that knows where it was written.
struct Formula {
  std::string place;
  Expression expression;

  /// Each throws an Error that begins with `place`.
  Value evaluate(const Scope &scope) const;
  bool holds(const Scope &scope) const;
  double real(const Scope &scope) const;
  /// An integer that is not negative.
  size_t size(const Scope &scope) const;
};

struct Assignment {
  std::string name;
  Formula value;
};

struct Step {
  enum class Kind { let, condition, define };
  Kind kind;
  std::string text; ///< The name that it sets, or a condition's message.
  Formula value;
};

struct Sample {
  size_t count = 1;
  std::vector<Assignment> values;
};

/// One dimension of an entry's range: a name for whatever size the launch has, or the size that the
/// launch must have.
using Dimension = std::variant<std::string, Formula>;

enum class Stream { none, in, out };

struct Entry {
  std::string name;
  std::vector<std::string> aliases;
  std::string summary;
  std::vector<std::string> details;
  std::vector<Dimension> range;
  std::vector<Step> steps; ///< A length is a `let` of `length(BUFFER)`.
  std::set<std::pair<std::string, std::string>> in_place; ///< Output and input.
  std::optional<Formula> absolute_tolerance, relative_tolerance;
  std::vector<Sample> samples;
  std::vector<Assignment> usual, data;
  std::vector<Step> differences;
  std::string body;
  Stream stream = Stream::none;
};

struct Pass {
  std::string kernel;
  std::vector<Formula> arguments, global, local;
  std::optional<Formula> condition;
};

struct Tuned {
  std::string name;
  std::vector<std::string> serves;
  std::vector<Formula> needs, suits;
  std::int64_t priority = 0;
  std::vector<Step> steps;
  std::vector<std::string> options;
  std::vector<Assignment> scratch, keep;
  std::vector<Pass> preparation, passes;
  std::vector<Sample> samples;
};

/// `directives` must not be empty. Throws an Error that names the faulty directive's place.
std::variant<Entry, Tuned> read_manifest(const std::vector<Directive> &directives);

inline std::string length_of(const std::string &buffer) { return "length(" + buffer + ')'; }

} // namespace kernelbind::format
