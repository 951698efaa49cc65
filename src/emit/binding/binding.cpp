#include "emit/binding/binding.hpp"

#include "emit/binding/exports.hpp"
#include "emit/binding/names.hpp"
#include "emit/text/literals.hpp"
#include "ir/digests.hpp"
#include "ir/spelling.hpp"
#include "support/printable.hpp"
#include "support/strings.hpp"

#include <fmt/format.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

namespace kernelbind::emit {
namespace {

/// Something that a program declares, before it has a host name.
template <class T>
struct Declared {
  std::size_t program;
  std::string name;
  std::string meaning; ///< Equal where two programs declare the same thing.
  T value;
};

/// Drops repeats, and puts the file's name before a name that two files use for different things.
template <class T>
std::vector<Declared<T>> merge(std::vector<Declared<T>> declared, const ir::Module &module) {
  llvm::DenseSet<llvm::StringRef> names(static_cast<unsigned>(declared.size()));
  if (std::ranges::all_of(declared,
                          [&](const auto &entry) { return names.insert(entry.name).second; }))
    return declared;

  std::map<std::string, std::set<std::string>> meanings;
  std::map<std::string, std::set<std::size_t>> programs;
  for (const auto &entry : declared)
    if (meanings[entry.name].insert(entry.meaning).second)
      programs[entry.name].insert(entry.program);

  std::vector<Declared<T>> merged;
  std::set<std::pair<std::string, std::string>> seen;
  for (auto &entry : declared) {
    if (programs[entry.name].size() > 1)
      entry.name = module_name(module.programs[entry.program].file) + '_' + entry.name;
    if (seen.emplace(entry.name, entry.meaning).second)
      merged.push_back(std::move(entry));
  }
  return merged;
}

/// What each type is called in the kernel. The unnamed type of a member is OUTER_MEMBER.
std::vector<std::string> kernel_side_names(const ir::Program &program) {
  std::vector<std::string> names;
  for (const ir::Type &type : program.types)
    names.push_back(type.name);

  const auto name_members = [&](const auto &self, ir::TypeId outer,
                                const std::string &prefix) -> void {
    for (const ir::Field &field : std::get<ir::Record>(program.types[outer].shape).fields) {
      ir::TypeId inner = field.type;
      while (const auto *array = std::get_if<ir::Array>(&program.types[inner].shape))
        inner = array->element;
      if (field.name.empty())
        self(self, inner, prefix);
      else if (names[inner].empty())
        names[inner] = prefix + '_' + field.name;
    }
  };
  for (ir::TypeId id = names.size(); id-- > 0;)
    if (!names[id].empty() && std::holds_alternative<ir::Record>(program.types[id].shape))
      name_members(name_members, id, names[id]);
  return names;
}

/// The kernels of all variants, by the names that kb_find_kernel takes.
using KernelsByName = llvm::StringMap<const ir::Kernel *>;

class VariantBinder {
public:
  VariantBinder(const Binding &binding, Variant &variant, Scope &c_scope)
      : binding_(binding), module_(*binding.module), variant_(variant), c_scope_(c_scope),
        cpp_scope_(Place::Namespace, &c_scope),
        prefix_(variant.name.empty() ? "" : variant.name + '_') {
    cpp_scope_.claim("module");
    // The names are also members of the class `variant`, and a member cannot have its class's name.
    if (!variant.name.empty())
      cpp_scope_.claim("variant");
  }

