#include "emit/module_id.hpp"

#include "emit/text.hpp"

#include <llvm/ADT/StringExtras.h>

namespace kernelbind::emit {

void fill_digest(std::string &text, std::string_view blank, std::string_view digest) {
  for (std::size_t at = text.find(blank); at != std::string::npos; at = text.find(blank, at))
    text.replace(at, blank.size(), digest);
}

std::string_view earlier_code_digest(std::string_view header, std::string_view tables) {
  const std::string guard =
      concat("#ifndef KB_MODULE_", tables.substr(0, tables.find(code_digest_blank)));
  const llvm::StringRef digest =
      llvm::StringRef(header).split(guard).second.take_while(llvm::isHexDigit);
  return digest.size() == code_digest_blank.size() ? digest : "";
}

} // namespace kernelbind::emit
