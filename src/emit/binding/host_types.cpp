#include "emit/binding/host_types.hpp"

#include "emit/binding/names.hpp"
#include "emit/text/literals.hpp"
#include "emit/text/templates.hpp"
#include "ir/spelling.hpp"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <limits>

namespace kernelbind::emit {
namespace {

std::string scalar_name(ir::Scalar scalar) {
  return scalar == ir::Scalar::Bool ? "kb_bool" : fmt::format("cl_{}", ir::spelling(scalar));
}

std::string padding(std::uint64_t bytes, const std::string &indent) {
  std::string line;
  for (std::uint64_t step = 256; step > 0; step /= 2)
    for (; bytes >= step; bytes -= step)
      line += fmt::format("{}KB_PAD_{}", line.empty() ? indent : " ", step);
  return line.empty() ? line : line + '\n';
}

bool ends_in_empty_array(const ir::Program &program, const ir::Type &type) {
  const ir::Type *inner = &type;
  while (true) {
    if (inner->size == 0)
      return true;
    if (const auto *array = std::get_if<ir::Array>(&inner->shape))
      inner = &program.types[array->element];
    else if (const auto *record = std::get_if<ir::Record>(&inner->shape))
      inner = &program.types[record->fields.back().type];
    else
      return false;
  }
}

/// Writes one struct or union, with the anonymous ones inside it.
class RecordWriter {
public:
  RecordWriter(const ir::Program &program, const std::vector<HostType> &known, const ir::Type &type)
      : program_(program), known_(known) {
    collect_members(type, 0);
    std::vector<std::string *> names;
    for (Member &member : members_)
      names.push_back(&member.name);
    Scope(Place::Member).claim_all(names);
    body_ = write_body(type, "");
  }

  const std::string &body() const { return body_; }

  std::string offset_assertions(const std::string &type_name) const {
    std::string lines;
    for (const Member &member : members_)
      lines += fill("c/member_offset.h.in", "type"_a = type_name, "name"_a = member.name,
                    "offset"_a = member.offset);
    return lines;
  }

  /// `struct KB_ALIGNED(16)`. Padding and alignment are explicit, whatever the host's rules are.
  std::string head(const ir::Type &type) const {
    const auto &record = std::get<ir::Record>(type.shape);
    return fmt::format("{} {}KB_ALIGNED({})", record.is_union ? "union" : "struct",
                       is_packed(type) ? "KB_PACKED " : "", type.alignment);
  }

  /// Whether the record is packed, or one of the anonymous ones inside it.
  bool has_packing() const { return has_packing_; }

private:
  struct Member {
    std::string name;
    std::uint64_t offset;
  };

  bool is_packed(const ir::Type &type) const {
    return std::ranges::any_of(std::get<ir::Record>(type.shape).fields,
                               [&](const ir::Field &field) {
                                 const std::uint64_t natural = program_.types[field.type].alignment;
                                 return field.offset % natural != 0 || natural > type.alignment;
                               });
  }

  void collect_members(const ir::Type &type, std::uint64_t base) {
    has_packing_ |= is_packed(type);
    for (const ir::Field &field : std::get<ir::Record>(type.shape).fields) {
      if (field.name.empty())
        collect_members(program_.types[field.type], base + field.offset);
      else
        members_.push_back({field.name, base + field.offset});
    }
  }

  std::string write_body(const ir::Type &type, const std::string &outer_indent) {
    const auto &record = std::get<ir::Record>(type.shape);
    const std::string indent = outer_indent + "  ";
    std::string text = "{\n";
    std::uint64_t end = 0;
    for (const ir::Field &field : record.fields) {
      const ir::Type &field_type = program_.types[field.type];
      if (field.offset > end)
        text += padding(field.offset - end, indent);
      text += indent;
      if (field.name.empty() || field_type.size == 0)
        text += "__extension__ ";
      text += field.name.empty() ? head(field_type) + ' ' + write_body(field_type, indent)
                                 : known_[field.type].declare(members_[written_++].name);
      text += ";\n";
      end = field.offset + field_type.size;
    }
    if (!record.is_union)
      text += padding(type.size - end, indent);
    return text + outer_indent + '}';
  }

  const ir::Program &program_;
  const std::vector<HostType> &known_;
  std::vector<Member> members_;
  std::size_t written_ = 0;
  bool has_packing_ = false;
  std::string body_;
};

class TypeMapper {
public:
  TypeMapper(const ir::Program &program, const std::vector<HostType> &known, const ir::Type &type,
             Tags tags)
      : program_(program), known_(known), type_(type),
        keeps_tag_(tags == Tags::KernelSide && has_tag(type)) {}

