#include "emit/render.hpp"

#include "emit/files.hpp"
#include "emit/text.hpp"
#include "ir/spelling.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <future>

namespace kernelbind::emit {

std::string banner(const Binding &binding) {
  std::vector<std::string> files;
  const auto is_internal = [](const ir::Kernel &kernel) {
    return kernel.builtin && kernel.builtin->is_internal;
  };
  for (const ir::Program &program : binding.module->programs)
    if ((program.variant.empty() || program.variant == binding.variants.front().name) &&
        std::ranges::none_of(program.kernels, is_internal))
      files.push_back(comment_text(program.file));
  return fmt::format("{} from {}. Do not edit. */", generated_mark, fmt::join(files, ", "));
}

std::string wrapper_comment(const Wrapper &wrapper) {
  const ir::Kernel &kernel = *wrapper.kernel;
  if (kernel.network)
    return doc_comment(kernel.doc);
  std::vector<std::string> parameters;
  parameters.reserve(kernel.parameters.size());
  for (const ir::Parameter &parameter : kernel.parameters)
    parameters.push_back(ir::declaration(parameter));
  return doc_comment(concat(kernel.doc, kernel.doc.empty() ? "" : "\n\n",
                            printable(kernel.location.file), ":",
                            std::to_string(kernel.location.line), ": kernel void ", kernel.name,
                            "(", comma_list(parameters, "    "), ")"));
}

std::string comma_list(const std::vector<std::string> &items, std::string_view indent) {
  constexpr std::size_t longest_single_line = 72;
  std::size_t length = 0;
  for (const std::string &item : items)
    length += item.size() + (length == 0 ? 0 : 2);
  if (length <= longest_single_line)
    return llvm::join(items, ", ");
  return concat("\n", indent, llvm::join(items, concat(",\n", indent)));
}

std::vector<File> render(const ir::Module &module, const Naming &naming) {
  const Binding binding = bind(module, naming);
  constexpr std::size_t worth_a_thread = 100;
  const auto policy = binding.variants.front().wrappers.size() < worth_a_thread
                          ? std::launch::deferred
                          : std::launch::async | std::launch::deferred;
  auto c_header = std::async(policy, render_c_header, std::cref(binding));
  auto cpp_header = std::async(policy, render_cpp_header, std::cref(binding));
  std::vector<File> files;
  std::vector<File> embedded;
  files.push_back({binding.name + ".kb.c", render_tables(binding, embedded)});
  files.push_back({binding.name + ".kb.h", c_header.get()});
  files.push_back({binding.name + ".kb.hpp", cpp_header.get()});

  const std::string current = digest(files.front().text);
  const std::string_view earlier = earlier_code_digest(naming.earlier_header, binding.tables);
  fill_digest(files.front().text, current_digest_blank, current);
  for (File &file : files)
    fill_digest(file.text, code_digest_blank, earlier.empty() ? current : earlier);
  std::ranges::move(embedded, std::back_inserter(files));
  return files;
}

} // namespace kernelbind::emit
