#include "emit/tables/description.hpp"

#include "emit/tables/checks.hpp"
#include "ir/digests.hpp"
#include "ir/spelling.hpp"

#include <kernelbind/builtins_abi.h>
#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace kernelbind::emit {
namespace {

/// The ABI numbers these as the IR does, and names them by their spelling.
template <class Enum>
class Constants {
public:
  explicit Constants(llvm::StringRef prefix) : prefix_(prefix) {}

  const Value<Integer> &operator[](Enum value) {
    const auto [entry, is_new] = known_.try_emplace(value);
    if (is_new)
      entry->second = {prefix_.str() + llvm::StringRef(ir::spelling(value)).upper(),
                       {static_cast<std::uint64_t>(value)}};
    return entry->second;
  }

private:
  llvm::StringRef prefix_;
  std::map<Enum, Value<Integer>> known_;
};

struct Flag {
  bool is_set;
  std::string_view name;
  std::uint64_t bit;
};
#define KB_FLAG(is_set, constant) (Flag{is_set, #constant, constant})

Value<Integer> flags_set(std::initializer_list<Flag> flags) {
  Value<Integer> set;
  for (const auto &[is_set, name, bit] : flags)
    if (is_set)
      set = {concat(set.value.bits == 0 ? "" : set.text + " | ", name), {set.value.bits | bit}};
  return set;
}

Value<Integer> kernel_flags(const ir::Program &program, const ir::Kernel &kernel) {
  const bool writes_const = std::ranges::any_of(kernel.parameters, [](const ir::Parameter &each) {
    return each.declared_access == ir::Access::Read && each.access != ir::Access::Read;
  });
  return flags_set({KB_FLAG(kernel.single_work_item, KB_KERNEL_SINGLE_WORK_ITEM),
                    KB_FLAG(kernel.forbids_offset, KB_KERNEL_FORBIDS_OFFSET),
                    KB_FLAG(kernel.uses_fp64, KB_KERNEL_USES_FP64),
                    KB_FLAG(kernel.local_bytes > 64 << 10, KB_KERNEL_LARGE_LOCALS),
                    KB_FLAG(writes_const && !kernel.stores_through_const, KB_KERNEL_CONST_UNPROVED),
                    KB_FLAG(kernel.builtin && kernel.builtin->does_io, KB_KERNEL_DOES_IO),
                    KB_FLAG(program.checked_form != nullptr, KB_KERNEL_CHECKED),
                    KB_FLAG(kernel.is_internal(), KB_KERNEL_INTERNAL)});
}

Value<Integer> image_type(const ir::Parameter &parameter) {
  if (parameter.kind != ir::ParameterKind::Image)
    return {};
  using enum ir::ImageKind;
  static const std::map<ir::ImageKind, Value<Integer>> types{
      {Image1D, KB_NAMED(CL_MEM_OBJECT_IMAGE1D)},
      {Image1DArray, KB_NAMED(CL_MEM_OBJECT_IMAGE1D_ARRAY)},
      {Image1DBuffer, KB_NAMED(CL_MEM_OBJECT_IMAGE1D_BUFFER)},
      {Image2D, KB_NAMED(CL_MEM_OBJECT_IMAGE2D)},
      {Image2DArray, KB_NAMED(CL_MEM_OBJECT_IMAGE2D_ARRAY)},
      {Image3D, KB_NAMED(CL_MEM_OBJECT_IMAGE3D)}};
  return types.at(ir::storage_kind(parameter.image));
}

std::uint64_t element_size(const ir::Program &program, const ir::Parameter &parameter) {
  if (!ir::info_of(parameter.kind).has_element)
    return 0;
  const ir::Type &type = program.types[parameter.type];
  return std::holds_alternative<ir::Void>(type.shape) ? 1 : type.size;
}

/// The text of kb_program_extension.source_digest.
std::string program_digests(const ir::Program &program) {
  std::string digests = ir::source_digest(program);
  const auto allows_any = [](const ir::Binary &binary) {
    return binary.linked_digest.empty() && binary.flags_digest.empty();
  };
  if (!std::ranges::all_of(program.binaries, allows_any))
    for (const ir::Binary &binary : program.binaries)
      digests += concat(" ", binary.linked_digest, "/", binary.flags_digest);
  return digests;
}

class ModuleDescription {
public:
  ModuleDescription(const Binding &binding, const Pointer<kb_module> &module, Backend &out)
      : binding_(binding), programs_(binding.module->programs), module_(module), out_(out),
        checks_(programs_.begin(), programs_.end()) {
    for (std::size_t index = 0; index < programs_.size(); ++index)
      if (const ir::Program *form = programs_[index].checked_form.get())
        checked_forms_.emplace(index, CheckedForm{programs_.size() + checked_forms_.size(),
                                                  ProgramChecks(*form),
                                                  strings("labels", form->report_labels)});
  }

