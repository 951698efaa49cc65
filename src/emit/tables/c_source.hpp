// NAME.kb.c: the tables, with the kernels' source and binaries.
#pragma once

#include "emit/binding/binding.hpp"
#include "emit/text/templates.hpp"

namespace kernelbind::emit {

struct CSource {
  std::string text;
  std::vector<File> embedded_files; ///< Large binaries, which the assembler reads.
};

/// `header` declares the tables. The hooks are the functions that run when the module is loaded and
/// unloaded.
CSource render_tables(const Binding &binding, std::string_view header, bool has_hooks,
                      bool embeds_as_text = false);

} // namespace kernelbind::emit
