#include "emit/tables/checks.hpp"

#include "emit/binding/host_types.hpp"
#include "emit/text/templates.hpp"
#include "ir/spelling.hpp"
#include "support/strings.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace kernelbind::emit {
namespace {

template <class IsWanted>
std::set<std::string_view> words_of(llvm::StringRef text, IsWanted is_wanted) {
  const auto in_word = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
  };
  std::set<std::string_view> words;
  for (const char *end = text.begin(); end != text.end();) {
    const char *start = std::find_if(end, text.end(), in_word);
    end = std::find_if_not(start, text.end(), in_word);
    if (const llvm::StringRef word(start, end - start); !word.empty() && is_wanted(word))
      words.insert(word);
  }
  return words;
}

/// The conditions that hold if a named type is as the host has it. Members whose types have no name
/// are reached through their paths.
class LayoutConditions {
public:
  LayoutConditions(const ir::Program &program, const ir::Type &type, std::size_t index)
      : program_(program), root_(type.device_spelling), index_(index), size_(type.size) {
    add_contents(type, "", 0);
    add_member_counts(type, "", "", false);
  }

  const std::string &text() const { return text_; }

private:
  void add_contents(const ir::Type &type, const std::string &path, std::uint64_t offset) {
    if (const auto *record = std::get_if<ir::Record>(&type.shape)) {
      for (const ir::Field &field : record->fields) {
        const ir::Type &member = program_.types[field.type];
        if (field.name.empty())
          add_contents(member, path, offset + field.offset);
        else
          add_member(member, path.empty() ? field.name : path + '.' + field.name,
                     offset + field.offset);
      }
    } else if (const auto *array = std::get_if<ir::Array>(&type.shape)) {
      add_member(program_.types[array->element], path + "[0]", offset);
    } else if (const auto *enumeration = std::get_if<ir::Enum>(&type.shape)) {
      for (const ir::Enumerator &enumerator : enumeration->enumerators)
        text_ += fill("c/checks/enumerator.cl.in", "name"_a = enumerator.name,
                      "value"_a = enumerator_value(*enumeration, enumerator));
    }
  }

  void add_member(const ir::Type &type, const std::string &path, std::uint64_t offset) {
    const auto add = [&](std::string_view name) {
      text_ += fill(name, "root"_a = root_, "path"_a = path, "offset"_a = offset,
                    "type"_a = type.device_spelling, "size"_a = type.size);
    };
    add("c/checks/member_offset.cl.in");
    if (!type.device_spelling.empty() && !std::holds_alternative<ir::Pointer>(type.shape))
      return add("c/checks/member_type.cl.in");
    if (type.size != 0)
      add("c/checks/member_size.cl.in");
    add_contents(type, path, offset);
  }

  /// Finds a new member that fits in padding, and so changes no offset. An array is given one more
  /// initialiser than the known members take. It has two elements, unless a new member takes that.
  /// The elements have no alignment, as a typedef's own can exceed its size and rule out arrays.
  /// `rest` initialises what follows `type` in the root. A type with a name has its own check.
  void add_member_counts(const ir::Type &type, const std::string &path, const std::string &rest,
                         bool is_anonymous) {
    if (const auto *array = std::get_if<ir::Array>(&type.shape); array && array->count != 0) {
      if (const ir::Type &element = program_.types[array->element]; element.device_spelling.empty())
        add_member_counts(element, fmt::format("{}[{}]", path, array->count - 1), rest, false);
      return;
    }
    const auto *record = std::get_if<ir::Record>(&type.shape);
    if (!record)
      return;
    std::uint64_t used = 0;
    for (std::size_t index = 0; index < record->fields.size(); ++index) {
      const ir::Field &field = record->fields[index];
      const ir::Type &member = program_.types[field.type];
      used += member.size;
      if (member.device_spelling.empty() && holds_record(member))
        add_member_counts(member, field.name.empty() ? path : path + '.' + field.name,
                          initialisers_after(*record, index) + rest, field.name.empty());
    }
    // Nothing measures an anonymous struct, so it could also grow into the padding around it.
    if (!record->is_union && (used < type.size || is_anonymous))
      text_ += fill("c/checks/member_count.cl.in", "index"_a = index_, "path"_a = path,
                    "values"_a = initialisers_of(*record) + rest, "size"_a = 2 * size_);
  }

