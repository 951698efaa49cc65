#include "emit/metacl/render.hpp"

#include "emit/headers/macro_guard.hpp"
#include "emit/metacl/types.hpp"
#include "emit/tables/c_source.hpp"
#include "emit/text/literals.hpp"
#include "support/strings.hpp"

#include <filesystem>
#include <stdexcept>

namespace kernelbind::emit::metacl {
namespace {

/// As an identifier, but it follows `metacl_`, so it may begin with a digit.
std::string name_part(const std::string &text) { return identifier('_' + text).substr(1); }

std::string flags(const Style &style) {
  std::vector<std::string_view> set;
  if (style.inline_error_check)
    set.emplace_back("KB_METACL_PRINT_ERRORS");
  if (style.cuda_grid_block)
    set.emplace_back("KB_METACL_GRID_BLOCK");
  if (style.split_wrappers)
    set.emplace_back("KB_METACL_SPLIT");
  return set.empty() ? "0" : joined(set, " | ");
}

struct Arguments {
  Arguments(const Wrapper &wrapper, const std::vector<HostType> &types) {
    CommaList values("      ");
    for (const Argument &argument : wrapper.arguments) {
      const std::string_view type = ir::info_of(argument.parameter->kind).c_type;
      const bool is_pointer = type == "cl_mem"; // MetaCL takes memory objects by their address.
      parameters += concat(",\n    ", type.empty() ? types[argument.parameter->type].base : type,
                           is_pointer ? " *" : " ", argument.name);
      values.add({is_pointer ? "{" : "{&", argument.name, ", 0}"});
    }
    // C has no empty arrays.
    list = values.text().empty() ? "{KB_NULL, 0}" : values.text();
  }

  std::string parameters;
  std::string list;
};

class ModuleWriter {
public:
  ModuleWriter(std::string path, const Style &style)
      : path_(std::move(path)), file_name_(std::filesystem::path(path_).filename()),
        name_(name_part(file_name_)), style_(style) {
    for (const char *suffix : {"init", "deinit", "registry"})
      claim_function(fmt::format("metacl_{}_{}", name_, suffix), "the module's own function");
  }

  /// Each file is a module of the runtime's, since each has its own build options.
  void add(const ir::Program &program) {
    const std::string stem = std::filesystem::path(program.file).stem();
    ir::Module module{stem, {program}};
    module.programs.front().binaries.push_back({stem + ".aocx"});
    Binding binding = emit::bind(module, {});
    binding.tables.insert(std::string_view("kb_").size(), "metacl_");
    const std::string part = name_part(stem);
    claim(fmt::format("__metacl_{}_custom_args", part), "the options of " + program.file);

    const auto fill_file = [&](std::string_view name) {
      return fill(name, "file"_a = part, "tables"_a = binding.tables, "flags"_a = flags(style_));
    };
    declarations_ += fill_file("metacl/file.h.in");
    definitions_ += render_tables(binding, file_name_ + ".h", /*has_hooks=*/false).text +
                    fill_file("metacl/file.c.in");
    files_ += fmt::format("&{}_file, ", binding.tables);
    sources_.push_back(comment_text(program.file));

    std::vector<std::string_view> names;
    add_parameter_names(binding, names);
    add_member_names(program, names);
    plain_names_.insert(plain_names_.end(), names.begin(), names.end());

    const std::vector<HostType> types = types_.add(program);
    for (const Wrapper &wrapper : binding.variants.front().wrappers)
      add(wrapper, fmt::format("metacl_{}_{}", part, name_part(wrapper.kernel->name)),
          binding.tables, Arguments(wrapper, types));
  }

  std::vector<File> files() const {
    const MacroGuard macros({plain_names_.begin(), plain_names_.end()});
    std::vector<File> files{
        {path_ + ".c", definitions_ + fill("metacl/module.c.in", "name"_a = name_,
                                           "files"_a = files_, "aliases"_a = aliases_)},
        {path_ + ".h", fill("metacl/module.h.in", "sources"_a = joined(sources_), "name"_a = name_,
                            "id"_a = code_digest_placeholder, "suspend_macros"_a = macros.begin,
                            "restore_macros"_a = macros.end, "types"_a = types_.declarations(),
                            "declarations"_a = declarations_)}};
    // Both files are touched at each run, so nothing is gained by keeping an earlier digest.
    insert_digests(files);
    return files;
  }

private:
  void add(const Wrapper &wrapper, const std::string &name, const std::string &tables,
           const Arguments &arguments) {
    const ir::Kernel &kernel = *wrapper.kernel;
    const std::string owner = fmt::format("a wrapper of kernel '{}' at {}:{}", kernel.name,
                                          kernel.location.file, kernel.location.line);
    const auto fill_kernel = [&](std::string_view file) {
      return fill(file, "comment"_a = wrapper_comment(wrapper), "name"_a = name,
                  "id"_a = code_digest_placeholder, "tables"_a = tables, "index"_a = wrapper.index,
                  "parameters"_a = arguments.parameters, "values"_a = arguments.list);
    };
    claim_function(name, owner);
    declarations_ += fill_kernel("metacl/kernel.h.in");
    definitions_ += fill_kernel("metacl/kernel.c.in");
    if (style_.split_wrappers) {
      claim_function(name + "_set_args", owner);
      claim_function(name + "_enqueue_again", owner);
      declarations_ += fill_kernel("metacl/split.h.in");
      definitions_ += fill_kernel("metacl/split.c.in");
    }
  }

  void claim_function(const std::string &name, const std::string &owner) {
    claim(name, owner);
    aliases_ += fill("metacl/alias.c.in", "name"_a = name, "id"_a = code_digest_placeholder);
  }

  void claim(const std::string &name, const std::string &owner) {
    if (const auto [first, fresh] = owners_.emplace(name, owner); !fresh)
      throw std::runtime_error(fmt::format("'{}' would be both {} and {}; rename a kernel or a "
                                           "file, or give --unified-output-file another name",
                                           name, first->second, owner));
  }

  std::string path_;
  std::string file_name_;
  std::string name_;
  Style style_;
  Types types_;
  std::map<std::string, std::string> owners_;
  std::vector<std::string> sources_;
  std::string declarations_;
  std::string definitions_;
  std::string files_;
  std::string aliases_;
  std::vector<std::string> plain_names_;
};

} // namespace

std::vector<File> render(const std::string &path, std::span<const ir::Program> programs,
                         const Style &style) {
  ModuleWriter writer(path, style);
  for (const ir::Program &program : programs)
    writer.add(program);
  return writer.files();
}

std::vector<File> render_shim() {
  static constexpr std::pair<std::string_view, std::string_view> sources[] = {
#include "metacl_shim.inc"
  };
  std::vector<File> files;
  for (const auto &[name, text] : sources)
    files.push_back({std::string(name), fill("metacl/runtime_file.in", "text"_a = text)});
  return files;
}

} // namespace kernelbind::emit::metacl
