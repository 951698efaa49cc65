#include "support/decode.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

namespace kernelbind::support {
namespace {

void use_line_feeds(std::string &text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string_view::npos)
    return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r')
      text[kept++] = text[at];
    else if (text[at + 1] != '\n')
      text[kept++] = '\n';
  }
  text.resize(kept);
}

} // namespace

Decoded decode(std::string_view bytes) {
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
  std::size_t start = 0;
  while (text.compare(start, 3, "\xef\xbb\xbf") == 0)
    start += 3;
  text.erase(0, start);
  // A C string's terminator, or the end-of-file mark of DOS.
  if (text.size() > 1 && (text.back() == '\0' || text.back() == '\x1a'))
    text.pop_back();
  if (text.find('\0') != std::string::npos)
    return {{}, "it is a binary file, or UTF-16 without a byte-order mark; save source as UTF-8"};
  use_line_feeds(text);
  return {std::move(text)};
}

} // namespace kernelbind::support