  bool holds_record(const ir::Type &type) const {
    const auto *array = std::get_if<ir::Array>(&type.shape);
    return array ? holds_record(program_.types[array->element])
                 : std::holds_alternative<ir::Record>(type.shape);
  }

  /// `.first = 0, {}, 0`. A designator reaches an anonymous member through that one's first.
  std::string initialisers_of(const ir::Record &record) const {
    const ir::Field &first = record.fields.front();
    return (first.name.empty()
                ? initialisers_of(std::get<ir::Record>(program_.types[first.type].shape))
                : fmt::format(".{} = {}", first.name, initialiser_of(first))) +
           initialisers_after(record, 0);
  }

  /// Each with a comma ahead of it. A union is done after one member.
  std::string initialisers_after(const ir::Record &record, std::size_t index) const {
    std::string text;
    while (!record.is_union && ++index < record.fields.size())
      text += ", " + initialiser_of(record.fields[index]);
    return text;
  }

  std::string initialiser_of(const ir::Field &field) const {
    const ir::Type &type = program_.types[field.type];
    if (std::holds_alternative<ir::Vector>(type.shape))
      return fmt::format("({})(0)", type.device_spelling);
    const bool has_parts = std::holds_alternative<ir::Record>(type.shape) ||
                           std::holds_alternative<ir::Array>(type.shape);
    return has_parts ? "{}" : "0";
  }

  const ir::Program &program_;
  std::string root_;
  std::size_t index_;
  std::uint64_t size_;
  std::string text_;
};

/// Each pointer's test repeats all the parameters. No device is bound to take more than these.
constexpr std::size_t most_parameters_with_widths = 256;

/// The check of a kernel whose buffers may have any vector width. OpenCL C cannot take a function's
/// type, but overloading can tell: the kernel gets a rival that has `void *` for those buffers, and
/// wins a call only if one argument is exactly its buffer's type, and no other suits it less well.
/// The arguments are the parameters of a prototype, since an image has no other expression.
std::string any_width_check(const ir::Program &program, const ir::Kernel &kernel, std::size_t index,
                            const std::string &exact) {
  const auto pointer_to = [&](const ir::Parameter &parameter, std::string_view element) {
    const std::string &whole = parameter.device_spelling;
    return concat(whole.substr(0, whole.rfind(program.types[parameter.type].device_spelling)),
                  element, " *");
  };
  std::vector<std::string> erased, arguments;
  std::string parameters;
  for (const ir::Parameter &parameter : kernel.parameters) {
    const bool is_free = parameter.may_change_width;
    erased.push_back(is_free ? pointer_to(parameter, "void") : parameter.device_spelling);
    arguments.push_back(is_free ? "0" : concat("kb_", arguments.size()));
    if (!is_free)
      parameters += ir::declaration(erased.back(), arguments.back()) + ", ";
  }
  std::set<ir::Scalar> scalars;
  std::string definitions, conditions;
  for (std::size_t position = 0; position < kernel.parameters.size(); ++position) {
    const ir::Parameter &parameter = kernel.parameters[position];
    if (!parameter.may_change_width)
      continue;
    const auto &shape = program.types[parameter.type].shape;
    const auto *vector = std::get_if<ir::Vector>(&shape);
    const ir::Scalar scalar = vector ? vector->element : std::get<ir::Scalar>(shape);
    if (scalars.insert(scalar).second) // Not every driver names the vectors of half.
      definitions +=
          fill("c/checks/vectors.cl.in", "scalar"_a = ir::spelling(scalar), "index"_a = index);
    arguments[position] = concat("(", pointer_to(parameter, "kb_type"), ")0");
    definitions += fill("c/checks/width_call.cl.in", "index"_a = index, "position"_a = position,
                        "name"_a = kernel.name, "arguments"_a = joined(arguments));
    arguments[position] = "0";
    conditions += fill("c/checks/any_width.cl.in", "scalar"_a = ir::spelling(scalar),
                       "takes"_a = concat("kb_takes_", index, "_", position), "index"_a = index);
  }
  return fill("c/checks/widths.cl.in", "index"_a = index, "name"_a = kernel.name,
              "erased"_a = joined(erased), "definitions"_a = definitions,
              "parameters"_a = parameters, "conditions"_a = conditions, "exact"_a = exact);
}