  ModuleTables describe() {
    ModuleTables tables;
    for (const Variant &variant : binding_.variants)
      for (const Wrapper &wrapper : variant.wrappers)
        tables.kernels.add_line(kernel_row(wrapper));
    for (std::size_t index = 0; index < programs_.size(); ++index)
      tables.programs.add_line(program_row(programs_[index], checks_[index], index));
    for (const auto &[index, form] : checked_forms_)
      tables.programs.add_line(program_row(*programs_[index].checked_form, form.checks, index));
    tables.extension = describe_types(binding_, out_);
    return tables;
  }

private:
  /// The checked forms follow the programs in the module's table.
  struct CheckedForm {
    std::size_t index;
    ProgramChecks checks;
    Pointer<const char *> labels;
  };

  Pointer<const char *> strings(std::string_view role, const std::vector<std::string> &all) {
    Items<const char *> items;
    for (const std::string &each : all)
      items.add(out_.string(each));
    items.add({});
    return out_.array("const char *const", role, std::move(items));
  }

  Pointer<const char *> text(std::string_view role, std::string_view content) {
    return out_.array("const char *const", role, out_.pieces(content));
  }

  Pointer<kb_parameter> parameters(const Wrapper &wrapper, const ir::Program &program,
                                   const ir::Kernel &kernel) {
    Items<kb_parameter> rows;
    for (const ir::Parameter &parameter : kernel.parameters)
      rows.add_line(Row<kb_parameter>{
          out_.string(parameter.name.empty() ? wrapper.arguments[rows.size()].name
                                             : parameter.name),
          out_.string(parameter.written_type), element_size(program, parameter),
          kinds_[parameter.kind], accesses_[parameter.declared_access], accesses_[parameter.access],
          image_type(parameter), parameter.local_mem_size.value_or(0)});
    return out_.array("const kb_parameter", "parameters", std::move(rows));
  }

  Pointer<kb_group_limits> limits(const ir::Kernel &kernel) {
    if (!kernel.required_group_size && !kernel.max_group_size && !kernel.max_group_items)
      return {};
    const ir::Extent required = kernel.required_group_size.value_or(ir::Extent{});
    const ir::Extent most = kernel.max_group_size.value_or(ir::Extent{});
    Value<kb_group_limits> row;
    std::ranges::copy(required, row.value.required_size);
    std::ranges::copy(most, row.value.max_size);
    row.value.max_items = kernel.max_group_items.value_or(0);
    row.text =
        concat("{{", joined(required), "}, {", joined(most), "}, ", row.value.max_items, "}");
    return out_.object("const kb_group_limits", "limits", row);
  }

  /// Returns a function that makes the kernel's row, given its extension.
  auto row_maker(const Wrapper &wrapper, const ir::Program &program, const ir::Kernel &kernel,
                 std::size_t program_index, ProgramChecks &checks) {
    const auto needed = program.embeds_source ? checks.add(kernel) : std::set<std::size_t>();
    auto parameter_table = on_new_line(parameters(wrapper, program, kernel));
    auto limit_table = limits(kernel);
    auto check_table = out_.numbers("needs", needed);
    return [this, &wrapper, &program, &kernel, program_index, check_count = needed.size(),
            parameter_table = std::move(parameter_table), limit_table = std::move(limit_table),
            check_table = std::move(check_table)](const Pointer<kb_kernel_extension> &extension) {
      const llvm::SmallString<128> location{kernel.location.file, ":",
                                            std::to_string(kernel.location.line)};
      return Row<kb_kernel>(module_, wrapper.index, program_index, out_.string(kernel.name),
                            out_.string(wrapper.lookup_name), out_.string(location.str()),
                            parameter_table, kernel.parameters.size(),
                            kernel_flags(program, kernel), limit_table, check_table, check_count,
                            extension);
    };
  }

  Row<kb_kernel> kernel_row(const Wrapper &wrapper) {
    const ir::Kernel &kernel = *wrapper.kernel;
    const ir::Program &program = programs_[wrapper.program];
    const auto row = row_maker(wrapper, program, kernel, wrapper.program, checks_[wrapper.program]);
    if (kernel.network)
      return row(describe_network(binding_, *kernel.network, out_));
    if (program.checked_form)
      return row(checked_kernel(wrapper));
    return kernel.builtin ? row(builtin(wrapper, row({}))) : row({});
  }

  Pointer<kb_kernel_extension> checked_kernel(const Wrapper &wrapper) {
    if (!std::exchange(has_checked_kernels_, true))
      out_.include("layer.h");
    const ir::Program &plain = programs_[wrapper.program], &program = *plain.checked_form;
    const ir::Kernel &kernel = program.kernels.at(wrapper.kernel - plain.kernels.data());
    CheckedForm &form = checked_forms_.at(wrapper.program);
    const Row<kb_checked_kernel> row{
        row_maker(wrapper, program, kernel, form.index, form.checks)({}), form.labels};
    return out_.object(
        "const kb_kernel_extension", "extension",
        Row<kb_kernel_extension>{1, Pointer<kb_server>{},
                                 out_.object("const kb_checked_kernel", "checked", row, "\n    ")});
  }

