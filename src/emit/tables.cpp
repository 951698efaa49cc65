// NAME.kb.c: the tables of <kernelbind/abi.h>, and the source.
#include "emit/checks.hpp"
#include "emit/files.hpp"
#include "emit/interface.hpp"
#include "emit/network_tables.hpp"
#include "emit/partners.hpp"
#include "emit/templates.hpp"
#include "emit/text.hpp"
#include "emit/type_tables.hpp"
#include "ir/spelling.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <unordered_map>
#include <utility>

namespace kernelbind::emit {
namespace {

/// A larger binary is left to the assembler, which reads it from a file of its own.
constexpr std::size_t most_literal_bytes = std::size_t{256} << 10;
constexpr std::size_t literal_line_bytes = 64;

template <class Enumeration>
std::string constant(std::string_view prefix, Enumeration value) {
  return concat(prefix, llvm::StringRef(ir::spelling(value)).upper());
}

std::string string_list(const std::vector<std::string> &strings) {
  std::string items;
  for (const std::string &text : strings)
    items += string_literal(text) + ", ";
  return items;
}

std::string flags(const ir::Kernel &kernel) {
  std::vector<std::string_view> set;
  if (kernel.single_work_item)
    set.emplace_back("KB_KERNEL_SINGLE_WORK_ITEM");
  if (kernel.forbids_offset)
    set.emplace_back("KB_KERNEL_FORBIDS_OFFSET");
  if (kernel.uses_fp64)
    set.emplace_back("KB_KERNEL_USES_FP64");
  if (kernel.local_bytes > 64 << 10)
    set.emplace_back("KB_KERNEL_LARGE_LOCALS");
  const auto is_written_const = [](const ir::Parameter &parameter) {
    return parameter.declared_access == ir::Access::Read && parameter.access != ir::Access::Read;
  };
  if (!kernel.stores_through_const && std::ranges::any_of(kernel.parameters, is_written_const))
    set.emplace_back("KB_KERNEL_CONST_UNPROVED");
  if (kernel.builtin && kernel.builtin->does_io)
    set.emplace_back("KB_KERNEL_DOES_IO");
  return set.empty() ? "0" : fmt::format("{}", fmt::join(set, " | "));
}

std::uint64_t element_size(const ir::Program &program, const ir::Parameter &parameter) {
  if (parameter.kind == ir::ParameterKind::Image || parameter.kind == ir::ParameterKind::Sampler)
    return 0;
  const ir::Type &type = program.types[parameter.type];
  return std::holds_alternative<ir::Void>(type.shape) ? 1 : type.size;
}

class TableWriter {
public:
  TableWriter(const Binding &binding, std::vector<File> &embedded)
      : binding_(binding), embedded_(embedded) {
    for (const ir::Program &program : binding.module->programs)
      checks_.emplace_back(program);
  }

  std::string write(std::string_view header, bool has_hooks) {
    std::string kernels, programs;
    std::size_t kernel_count = 0;
    for (const Variant &variant : binding_.variants)
      for (const Wrapper &wrapper : variant.wrappers) {
        kernels += kernel_row(wrapper);
        ++kernel_count;
      }
    for (std::size_t index = 0; index < checks_.size(); ++index)
      programs += program_row(index);
    const std::string extension = module_extension();
    const std::string hooks = has_hooks ? fill("hooks.c.in", fmt::arg("tables", binding_.tables),
                                               fmt::arg("extension", extension))
                                        : "";
    if (kernel_count != 0)
      data_.append("\nconst kb_kernel " + binding_.tables + "_kernels[] = {\n")
          .append(kernels)
          .append("};\n");
    return fill("module.c.in", fmt::arg("banner", banner(binding_)),
                fmt::arg("name", binding_.name), fmt::arg("tables", binding_.tables),
                fmt::arg("header", header), fmt::arg("hooks", hooks), fmt::arg("data", data_),
                fmt::arg("programs", programs), fmt::arg("program_count", checks_.size()),
                fmt::arg("kernels", kernel_count ? binding_.tables + "_kernels" : "KB_NULL"),
                fmt::arg("kernel_count", kernel_count), fmt::arg("extension", extension));
  }

private:
  /// Defines an array, unless an equal one exists, and returns its name. Variants share their
  /// source this way. C has no empty arrays.
  std::string array(std::string_view type, std::string_view role, std::string items) {
    if (items.empty())
      return "KB_NULL";
    const auto [entry, fresh] = arrays_.try_emplace(std::move(items));
    if (fresh) {
      entry->second = concat(binding_.tables, "_", role, "_", std::to_string(arrays_.size()));
      data_ += concat("static ", type, " ", entry->second, "[] = {", entry->first, "};\n");
    }
    return entry->second;
  }