  HostType operator()(ir::Void) const { return plain("void"); }
  HostType operator()(ir::Scalar scalar) const { return plain(scalar_name(scalar)); }
  HostType operator()(ir::Pointer) const {
    return plain(type_.size == 8 ? "kb_address" : "cl_uint");
  }
  HostType operator()(const ir::Vector &vector) const {
    return plain(scalar_name(vector.element) + std::to_string(vector.lanes));
  }
  HostType operator()(const ir::Array &array) const {
    const HostType &element = known_[array.element];
    return {element.base, fmt::format("[{}]{}", array.count, element.extents), {}};
  }

  HostType operator()(const ir::Record &record) const {
    const RecordWriter writer(program_, known_, type_);
    const std::string head = writer.head(type_);
    const std::string name = shared_name((keeps_tag_ ? "tagged " : "") + head + writer.body());
    const std::string tag = keeps_tag_ ? Scope(Place::Member).claim(type_.name) : name;
    const bool is_all_anonymous =
        std::ranges::all_of(record.fields, &std::string::empty, &ir::Field::name);
    const bool nests_empty_array = std::ranges::any_of(record.fields, [&](const ir::Field &field) {
      const ir::Type &member = program_.types[field.type];
      return member.size != 0 && ends_in_empty_array(program_, member);
    });
    return {name,
            {},
            fill("c/record.h.in", "name"_a = name, "origin"_a = origin(),
                 "begin"_a = writer.has_packing() ? "KB_BEGIN_PACKED\n" : "",
                 "end"_a = writer.has_packing() ? "KB_END_PACKED\n" : "",
                 "extension"_a = is_all_anonymous || nests_empty_array ? "__extension__ " : "",
                 "head"_a = head, "tag"_a = tag, "body"_a = writer.body(), "size"_a = type_.size,
                 "alignment"_a = type_.alignment, "offsets"_a = writer.offset_assertions(name)),
            plain_name()};
  }

  HostType operator()(const ir::Enum &type) const {
    std::vector<ir::Enumerator> enumerators = type.enumerators;
    std::vector<std::string *> names;
    for (ir::Enumerator &enumerator : enumerators)
      names.push_back(&enumerator.name);
    Scope(Place::Member).claim_all(names);

    std::string body;
    for (const ir::Enumerator &enumerator : enumerators)
      body += fmt::format("  {} = {},\n", enumerator.name, enumerator_value(type, enumerator));
    const std::string underlying = scalar_name(type.underlying);
    const std::string name = shared_name(underlying + body);
    return {name,
            {},
            fill("c/enum.h.in", "name"_a = name, "origin"_a = origin(), "underlying"_a = underlying,
                 "body"_a = body),
            plain_name()};
  }

private:
  static HostType plain(std::string name) { return {std::move(name), {}, {}}; }

  std::string shared_name(const std::string &definition) const {
    return fmt::format("kb_{}_{}", type_.name.empty() ? "unnamed" : identifier(type_.name),
                       digest(type_.name + definition));
  }

  std::string plain_name() const {
    return type_.name.empty() ? "" : Scope(Place::Namespace).claim(identifier(type_.name));
  }

  std::string origin() const {
    return comment_text(fmt::format("{}:{}", type_.location.file, type_.location.line));
  }

  const ir::Program &program_;
  const std::vector<HostType> &known_;
  const ir::Type &type_;
  bool keeps_tag_;
};

} // namespace

std::string HostType::declare(std::string_view name) const {
  return fmt::format("{} {}{}", base, name, extents);
}

std::vector<HostType> host_types(const ir::Program &program, Tags tags) {
  std::vector<HostType> known;
  for (const ir::Type &type : program.types)
    known.push_back(std::visit(TypeMapper(program, known, type, tags), type.shape));
  return known;
}

std::set<ir::TypeId> anonymous_members(const ir::Program &program) {
  std::set<ir::TypeId> anonymous;
  for (const ir::Type &type : program.types)
    if (const auto *record = std::get_if<ir::Record>(&type.shape))
      for (const ir::Field &field : record->fields)
        if (field.name.empty())
          anonymous.insert(field.type);
  return anonymous;
}

bool has_tag(const ir::Type &type) {
  return ir::is_user_type(type) && type.device_spelling.ends_with(' ' + type.name);
}

std::string enumerator_value(const ir::Enum &type, const ir::Enumerator &enumerator) {
  using enum ir::Scalar;
  const std::int64_t value = enumerator.value;
  const ir::Scalar scalar = type.underlying;
  if (scalar == UChar || scalar == UShort || scalar == UInt || scalar == ULong) {
    const auto bits = static_cast<std::uint64_t>(value);
    return fmt::format("{}{}", bits, bits > std::numeric_limits<std::int32_t>::max() ? "u" : "");
  }
  // The least value has no literal: its magnitude does not fit the type.
  if (value == std::numeric_limits<std::int64_t>::min())
    return fmt::format("({} - 1)", value + 1);
  return std::to_string(value);
}

std::string digest(std::string_view text) {
  return fmt::format("{:08x}", llvm::xxHash64(llvm::StringRef(text)) >> 32);
}

} // namespace kernelbind::emit