/// Holds if the device has the host's value. Empty for a `double`, which a device may lack, and for
/// a number that has no literal.
std::string value_condition(const ir::Export &number) {
  if (const auto *integer = std::get_if<std::int64_t>(&number.value))
    return fmt::format("({}) + 0UL == {}UL", number.name, static_cast<std::uint64_t>(*integer));
  const double real = std::get<double>(number.value);
  return number.type == ir::Scalar::Float && std::isfinite(real)
             ? fmt::format("({}) == {:a}f", number.name, real)
             : "";
}

} // namespace

ProgramChecks::ProgramChecks(const ir::Program &program)
    : program_(program), final_macros_(program.final_macros.begin(), program.final_macros.end()) {}

std::set<std::size_t> ProgramChecks::add(const ir::Kernel &kernel) {
  std::set<std::size_t> indices;
  add_exports(indices); // First, as other checks undefine macros.
  Visited visited;
  llvm::SmallVector<llvm::StringRef, 16> types;
  for (const ir::Parameter &parameter : kernel.parameters) {
    add_type(parameter.type, visited, indices);
    types.push_back(parameter.device_spelling);
  }
  if (types.empty())
    types.emplace_back("void");
  // A second declaration with other types is an error.
  static const Template signature = template_named("c/checks/signature.cl.in");
  std::string text;
  signature.append(text, "name"_a = kernel.name, "types"_a = llvm::join(types, ", "));
  if (types.size() <= most_parameters_with_widths &&
      std::ranges::any_of(kernel.parameters, &ir::Parameter::may_change_width))
    text = any_width_check(program_, kernel, checks_.size(), text);
  indices.insert(add_check(llvm::join_items("", "the parameters of kernel '", kernel.name, "'"),
                           std::move(text)));
  return indices;
}

void ProgramChecks::add_exports(std::set<std::size_t> &indices) {
  if (program_.exports.empty())
    return;
  if (!export_check_) {
    export_check_ = checks_.size();
    std::string values;
    for (const ir::Export &number : program_.exports)
      if (const std::string condition = value_condition(number); !condition.empty())
        values += fill("c/checks/value.cl.in", "name"_a = number.name, "condition"_a = condition);
    // Not through add_check(), which would undefine the macros.
    checks_.push_back(
        {"the numbers of --export", fill("c/checks/values.cl.in", "values"_a = values)});
  }
  indices.insert(*export_check_);
}

void ProgramChecks::add_type(ir::TypeId id, Visited &visited, std::set<std::size_t> &indices) {
  if (!visited.insert(id).second)
    return;
  const ir::Type &type = program_.types[id];
  if (const auto *array = std::get_if<ir::Array>(&type.shape))
    add_type(array->element, visited, indices);
  const auto *record = std::get_if<ir::Record>(&type.shape);
  if (record)
    for (const ir::Field &field : record->fields)
      add_type(field.type, visited, indices);
  if (type.device_spelling.empty() || !(record || std::holds_alternative<ir::Enum>(type.shape)))
    return;

  const auto [entry, fresh] = type_checks_.emplace(id, 0);
  if (fresh)
    entry->second =
        add_check(fmt::format("the {} of '{}'", record ? "layout" : "values", type.device_spelling),
                  fill("c/checks/layout.cl.in", "index"_a = checks_.size(),
                       "type"_a = type.device_spelling, "size"_a = type.size,
                       "conditions"_a = LayoutConditions(program_, type, checks_.size()).text()));
  indices.insert(entry->second);
}

std::size_t ProgramChecks::add_check(std::string subject, std::string text) {
  // Under `#define float double`, a check that said float would follow the kernel and pass.
  llvm::SmallString<128> undefines;
  const auto may_be_a_macro = [&](llvm::StringRef word) {
    llvm::StringRef scalar = word;
    while (!scalar.empty() && llvm::isDigit(scalar.back()))
      scalar = scalar.drop_back();
    return ir::is_number_type(scalar) || final_macros_.contains(word);
  };
  for (const std::string_view word : words_of(text, may_be_a_macro))
    undefines.append({"#undef ", word, "\n"});
  text.insert(0, undefines.str());
  checks_.push_back({std::move(subject), std::move(text)});
  return checks_.size() - 1;
}

} // namespace kernelbind::emit