  Pointer<kb_kernel_extension> builtin(const Wrapper &wrapper, const Value<kb_kernel> &reference) {
    if (!std::exchange(has_builtins_, true))
      out_.include("builtins_abi.h");
    const ir::Builtin &entry = *wrapper.kernel->builtin;
    std::vector<std::string> types;
    for (const ir::Parameter &parameter : wrapper.kernel->parameters)
      types.emplace_back(ir::spelling(
          std::get<ir::Scalar>(programs_[wrapper.program].types[parameter.type].shape)));
    Items<const char *const *> tuned;
    for (const std::string &source : entry.tuned)
      tuned.add(text("tuned", source));
    const Items<kb_kernel> kernel{concat("\n    ", reference.text, ",\n"), {reference.value}};
    const Row<kb_builtin> row{out_.array("const kb_kernel", "semantics", kernel),
                              text("directives", entry.directives), strings("types", types),
                              out_.array("const char *const *const", "implementations", tuned),
                              tuned.size()};
    return out_.object(
        "const kb_kernel_extension", "extension",
        Row<kb_kernel_extension>{1, Pointer<kb_server>{"&kb_builtin_server", &kb_builtin_server},
                                 out_.object("const kb_builtin", "builtin", row)});
  }

  Pointer<kb_binary> binaries(const ir::Program &program) {
    Items<kb_binary> rows;
    for (const ir::Binary &binary : program.binaries)
      rows.add_line(Row<kb_binary>{out_.string(binary.file),
                                   binary.bytes ? out_.bytes(binary.bytes) : Pointer<char>{},
                                   binary.bytes ? binary.bytes->size() : 0,
                                   flags_set({KB_FLAG(binary.is_recorded, KB_BINARY_RECORDED),
                                              KB_FLAG(binary.is_object, KB_BINARY_OBJECT)})});
    return out_.array("const kb_binary", "binaries", std::move(rows));
  }

  Pointer<kb_program_extension> program_extension(const ir::Program &program, std::size_t index) {
    const Items<kb_partners> pairs = describe_partners(binding_, index);
    if (pairs.size() == 0 && program.embeds_source && program.binaries.empty() &&
        program.linked_sources.empty() && !program.is_library)
      return {};
    Items<kb_interface> kernels;
    for (const ir::Interface &kernel : ir::interfaces_of(program))
      kernels.add_line(Row<kb_interface>{out_.string(kernel.name), out_.string(kernel.digest),
                                         out_.string(kernel.parameters), kernel.parameter_count});
    Items<kb_linked_source> sources;
    if (program.embeds_source)
      for (const ir::LinkedSource &linked : program.linked_sources)
        sources.add_line(
            Row<kb_linked_source>{out_.string(linked.file), text("source", linked.source)});
    const auto kernel_table = out_.array("const kb_interface", "interfaces", kernels);
    const auto source_table = out_.array("const kb_linked_source", "linked", sources);
    const auto pair_table = out_.array("const kb_partners", "partners", pairs);
    const Row<kb_program_extension> row(
        1,
        flags_set({KB_FLAG(program.is_library, KB_PROGRAM_LIBRARY),
                   KB_FLAG(!program.printed_source.empty(), KB_PROGRAM_PRINTED)}),
        out_.string(program_digests(program)), kernel_table, kernels.size(),
        on_new_line(binaries(program)), program.binaries.size(), source_table, sources.size(),
        pair_table, pairs.size());
    return out_.object("const kb_program_extension", "forms", row, "\n    ");
  }

  Pointer<kb_check> checks(const ProgramChecks &all) {
    Items<kb_check> rows;
    for (const Check &check : all.all())
      rows.add_line(Row<kb_check>{out_.string(check.subject), text("check", check.text)});
    return out_.array("const kb_check", "checks", std::move(rows));
  }

  Row<kb_program> program_row(const ir::Program &program, const ProgramChecks &its_checks,
                              std::size_t index) {
    return {out_.string(program.file),
            out_.string(program.variant),
            dialects_[program.dialect],
            program.embeds_source            ? text("source", program.source)
            : program.printed_source.empty() ? Pointer<const char *>{}
                                             : text("source", program.printed_source),
            on_new_line(strings("options", option_words(program))),
            strings("macros", program.fixed_macros),
            checks(its_checks),
            its_checks.all().size(),
            program_extension(program, index)};
  }

  const Binding &binding_;
  const std::vector<ir::Program> &programs_;
  const Pointer<kb_module> &module_;
  Backend &out_;
  std::vector<ProgramChecks> checks_;
  std::map<std::size_t, CheckedForm> checked_forms_; ///< By the index of the program.
  Constants<ir::ParameterKind> kinds_{"KB_PARAMETER_"};
  Constants<ir::Access> accesses_{"KB_ACCESS_"};
  Constants<ir::Dialect> dialects_{"KB_DIALECT_"};
  bool has_builtins_ = false, has_checked_kernels_ = false;
};

} // namespace

ModuleTables describe_module(const Binding &binding, const Pointer<kb_module> &module,
                             Backend &out) {
  return ModuleDescription(binding, module, out).describe();
}

} // namespace kernelbind::emit
