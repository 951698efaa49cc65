#include "emit/tables/c_source.hpp"

#include "emit/tables/description.hpp"
#include "emit/text/literals.hpp"
#include "ir/digests.hpp"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Allocator.h>

#include <map>

namespace kernelbind::emit {
namespace {

class TextBackend final : public Backend {
public:
  TextBackend(const Binding &binding, bool embeds_as_text)
      : binding_(binding), embeds_as_text_(embeds_as_text) {
    definitions = room_for_kernels(binding);
  }

  Pointer<char> string(std::string_view text) override { return {string_literal(text)}; }

  Items<const char *> pieces(std::string_view text) override {
    constexpr std::size_t bytes_for_short_text = 64;
    std::string items = "\n";
    items.reserve(text.size() + text.size() / 2 + bytes_for_short_text);
    append_pieces(items, text);
    items += "    KB_NULL";
    return {std::move(items), {nullptr}};
  }

  /// Programs that share the bytes share the array.
  Pointer<char> bytes(const std::shared_ptr<const std::string> &shared) override {
    const std::string &data = *shared;
    constexpr std::size_t most_literal_bytes = 256 << 10, line_bytes = 64;
    const auto [entry, fresh] =
        binaries_.try_emplace(&data, concat(binding_.tables, "_binary_", binaries_.size() + 1));
    const std::string &symbol = entry->second;
    if (fresh && (embeds_as_text_ || data.size() <= most_literal_bytes)) {
      std::string literals = data.empty() ? " \"\"" : "";
      for (std::size_t start = 0; start < data.size(); start += line_bytes)
        literals += "\n    " + string_literal(std::string_view(data).substr(start, line_bytes));
      definitions += fill("c/bytes.c.in", "symbol"_a = symbol, "literals"_a = literals);
    } else if (fresh) {
      const std::string suffix = concat(".", files.size(), ".bin");
      files.push_back({binding_.name + ".kb.c" + suffix, {}, shared});
      definitions += fill("c/embedded_file.c.in", "symbol"_a = symbol, "suffix"_a = suffix,
                          "size"_a = data.size(), "digest"_a = ir::digest_of(data));
    }
    return {symbol};
  }

  void include(std::string_view header) override {
    definitions += fill("c/include.c.in", "header"_a = header);
  }

  std::string definitions;
  std::vector<File> files;

private:
  /// An array is defined once for equal text, so variants share their source.
  Pointer<void> define(std::string_view type, std::string_view role, std::string text,
                       std::span<const std::byte>) override {
    const auto [entry, fresh] = arrays_.try_emplace(text);
    if (fresh) {
      const llvm::SmallString<128> name{binding_.tables, "_", role, "_",
                                        std::to_string(arrays_.size())};
      entry->second = name.str().copy(arrays_.getAllocator());
      array_.append(definitions, "type"_a = type, "name"_a = entry->second, "items"_a = text);
    }
    return {entry->second.str()};
  }

  const Binding &binding_;
  bool embeds_as_text_;
  std::map<const std::string *, std::string> binaries_;
  llvm::StringMap<llvm::StringRef, llvm::BumpPtrAllocator> arrays_;
  Template array_ = template_named("c/array.c.in");
};

} // namespace

CSource render_tables(const Binding &binding, std::string_view header, bool has_hooks,
                      bool embeds_as_text) {
  const std::string &prefix = binding.tables;
  TextBackend out(binding, embeds_as_text);
  const auto [kernels, programs, extension] =
      describe_module(binding, {concat("&", prefix, "_module")}, out);
  if (kernels.size() != 0)
    template_named("c/kernels.c.in")
        .append(out.definitions, "tables"_a = prefix, "rows"_a = kernels.text);
  const std::string hooks =
      has_hooks ? fill("c/hooks.c.in", "tables"_a = prefix, "extension"_a = extension.text) : "";
  return {template_named("c/module.c.in")
              .around(std::move(out.definitions), "sources"_a = source_names(binding),
                      "name"_a = binding.name, "tables"_a = prefix, "header"_a = header,
                      "hooks"_a = hooks, "programs"_a = programs.text,
                      "program_count"_a = programs.size(),
                      "kernels"_a = kernels.size() != 0 ? prefix + "_kernels" : "KB_NULL",
                      "kernel_count"_a = kernels.size(), "extension"_a = extension.text),
          std::move(out.files)};
}

} // namespace kernelbind::emit
