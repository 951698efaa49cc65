#include "emit/binding/module_id.hpp"

#include "support/strings.hpp"

#include <llvm/ADT/StringExtras.h>

namespace kernelbind::emit {

void fill_digest(std::string &text, std::string_view placeholder, std::string_view digest) {
  for (std::size_t at = text.find(placeholder); at != std::string::npos;
       at = text.find(placeholder, at))
    text.replace(at, placeholder.size(), digest);
}

std::string_view earlier_code_digest(std::string_view header, std::string_view tables) {
  const std::string guard =
      concat("#ifndef KB_MODULE_", tables.substr(0, tables.find(code_digest_placeholder)));
  const llvm::StringRef digest =
      llvm::StringRef(header).split(guard).second.take_while(llvm::isHexDigit);
  return digest.size() == code_digest_placeholder.size() ? digest : "";
}

} // namespace kernelbind::emit