  std::string strings(std::string_view role, const std::string &items) {
    return array("const char *const", role, concat(items, "KB_NULL"));
  }

  std::string text(std::string_view role, std::string_view content) {
    return strings(role, concat("\n", string_pieces(content), "    "));
  }

  std::string parameters(const Wrapper &wrapper) {
    std::string rows;
    for (const Argument &argument : wrapper.arguments) {
      const ir::Parameter &parameter = *argument.parameter;
      const bool is_image = parameter.kind == ir::ParameterKind::Image;
      rows += fmt::format(FMT_COMPILE("\n    {{{}, {}, {}, {}, {}, {}, {}, {}}},"),
                          string_literal(parameter.name.empty() ? argument.name : parameter.name),
                          string_literal(parameter.written_type),
                          element_size(binding_.module->programs[wrapper.program], parameter),
                          constant("KB_PARAMETER_", parameter.kind),
                          constant("KB_ACCESS_", parameter.declared_access),
                          constant("KB_ACCESS_", parameter.access),
                          is_image ? constant("CL_MEM_OBJECT_", ir::storage_kind(parameter.image))
                                   : "0",
                          parameter.local_mem_size.value_or(0));
    }
    return array("const kb_parameter", "parameters", std::move(rows));
  }

  std::string limits(const ir::Kernel &kernel) {
    if (!kernel.required_group_size && !kernel.max_group_size && !kernel.max_group_items)
      return "KB_NULL";
    const ir::Extent required = kernel.required_group_size.value_or(ir::Extent{});
    const ir::Extent most = kernel.max_group_size.value_or(ir::Extent{});
    return array("const kb_group_limits", "limits",
                 fmt::format("{{{{{}}}, {{{}}}, {}}}", fmt::join(required, ", "),
                             fmt::join(most, ", "), kernel.max_group_items.value_or(0)));
  }

  std::string kernel_row(const Wrapper &wrapper) {
    const ir::Kernel &kernel = *wrapper.kernel;
    const ir::Program &program = binding_.module->programs[wrapper.program];
    const auto checks =
        program.embeds_source ? checks_[wrapper.program].add(kernel) : std::set<std::size_t>();
    // In order, because each may define an array and the output must not vary with the compiler.
    const std::string parameter_table = parameters(wrapper);
    const std::string limit_table = limits(kernel);
    const std::string check_table =
        array("const uint32_t", "needs", fmt::format("{}", fmt::join(checks, ", ")));
    const auto row = [&](const std::string &extension) {
      return fill(
          "kernel_row.c.in", fmt::arg("tables", binding_.tables), fmt::arg("index", wrapper.index),
          fmt::arg("program", wrapper.program), fmt::arg("name", string_literal(kernel.name)),
          fmt::arg("wrapper_name", string_literal(wrapper.lookup_name)),
          fmt::arg("location", string_literal(fmt::format("{}:{}", kernel.location.file,
                                                          kernel.location.line))),
          fmt::arg("parameters", parameter_table),
          fmt::arg("parameter_count", kernel.parameters.size()), fmt::arg("flags", flags(kernel)),
          fmt::arg("limits", limit_table), fmt::arg("checks", check_table),
          fmt::arg("check_count", checks.size()), fmt::arg("extension", extension));
    };
    if (kernel.network)
      return row(network(*kernel.network));
    return row(kernel.builtin ? builtin(wrapper, row("KB_NULL")) : "KB_NULL");
  }