  /// Kernels choose their names first, then types and constants, then the names made up here.
  void bind(KernelsByName &by_name) {
    std::vector<std::size_t> generated;
    for (std::size_t index = 0; index < module_.programs.size(); ++index) {
      const ir::Program &program = module_.programs[index];
      if (program.variant != variant_.name)
        continue;
      if (std::ranges::any_of(program.kernels, &ir::Kernel::is_generated))
        generated.push_back(index);
      else
        collect(index);
    }
    bind_kernels(by_name);
    bind_types();
    for (Wrapper &wrapper : variant_.wrappers)
      bind_companions(wrapper);
    bind_exports();
    for (const std::size_t program : generated)
      bind_generated(program, by_name);
    for (Wrapper &wrapper : variant_.wrappers)
      bind_arguments(wrapper);
  }

private:
  void collect(std::size_t index) {
    const ir::Program &program = module_.programs[index];
    const std::vector<HostType> &host = binding_.host_types[index];
    for (const ir::Kernel &kernel : program.kernels)
      if (!kernel.autorun)
        kernels_.push_back({index, kernel.builtin ? identifier(kernel.builtin->name) : kernel.name,
                            std::to_string(index), &kernel});

    for (const auto &[name, value] : program.sizes)
      constants_.push_back(
          {index, name, std::to_string(value), Constant{{}, "int", std::to_string(value)}});
    for (const ir::Alias &alias : program.aliases)
      if (alias.name != program.types[alias.type].name)
        types_.push_back({index, alias.name, host[alias.type].spelling(), host[alias.type]});
    const std::vector<std::string> names = kernel_side_names(program);
    for (ir::TypeId id = 0; id < names.size(); ++id) {
      if (!names[id].empty() && !host[id].definition.empty())
        types_.push_back({index, names[id], host[id].spelling(), host[id]});
      if (const auto *type = std::get_if<ir::Enum>(&program.types[id].shape))
        for (const ir::Enumerator &enumerator : type->enumerators)
          constants_.push_back({index, enumerator.name, host[id].base,
                                Constant{{}, host[id].base, enumerator_value(*type, enumerator)}});
    }
  }

  /// They choose their names last, so that --export renames nothing.
  void bind_exports() {
    std::vector<Constant> constants;
    for (const ir::Export *number : exports_of(module_, variant_.name)) {
      const Name name = wanted(number->name);
      if (c_scope_.is_taken(name.c) || cpp_scope_.is_taken(name.cpp))
        throw std::runtime_error(fmt::format(
            "cannot export '{}': module '{}' has a kernel, a type or another declaration of that "
            "name; rename one, or narrow the --export",
            number->name, binding_.name));
      constants.push_back({name, "", number_literal(*number)});
    }
    claim(constants);
    llvm::append_range(variant_.constants, constants);
  }

  Name wanted(const std::string &name) const {
    return {llvm::join_items("", binding_.name, "_", prefix_, name), name};
  }

  template <class T>
  void claim(std::vector<T> &entries) {
    std::vector<std::string *> c_names, cpp_names;
    for (T &entry : entries) {
      c_names.push_back(&entry.name.c);
      cpp_names.push_back(&entry.name.cpp);
    }
    c_scope_.claim_all(c_names);
    cpp_scope_.claim_all(cpp_names);
  }

  void bind_kernels(KernelsByName &by_name) {
    variant_.wrappers.reserve(kernels_.size());
    for (const auto &entry : merge(std::move(kernels_), module_)) {
      if (const auto [first, fresh] = by_name.try_emplace(prefix_ + entry.name, entry.value);
          !fresh)
        throw std::runtime_error(fmt::format(
            "the kernels at {}:{} and {}:{} would both be '{}' in module '{}'; rename one of the "
            "files, kernels or variants",
            first->second->location.file, first->second->location.line, entry.value->location.file,
            entry.value->location.line, prefix_ + entry.name, binding_.name));
      Wrapper &wrapper = variant_.wrappers.emplace_back();
      wrapper.kernel = entry.value;
      wrapper.program = entry.program;
      wrapper.index = by_name.size() - 1;
      wrapper.lookup_name = prefix_ + entry.name;
      wrapper.name = wanted(entry.name);
    }
    claim(variant_.wrappers);
  }

