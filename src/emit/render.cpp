#include "emit/render.hpp"

#include "emit/headers/headers.hpp"
#include "emit/tables/c_source.hpp"

#include <algorithm>
#include <future>

#include <llvm/ADT/StringExtras.h>

namespace kernelbind::emit {

std::vector<File> render(const ir::Module &module, const Naming &naming) {
  const Binding binding = bind(module, naming);
  constexpr std::size_t worth_a_thread = 100;
  const auto policy = binding.variants.front().wrappers.size() < worth_a_thread
                          ? std::launch::deferred
                          : std::launch::async | std::launch::deferred;
  auto c_header = std::async(policy, render_c_header, std::cref(binding));
  auto cpp_header = std::async(policy, render_cpp_header, std::cref(binding));
  CSource tables =
      render_tables(binding, binding.name + ".kb.h", /*has_hooks=*/true, naming.embeds_as_text);
  std::vector<File> files;
  files.push_back({binding.name + ".kb.c", std::move(tables.text)});
  files.push_back({binding.name + ".kb.h", c_header.get()});
  files.push_back({binding.name + ".kb.hpp", cpp_header.get()});

  const std::string guard =
      "#ifndef KB_MODULE_" + binding.tables.substr(0, binding.tables.find(code_digest_placeholder));
  const llvm::StringRef earlier =
      llvm::StringRef(naming.earlier_header).split(guard).second.take_while(llvm::isHexDigit);
  insert_digests(files, earlier.size() == code_digest_placeholder.size() ? earlier : "");
  std::ranges::move(tables.embedded_files, std::back_inserter(files));
  return files;
}

} // namespace kernelbind::emit
