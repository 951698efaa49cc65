#include "emit/inspect/formulas.hpp"
#include "emit/inspect/inspect.hpp"
#include "ir/spelling.hpp"

#include <llvm/Support/JSON.h>

namespace kernelbind::emit {
namespace {

/// Raised only when a key is removed or changes its meaning.
constexpr int format_version = 1;

class JsonWriter {
public:
  explicit JsonWriter(llvm::raw_ostream &out) : json_(out, 2) {}

  void write(const std::vector<ir::Program> &programs) {
    json_.object([&] {
      json_.attribute("version", format_version);
      json_.attributeArray("kernels", [&] {
        for (const ir::Program &program : programs)
          for (const ir::Kernel &kernel : program.kernels)
            json_.object([&] { write_kernel(program, kernel); });
      });
      json_.attributeArray("types", [&] {
        for (const ir::Program &program : programs)
          for (const ir::Type &type : program.types)
            if (ir::is_user_type(type) && !type.device_spelling.empty())
              json_.object([&] {
                text("name", type.device_spelling);
                write_origin(program, type.location);
                json_.attribute("alignment", type.alignment);
                write_layout(program, type, true);
              });
      });
    });
  }

private:
  void text(llvm::StringRef key, llvm::StringRef value) {
    json_.attribute(key, llvm::json::isUTF8(value) ? value.str() : llvm::json::fixUTF8(value));
  }

  template <class Range>
  void list(llvm::StringRef key, const Range &values) {
    json_.attribute(key, llvm::json::Array(values));
  }

  void write_origin(const ir::Program &program, const ir::Location &location) {
    text("program", program.file);
    if (!program.variant.empty())
      text("variant", program.variant);
    text("file", location.file);
    json_.attribute("line", location.line);
  }

  void write_kernel(const ir::Program &program, const ir::Kernel &kernel) {
    text("name", kernel.name);
    write_origin(program, kernel.location);
    text("dialect", ir::spelling(program.dialect));
    text("doc", kernel.doc);
    json_.attributeArray("parameters", [&] {
      for (const ir::Parameter &parameter : kernel.parameters)
        json_.object([&] { write_parameter(program, parameter); });
    });
    if (!program.required_macros.empty())
      list("required_macros", program.required_macros);
    if (kernel.required_group_size)
      list("required_group_size", *kernel.required_group_size);
    if (kernel.max_group_size)
      list("max_group_size", *kernel.max_group_size);
    if (kernel.max_group_items)
      json_.attribute("max_group_items", *kernel.max_group_items);
    if (kernel.compute_units)
      list("compute_units", *kernel.compute_units);
    json_.attribute("single_work_item", kernel.single_work_item);
    json_.attribute("forbids_offset", kernel.forbids_offset);
    json_.attribute("autorun", kernel.autorun);
    json_.attribute("uses_fp64", kernel.uses_fp64);
    list("channels_read", kernel.channels_read);
    list("channels_written", kernel.channels_written);
    json_.attributeArray("bounds", [&] {
      for (const DescribedAccess &access : describe_accesses(program, kernel))
        json_.object([&] { write_access(access); });
    });
  }

  void write_access(const DescribedAccess &access) {
    text("name", access.target);
    text("access", access.is_write ? "write" : "read");
    text("file", access.location.file);
    json_.attribute("line", access.location.line);
    if (access.place.empty())
      return text("reason", access.reason);
    text("formula", access.place);
    if (!access.condition.empty())
      text("condition", access.condition);
  }

  void write_parameter(const ir::Program &program, const ir::Parameter &parameter) {
    text("name", parameter.name);
    text("type", parameter.written_type);
    text("kind", ir::spelling(parameter.kind));
    if (parameter.kind == ir::ParameterKind::Image)
      text("image", ir::spelling(parameter.image));
    if (ir::info_of(parameter.kind).has_element) {
      text("element", program.types[parameter.type].device_spelling);
      json_.attribute("size", program.types[parameter.type].size);
    }
    if (parameter.declared_access != ir::Access::None) {
      text("access", ir::spelling(parameter.access));
      text("declared_access", ir::spelling(parameter.declared_access));
    }
    if (parameter.local_mem_size)
      json_.attribute("local_mem_size", *parameter.local_mem_size);
    if (!parameter.buffer_location.empty())
      text("buffer_location", parameter.buffer_location);
  }

  /// The members of a type that has a name are listed only in its own entry.
  void write_layout(const ir::Program &program, const ir::Type &type, bool is_own_entry) {
    json_.attribute("size", type.size);
    if (!is_own_entry && !type.device_spelling.empty())
      return;
    if (const auto *record = std::get_if<ir::Record>(&type.shape)) {
      text("kind", record->is_union ? "union" : "struct");
      json_.attributeArray("members", [&] {
        for (const ir::Field &field : record->fields)
          json_.object([&] {
            text("name", field.name);
            text("type", program.types[field.type].device_spelling);
            json_.attribute("offset", field.offset);
            write_layout(program, program.types[field.type], false);
          });
      });
    } else if (const auto *enumeration = std::get_if<ir::Enum>(&type.shape)) {
      text("kind", "enum");
      json_.attributeObject("enumerators", [&] {
        for (const ir::Enumerator &enumerator : enumeration->enumerators)
          if (enumeration->underlying == ir::Scalar::ULong)
            json_.attribute(enumerator.name, static_cast<std::uint64_t>(enumerator.value));
          else
            json_.attribute(enumerator.name, enumerator.value);
      });
    }
  }

  llvm::json::OStream json_;
};

} // namespace

std::string render_json(const std::vector<ir::Program> &programs) {
  std::string text;
  llvm::raw_string_ostream out(text);
  JsonWriter(out).write(programs);
  return text + '\n';
}

} // namespace kernelbind::emit
