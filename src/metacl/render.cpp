#include "metacl/render.hpp"

#include "emit/files.hpp"
#include "emit/macro_guard.hpp"
#include "emit/text.hpp"
#include "metacl/templates.hpp"
#include "metacl/types.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <stdexcept>

namespace kernelbind::metacl {
namespace {

/// As an identifier, but it follows `metacl_`, so it may begin with a digit.
std::string name_part(const std::string &text) { return emit::identifier('_' + text).substr(1); }

std::string flags(const Style &style) {
  std::vector<std::string_view> set;
  if (style.inline_error_check)
    set.emplace_back("KB_METACL_PRINT_ERRORS");
  if (style.cuda_grid_block)
    set.emplace_back("KB_METACL_GRID_BLOCK");
  if (style.split_wrappers)
    set.emplace_back("KB_METACL_SPLIT");
  return set.empty() ? "0" : fmt::format("{}", fmt::join(set, " | "));
}

struct Arguments {
  Arguments(const emit::Wrapper &wrapper, const std::vector<emit::HostType> &types) {
    std::vector<std::string> values;
    for (const emit::Argument &argument : wrapper.arguments) {
      const ir::ParameterKind kind = argument.parameter->kind;
      const std::string type = kind == ir::ParameterKind::Value
                                   ? types[argument.parameter->type].base + ' '
                               : kind == ir::ParameterKind::Local   ? "size_t "
                               : kind == ir::ParameterKind::Sampler ? "cl_sampler "
                                                                    : "cl_mem *";
      parameters += ",\n    " + type + argument.name;
      values.push_back(fmt::format("{{{}{}, 0}}", type.ends_with('*') ? "" : "&", argument.name));
    }
    // C has no empty arrays.
    list = values.empty() ? "{KB_NULL, 0}" : emit::comma_list(values, "      ");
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
    emit::Binding binding = emit::bind(module, {});
    binding.tables.insert(std::string_view("kb_").size(), "metacl_");
    const std::string part = name_part(stem);
    claim(fmt::format("__metacl_{}_custom_args", part), "the options of " + program.file);

    const auto fill_file = [&](std::string_view name) {
      return fill(name, fmt::arg("file", part), fmt::arg("tables", binding.tables),
                  fmt::arg("flags", flags(style_)));
    };
    declarations_ += fill_file("file.h.in");
    definitions_ += emit::render_tables(binding, file_name_ + ".h") + fill_file("file.c.in");
    files_ += fmt::format("&{}_file, ", binding.tables);
    sources_.push_back(emit::comment_text(program.file));

    std::vector<std::string_view> names;
    emit::add_parameter_names(binding, names);
    emit::add_member_names(program, names);
    plain_names_.insert(plain_names_.end(), names.begin(), names.end());

    const std::vector<emit::HostType> types = types_.add(program);
    for (const emit::Wrapper &wrapper : binding.variants.front().wrappers)
      add(wrapper, fmt::format("metacl_{}_{}", part, name_part(wrapper.kernel->name)),
          binding.tables, Arguments(wrapper, types));
  }

  std::vector<emit::File> files() const {
    const std::string banner =
        fmt::format("{} from {}. Do not edit. */", emit::generated_mark, fmt::join(sources_, ", "));
    const emit::MacroGuard macros({plain_names_.begin(), plain_names_.end()});
    std::vector<emit::File> files{
        {path_ + ".c",
         definitions_ + fill("module.c.in", fmt::arg("name", name_), fmt::arg("files", files_),
                             fmt::arg("aliases", aliases_))},
        {path_ + ".h",
         fill("module.h.in", fmt::arg("banner", banner), fmt::arg("name", name_),
              fmt::arg("id", emit::code_digest_blank), fmt::arg("suspend_macros", macros.begin),
              fmt::arg("restore_macros", macros.end), fmt::arg("types", types_.declarations()),
              fmt::arg("declarations", declarations_))}};
    // Both files are touched at each run, so nothing is gained by keeping an earlier digest.
    const std::string digest = emit::digest(files.front().text);
    for (emit::File &file : files)
      for (const std::string_view blank : {emit::code_digest_blank, emit::current_digest_blank})
        emit::fill_digest(file.text, blank, digest);
    return files;
  }

private:
  void add(const emit::Wrapper &wrapper, const std::string &name, const std::string &tables,
           const Arguments &arguments) {
    const ir::Kernel &kernel = *wrapper.kernel;
    const std::string owner = fmt::format("a wrapper of kernel '{}' at {}:{}", kernel.name,
                                          kernel.location.file, kernel.location.line);
    const auto fill_kernel = [&](std::string_view file) {
      return fill(file, fmt::arg("comment", emit::wrapper_comment(wrapper)), fmt::arg("name", name),
                  fmt::arg("id", emit::code_digest_blank), fmt::arg("tables", tables),
                  fmt::arg("index", wrapper.index), fmt::arg("parameters", arguments.parameters),
                  fmt::arg("values", arguments.list));
    };
    claim_function(name, owner);
    declarations_ += fill_kernel("kernel.h.in");
    definitions_ += fill_kernel("kernel.c.in");
    if (style_.split_wrappers) {
      claim_function(name + "_set_args", owner);
      claim_function(name + "_enqueue_again", owner);
      declarations_ += fill_kernel("split.h.in");
      definitions_ += fill_kernel("split.c.in");
    }
  }

  void claim_function(const std::string &name, const std::string &owner) {
    claim(name, owner);
    aliases_ += fill("alias.c.in", fmt::arg("name", name), fmt::arg("id", emit::code_digest_blank));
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

std::vector<emit::File> render(const std::string &path, std::span<const ir::Program> programs,
                               const Style &style) {
  ModuleWriter writer(path, style);
  for (const ir::Program &program : programs)
    writer.add(program);
  return writer.files();
}

std::vector<emit::File> render_shim() {
  std::vector<emit::File> files;
  for (const char *name : {"metamorph.h", "metamorph_opencl.h", "metamorph_shim.c"})
    files.push_back(
        {name, fmt::format("{}. Do not edit. */\n{}", emit::generated_mark, embedded_file(name))});
  return files;
}

} // namespace kernelbind::metacl