  std::string builtin(const Wrapper &wrapper, const std::string &unserved_row) {
    if (!std::exchange(has_builtins_, true))
      data_ += "#include <kernelbind/builtins_abi.h>\n";
    const ir::Builtin &entry = *wrapper.kernel->builtin;
    std::vector<std::string> types, tuned;
    for (const ir::Parameter &parameter : wrapper.kernel->parameters)
      types.emplace_back(ir::spelling(std::get<ir::Scalar>(
          binding_.module->programs[wrapper.program].types[parameter.type].shape)));
    for (const std::string &source : entry.tuned)
      tuned.push_back(text("tuned", source));
    // The members of a list are evaluated in order, so the output does not vary with the compiler.
    const std::array members{array("const kb_kernel", "semantics", '\n' + unserved_row),
                             text("directives", entry.directives),
                             strings("types", string_list(types)),
                             array("const char *const *const", "implementations",
                                   fmt::format("{}", fmt::join(tuned, ", "))),
                             std::to_string(tuned.size())};
    const std::string data =
        array("const kb_builtin", "builtin", fmt::format("{{{}}}", fmt::join(members, ", ")));
    return array("const kb_kernel_extension", "extension",
                 fmt::format("{{1, &kb_builtin_server, {}}}", data));
  }

  std::string network(const ir::Network &network) {
    data_ += "#include <kernelbind/network_abi.h>\n";
    const std::string bytes = network.constants.empty() ? "KB_NULL" : embed(*network.bytes);
    return network_extension(binding_, network, bytes, std::bind_front(&TableWriter::array, this));
  }

  /// Returns the name of an array that holds the bytes. Programs that share them share the array.
  std::string embed(const std::string &bytes) {
    const auto [entry, fresh] = binaries_.try_emplace(&bytes);
    if (!fresh)
      return entry->second;
    entry->second = fmt::format("{}_binary_{}", binding_.tables, binaries_.size());
    if (bytes.size() <= most_literal_bytes) {
      data_ += fmt::format("static const char {}[] =", entry->second);
      for (std::size_t start = 0; start < bytes.size(); start += literal_line_bytes)
        data_ +=
            "\n    " + string_literal(std::string_view(bytes).substr(start, literal_line_bytes));
      data_ += bytes.empty() ? " \"\";\n" : ";\n";
      return entry->second;
    }
    const std::string suffix = fmt::format(".{}.bin", embedded_.size());
    embedded_.push_back({binding_.name + ".kb.c" + suffix, bytes});
    data_ +=
        fill("embedded_file.c.in", fmt::arg("symbol", entry->second), fmt::arg("suffix", suffix),
             fmt::arg("size", bytes.size()), fmt::arg("digest", digest_of(bytes)));
    return entry->second;
  }

  std::string binaries(const ir::Program &program) {
    std::string rows;
    for (const ir::Binary &binary : program.binaries) {
      std::vector<std::string_view> set;
      if (binary.is_recorded)
        set.emplace_back("KB_BINARY_RECORDED");
      if (binary.is_object)
        set.emplace_back("KB_BINARY_OBJECT");
      rows += fmt::format("\n    {{{}, {}, {}, {}}},", string_literal(binary.file),
                          binary.bytes ? embed(*binary.bytes) : "KB_NULL",
                          binary.bytes ? binary.bytes->size() : 0,
                          set.empty() ? "0" : fmt::format("{}", fmt::join(set, " | ")));
    }
    return array("const kb_binary", "binaries", std::move(rows));
  }