  /// A plan's kernels take no host name, and the dots keep theirs apart from those of users.
  void bind_generated(std::size_t index, KernelsByName &by_name) {
    const ir::Program &program = module_.programs[index];
    for (const ir::Kernel &kernel : program.kernels) {
      Wrapper &wrapper = variant_.wrappers.emplace_back();
      wrapper.kernel = &kernel;
      wrapper.program = index;
      wrapper.index = by_name.size();
      wrapper.lookup_name =
          concat(llvm::StringRef(program.file).rsplit('.').first.str(), '.', kernel.name);
      if (!by_name.try_emplace(wrapper.lookup_name, &kernel).second)
        throw std::logic_error(concat("two plans have the kernel '", wrapper.lookup_name, "'"));
    }
  }

  void bind_types() {
    for (auto &entry : merge(std::move(types_), module_))
      variant_.types.push_back({wanted(entry.name), std::move(entry.value)});
    claim(variant_.types);
    for (const TypeName &type : variant_.types)
      if (!type.type.definition.empty()) {
        own_names_.emplace(type.type.base, type.name.c);
        written_names_.emplace(std::pair(type.type.base, type.name.cpp), type.name.c);
      }

    for (auto &entry : merge(std::move(constants_), module_))
      variant_.constants.push_back(
          {wanted(entry.name), own_name(entry.value.type), entry.value.value});
    claim(variant_.constants);
  }

  void bind_companions(Wrapper &wrapper) {
    const llvm::StringRef c = wrapper.lookup_name, cpp = c.substr(prefix_.size());
    const auto claim_c = [&](llvm::StringRef suffix) {
      return c_scope_.claim(llvm::join_items("", binding_.name, "_", c, suffix));
    };
    wrapper.c_bind = claim_c("_bind");
    wrapper.c_with = claim_c("_with");
    wrapper.args_type = {claim_c("_args"), cpp_scope_.claim(llvm::join_items("", cpp, "_args"))};
    wrapper.cpp_type = cpp_scope_.claim(llvm::join_items("", cpp, "_kernel"));
  }

  void bind_arguments(Wrapper &wrapper) const {
    wrapper.arguments.reserve(wrapper.kernel->parameters.size());
    for (const ir::Parameter &parameter : wrapper.kernel->parameters) {
      const HostType &type = binding_.host_types[wrapper.program][parameter.type];
      wrapper.arguments.push_back(
          {&parameter,
           parameter.name.empty() ? fmt::format("arg{}", wrapper.arguments.size()) : parameter.name,
           written_name(type.base, parameter) + type.extents});
    }
    llvm::SmallVector<std::string *, 16> names;
    for (Argument &argument : wrapper.arguments)
      names.push_back(&argument.name);
    Scope(Place::Member, &c_scope_).claim_all(names);
  }

  std::string own_name(const std::string &shared_name) const {
    const auto found = own_names_.find(shared_name);
    return found == own_names_.end() ? shared_name : found->second;
  }

  /// A type may have several names. This takes the one in the parameter's declaration.
  std::string written_name(const std::string &shared_name, const ir::Parameter &parameter) const {
    if (!own_names_.contains(shared_name))
      return shared_name;
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(parameter.written_type, words, " *(");
    for (const llvm::StringRef word : words)
      if (const auto found = written_names_.find({shared_name, word.str()});
          found != written_names_.end())
        return found->second;
    return own_name(shared_name);
  }

  const Binding &binding_;
  const ir::Module &module_;
  Variant &variant_;
  Scope &c_scope_;
  Scope cpp_scope_;
  std::string prefix_;
  std::vector<Declared<const ir::Kernel *>> kernels_;
  std::vector<Declared<HostType>> types_;
  std::vector<Declared<Constant>> constants_;
  std::map<std::string, std::string> own_names_;
  /// By the shared name and the name in C++, which is the kernel's unless that was taken.
  std::map<std::pair<std::string, std::string>, std::string> written_names_;
};

std::string nested_namespace(std::string_view outer, const std::string &name) {
  std::string nested;
  const std::string path = outer.empty() ? name : fmt::format("{}::{}", outer, name);
  for (const llvm::StringRef part : llvm::split(path, "::"))
    nested += nested.empty() ? Scope(Place::File).claim(part.str())
                             : "::" + Scope(Place::Namespace).claim(part.str());
  return nested;
}

std::string module_id(const Binding &binding, const Naming &naming) {
  std::string text = fmt::format("{}\n{}\n", naming.owner, binding.cpp_namespace);
  for (const ir::Program &program : binding.module->programs) {
    for (const std::string &option : program.options)
      if (ir::affects_code(option))
        text.append(option).push_back('\n');
    for (const ir::DeviceOptions &device : program.device_options)
      text += concat(device.selector, '=', joined(device.options), '\n');
    text += joined(program.required_macros);
    for (const ir::Export &number : program.exports)
      text += concat(number.name, '=', number_literal(number), '\n');
  }
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers) {
      text.append(wrapper.lookup_name).push_back('(');
      for (const ir::Parameter &parameter : wrapper.kernel->parameters)
        text.append(parameter.device_spelling)
            .append(binding.host_types[wrapper.program][parameter.type].base)
            .push_back(',');
    }
  return digest(text).append(naming.owner.empty() ? code_digest_placeholder : "");
}

} // namespace

