#include "support/decode.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace kernelbind::support {

format::SourceText decode(std::string_view bytes) {
  using namespace std::string_view_literals;
  const llvm::ArrayRef<char> array(bytes.data(), bytes.size());
  std::string text;
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
    if (!llvm::convertUTF32ToUTF8String(array, text))
      return {{}, "it has the byte-order mark of UTF-32, but is not valid UTF-32"};
  } else if (llvm::hasUTF16ByteOrderMark(array)) {
    if (!llvm::convertUTF16ToUTF8String(array, text))
      return {{}, "it has the byte-order mark of UTF-16, but is not valid UTF-16"};
  } else {
    text = bytes;
  }
  return format::source_text(std::move(text));
}

} // namespace kernelbind::support