  std::string program_extension(std::size_t index) {
    const ir::Program &program = binding_.module->programs[index];
    std::vector<std::string> pairs;
    for (const Variant &variant : binding_.variants)
      for (const Wrapper &wrapper : variant.wrappers)
        if (wrapper.program == index)
          for (const std::size_t partner : partners_of(binding_, wrapper))
            pairs.push_back(fmt::format("{{{}, {}}}", wrapper.index, partner));
    if (pairs.empty() && program.embeds_source && program.binaries.empty() &&
        program.linked_sources.empty())
      return "KB_NULL";
    const std::vector<Interface> kernels = interfaces_of(program);
    std::string kernel_rows, source_rows;
    for (const Interface &kernel : kernels)
      kernel_rows +=
          fmt::format("\n    {{{}, \"{}\", {}, {}}},", string_literal(kernel.name), kernel.digest,
                      string_literal(kernel.parameters), kernel.parameter_count);
    if (program.embeds_source)
      for (const ir::LinkedSource &linked : program.linked_sources)
        source_rows += fmt::format("\n    {{{}, {}}},", string_literal(linked.file),
                                   text("source", linked.source));
    const std::string kernel_table = array("const kb_interface", "interfaces", kernel_rows);
    const std::string source_table = array("const kb_linked_source", "linked", source_rows);
    const std::string pair_table =
        array("const kb_partners", "partners", fmt::format("{}", fmt::join(pairs, ", ")));
    const std::string binary_table = binaries(program);
    return array("const kb_program_extension", "forms",
                 fmt::format("\n    {{1, 0, \"{}\", {}, {},\n     {}, {}, {}, {}, {}, {}}}",
                             table_digests(program), kernel_table, kernels.size(), binary_table,
                             program.binaries.size(), source_table,
                             program.embeds_source ? program.linked_sources.size() : 0, pair_table,
                             pairs.size()));
  }

  std::string module_extension() {
    TypeTables types;
    for (const Variant &variant : binding_.variants)
      for (const Wrapper &wrapper : variant.wrappers)
        types.add(binding_.module->programs[wrapper.program], *wrapper.kernel);
    const auto numbers = [&](std::string_view role, const std::vector<std::size_t> &all) {
      return array("const uint32_t", role, fmt::format("{}", fmt::join(all, ", ")));
    };
    const std::array members{array("const kb_type", "types", types.type_rows),
                             array("const kb_member", "members", types.member_rows),
                             numbers("parameter_types", types.parameter_types),
                             numbers("first_parameters", types.first_parameters),
                             concat("\"", current_digest_blank, "\"")};
    return array("const kb_module_extension", "extension",
                 fmt::format("\n    {{1, {}}}", fmt::join(members, ",\n     ")));
  }

  std::string program_row(std::size_t index) {
    const ir::Program &program = binding_.module->programs[index];
    const std::string source = program.embeds_source ? text("source", program.source) : "KB_NULL";
    // A macro's value is source too.
    std::vector<std::string> flags = program.options;
    if (!program.embeds_source)
      std::erase_if(flags, [](const std::string &flag) {
        return flag.starts_with("-D") || flag.starts_with("-cl-std=CLC++");
      });
    const std::string options = strings("options", string_list(flags));
    const std::string fixed_macros = strings("macros", string_list(program.fixed_macros));
    std::string rows;
    for (const Check &check : checks_[index].all())
      rows +=
          concat("\n    {", string_literal(check.subject), ", ", text("check", check.text), "},");
    const std::string checks = array("const kb_check", "checks", std::move(rows));
    const std::string extension = program_extension(index);
    return fill("program_row.c.in", fmt::arg("extension", extension),
                fmt::arg("file", string_literal(program.file)),
                fmt::arg("variant", string_literal(program.variant)),
                fmt::arg("dialect", constant("KB_DIALECT_", program.dialect)),
                fmt::arg("source", source), fmt::arg("options", options),
                fmt::arg("fixed_macros", fixed_macros), fmt::arg("checks", checks),
                fmt::arg("check_count", checks_[index].all().size()));
  }

  const Binding &binding_;
  std::vector<File> &embedded_;
  std::map<const std::string *, std::string> binaries_;
  std::vector<ProgramChecks> checks_;
  std::unordered_map<std::string, std::string> arrays_;
  std::string data_;
  bool has_builtins_ = false;
};

} // namespace

std::string render_tables(const Binding &binding, std::vector<File> &embedded) {
  return TableWriter(binding, embedded).write(binding.name + ".kb.h", true);
}

std::string render_tables(const Binding &binding, std::string_view header) {
  std::vector<File> none;
  return TableWriter(binding, none).write(header, false);
}

} // namespace kernelbind::emit
