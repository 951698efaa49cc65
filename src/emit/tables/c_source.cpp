#include "emit/tables/c_source.hpp"

#include "emit/tables/description.hpp"
#include "emit/text/literals.hpp"
#include "ir/digests.hpp"

#include <map>
#include <unordered_map>

namespace kernelbind::emit {
namespace {

class TextBackend final : public Backend {
public:
  TextBackend(const Binding &binding, bool embeds_as_text)
      : binding_(binding), embeds_as_text_(embeds_as_text) {}

  Pointer<char> string(std::string_view text) override { return {string_literal(text)}; }

  Items<const char *> pieces(std::string_view text) override {
    return {concat("\n", string_pieces(text), "    KB_NULL"), {nullptr}};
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
    const auto [entry, fresh] = arrays_.try_emplace(std::move(text));
    if (fresh) {
      entry->second = concat(binding_.tables, "_", role, "_", arrays_.size());
      definitions +=
          fill("c/array.c.in", "type"_a = type, "name"_a = entry->second, "items"_a = entry->first);
    }
    return {entry->second};
  }

  const Binding &binding_;
  bool embeds_as_text_;
  std::map<const std::string *, std::string> binaries_;
  std::unordered_map<std::string, std::string> arrays_;
};

} // namespace

CSource render_tables(const Binding &binding, std::string_view header, bool has_hooks,
                      bool embeds_as_text) {
  const std::string &prefix = binding.tables;
  TextBackend out(binding, embeds_as_text);
  const auto [kernels, programs, extension] =
      describe_module(binding, {concat("&", prefix, "_module")}, out);
  if (kernels.size() != 0)
    out.definitions += fill("c/kernels.c.in", "tables"_a = prefix, "rows"_a = kernels.text);
  const std::string hooks =
      has_hooks ? fill("c/hooks.c.in", "tables"_a = prefix, "extension"_a = extension.text) : "";
  return {fill("c/module.c.in", "sources"_a = source_names(binding), "name"_a = binding.name,
               "tables"_a = prefix, "header"_a = header, "hooks"_a = hooks,
               "data"_a = out.definitions, "programs"_a = programs.text,
               "program_count"_a = programs.size(),
               "kernels"_a = kernels.size() != 0 ? prefix + "_kernels" : "KB_NULL",
               "kernel_count"_a = kernels.size(), "extension"_a = extension.text),
          std::move(out.files)};
}

} // namespace kernelbind::emit
