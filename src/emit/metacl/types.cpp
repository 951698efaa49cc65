#include "emit/metacl/types.hpp"

#include "emit/text/templates.hpp"

#include <stdexcept>

namespace kernelbind::emit::metacl {
namespace {

std::string legal(const std::string &name) { return Scope(Place::Member).claim(name); }

/// Members and parameters hold an enum as its integer, to which C++ converts any enumerator.
ir::Program with_plain_enums(const ir::Program &program) {
  ir::Program plain;
  plain.types = program.types;
  for (ir::Type &type : plain.types)
    if (const auto *shape = std::get_if<ir::Enum>(&type.shape))
      type.shape = ir::Scalar(shape->underlying);
  return plain;
}

} // namespace

bool Types::declare(const std::string &name, const std::string &definition,
                    const std::string &file) {
  const auto [first, fresh] = meanings_.try_emplace(name, Meaning{definition, file});
  if (first->second.definition != definition)
    throw std::runtime_error(
        fmt::format("'{}' is one thing in {} and another in {}; rename one, or generate them apart",
                    name, first->second.file, file));
  return fresh;
}

void Types::add_typedef(const std::string &name, const std::string &type, const std::string &file) {
  if (declare(name, type, file))
    declarations_ += fill("metacl/typedef.h.in", "name"_a = legal(name), "type"_a = type,
                          "digest"_a = digest(type));
}

std::string Types::add_enum(const ir::Type &type, const std::string &file) {
  const auto &shape = std::get<ir::Enum>(type.shape);
  std::string body;
  for (const ir::Enumerator &enumerator : shape.enumerators)
    body += fmt::format("{}  {} = {}", body.empty() ? "" : ",\n", legal(enumerator.name),
                        enumerator_value(shape, enumerator));
  for (const ir::Enumerator &enumerator : shape.enumerators)
    declare(enumerator.name, body, file);
  const std::string hash = digest(type.name + body);
  const std::string tag = has_tag(type) ? legal(type.name) : "kb_enum_" + hash;
  if (declare("enum " + tag, body, file))
    declarations_ += fill("metacl/enum.h.in", "tag"_a = tag, "digest"_a = hash, "body"_a = body);
  return "enum " + tag;
}

std::vector<HostType> Types::add(const ir::Program &program) {
  std::vector<HostType> host = host_types(with_plain_enums(program), Tags::KernelSide);
  const std::set<ir::TypeId> anonymous = anonymous_members(program);
  std::vector<std::string> names(host.size());
  for (ir::TypeId id = 0; id < host.size(); ++id) {
    const ir::Type &type = program.types[id];
    if (!ir::is_user_type(type) || anonymous.contains(id))
      continue;
    if (std::holds_alternative<ir::Enum>(type.shape)) {
      // A host's enum is an int, so a narrower or wider one is its integer.
      const std::string name = add_enum(type, program.file);
      names[id] = type.size == sizeof(int) ? name : host[id].base;
    } else {
      names[id] = host[id].base;
      if (has_tag(type))
        declare("struct " + type.name, names[id], program.file);
      if (defined_.insert(names[id]).second)
        declarations_ += host[id].definition;
    }
    if (!type.name.empty() && !has_tag(type))
      add_typedef(type.name, names[id], program.file);
  }
  for (const ir::Alias &alias : program.aliases)
    if (!names[alias.type].empty())
      add_typedef(alias.name, names[alias.type], program.file);
  return host;
}

} // namespace kernelbind::emit::metacl
