// Host types under their kernel-side names, as MetaCL gives them.
#pragma once

#include "emit/binding/host_types.hpp"
#include "emit/binding/names.hpp"

#include <map>
#include <set>

namespace kernelbind::emit::metacl {

/// The types of one header.
class Types {
public:
  /// Returns the host's form of each of the program's types. Throws if an earlier program used one
  /// of its names for something else.
  std::vector<HostType> add(const ir::Program &program);

  const std::string &declarations() const { return declarations_; }

private:
  struct Meaning {
    std::string definition;
    std::string file;
  };

  /// Whether this is the name's first declaration.
  bool declare(const std::string &name, const std::string &definition, const std::string &file);
  void add_typedef(const std::string &name, const std::string &type, const std::string &file);
  std::string add_enum(const ir::Type &type, const std::string &file);

  std::map<std::string, Meaning> meanings_;
  std::set<std::string> defined_;
  std::string declarations_;
};

} // namespace kernelbind::emit::metacl