void insert_digests(std::vector<File> &files, std::string_view earlier) {
  const std::string current = digest(files.front().text);
  const auto replace = [](std::string &text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at))
      to.copy(&text[at], from.size());
  };
  replace(files.front().text, current_digest_placeholder, current);
  for (File &file : files)
    replace(file.text, code_digest_placeholder, earlier.empty() ? current : earlier);
}

std::string room_for_kernels(const Binding &binding) {
  constexpr std::size_t bytes_for_kernel = 1024, bytes_for_parameter = 320;
  std::size_t bytes = 0;
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers)
      bytes += bytes_for_kernel + bytes_for_parameter * wrapper.arguments.size();
  std::string text;
  text.reserve(bytes);
  return text;
}

std::string source_names(const Binding &binding) {
  std::vector<std::string> files;
  for (const ir::Program &program : binding.module->programs)
    if ((program.variant.empty() || program.variant == binding.variants.front().name) &&
        std::ranges::none_of(program.kernels, &ir::Kernel::is_internal))
      files.push_back(comment_text(program.file));
  return joined(files);
}

std::string wrapper_comment(const Wrapper &wrapper) {
  const ir::Kernel &kernel = *wrapper.kernel;
  if (kernel.network)
    return doc_comment(kernel.doc);
  CommaList parameters("    ");
  for (const ir::Parameter &parameter : kernel.parameters) {
    const auto [before, gap, after] = ir::declaration_parts(parameter.written_type, parameter.name);
    parameters.add({before, gap, parameter.name, after});
  }
  const llvm::SmallString<512> text{kernel.doc,
                                    kernel.doc.empty() ? "" : "\n\n",
                                    support::printable(kernel.location.file),
                                    ":",
                                    std::to_string(kernel.location.line),
                                    ": kernel void ",
                                    kernel.name,
                                    "(",
                                    parameters.text(),
                                    ")"};
  return doc_comment(text.str());
}

Binding bind(const ir::Module &module, const Naming &naming) {
  Binding binding;
  binding.module = &module;
  binding.name = identifier(module.name);
  binding.cpp_namespace = nested_namespace(naming.outer_namespace, binding.name);
  for (const ir::Program &program : module.programs) {
    binding.host_types.push_back(host_types(program));
    if (std::ranges::find(binding.variants, program.variant, &Variant::name) ==
        binding.variants.end())
      binding.variants.emplace_back().name = program.variant;
  }

  Scope c_scope(Place::File);
  binding.c_module_function = c_scope.claim(binding.name + "_module");
  Scope namespaces(Place::Namespace);
  namespaces.claim("module");
  namespaces.claim("variant");
  KernelsByName kernels;
  for (Variant &variant : binding.variants) {
    if (!variant.name.empty())
      variant.cpp_namespace = namespaces.claim(identifier(variant.name));
    VariantBinder(binding, variant, c_scope).bind(kernels);
  }
  binding.tables = fmt::format("kb_{}_{}", binding.name, module_id(binding, naming));
  return binding;
}

} // namespace kernelbind::emit
