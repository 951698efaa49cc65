#include "frontend/input/outline.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace kernelbind::frontend {
namespace {

using llvm::StringRef;
using Lines = llvm::SmallVector<StringRef, 8>;

bool has_doc_marker(StringRef comment) {
  const bool is_marked = comment.starts_with("///") || comment.starts_with("//!") ||
                         comment.starts_with("/**") || comment.starts_with("/*!");
  return is_marked && !comment.starts_with("////") && !comment.starts_with("/***") &&
         !comment.contains("@file") && !comment.contains("\\file");
}

/// A row of dashes or stars.
bool is_rule(StringRef line) { return line.size() > 3 && line.trim("-=*/#_~ \t").empty(); }

void append_lines(Lines &lines, StringRef comment) {
  const bool is_block = comment.starts_with("/*");
  if (is_block)
    comment.consume_back("*/");
  comment = is_block ? comment.substr(2).trim('*') : comment.ltrim('/');
  comment.consume_front("!");
  Lines own;
  comment.split(own, '\n');
  const bool has_margin = is_block && std::all_of(own.begin() + 1, own.end(), [](StringRef line) {
                            return line.trim().empty() || line.ltrim().starts_with("*");
                          });
  for (std::size_t i = 0; i < own.size(); ++i) {
    StringRef line = own[i].rtrim();
    if (is_block && i > 0)
      line = has_margin ? line.ltrim().ltrim('*') : line.ltrim();
    line.consume_front(" ");
    if (!is_rule(line))
      lines.push_back(line);
  }
}

} // namespace

std::string doc_comment(std::string_view source, const Outline &outline, std::size_t offset) {
  const StringRef text = source;
  const auto &comments = outline.comments;
  const auto last = std::ranges::upper_bound(comments, offset, {}, &Span::end);
  if (last == comments.begin())
    return {};
  const auto text_of = [&](auto comment) { return text.slice(comment->begin, comment->end); };

  // Only macros that expand to nothing may stand between, on the declaration's own line.
  auto first = last - 1;
  const StringRef gap = text.slice(first->end, offset);
  const StringRef lead = gap.ltrim();
  if (lead.find_first_of("\n;{}()") != StringRef::npos ||
      (gap.count('\n') > 1 && !has_doc_marker(text_of(first))))
    return {};

  for (; first != comments.begin(); --first) {
    const StringRef between = text.slice((first - 1)->end, first->begin);
    if (!between.ltrim().empty() || between.count('\n') > 1 ||
        has_doc_marker(text_of(first - 1)) != has_doc_marker(text_of(first)))
      break;
  }

  Lines lines;
  for (; first != last; ++first)
    append_lines(lines, text_of(first));
  const std::string doc = StringRef(llvm::join(lines, "\n")).trim().str();
  return llvm::json::isUTF8(doc) ? doc : llvm::json::fixUTF8(doc);
}

} // namespace kernelbind::frontend
