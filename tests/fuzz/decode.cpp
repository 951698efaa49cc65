// One file's bytes, through all that reads a single text.
#include "fuzz.hpp"

#include "source/advice.hpp"
#include "source/decode.hpp"
#include "source/dialects.hpp"

#include <algorithm>

using namespace kernelbind::source;

void fuzz(std::string_view input) {
  File file;
  file.text = decode(input);
  const std::string &text = file.text;
  require(text.empty() || text.back() == '\n', "the last line ends");
  require(text.find_first_of(std::string_view("\r\0", 2)) == text.npos, "no CR or NUL is left");

  file.outline = outline(text);
  std::size_t done = 0;
  for (const Directive &directive : file.outline.directives) {
    require(done <= directive.span.begin && directive.span.end <= text.size(),
            "directives are in order");
    done = directive.span.end;
  }

  const std::string rewritten = rewrite_dialects(text).rewritten;
  const auto ends_line = [](char c) { return c == '\n'; };
  require(rewritten.empty() || std::ranges::equal(text, rewritten, {}, ends_line, ends_line),
          "a dialect's stand-ins move nothing");

  for (const std::size_t offset : {text.size() / 2, text.size()}) {
    doc_comment(text, file.outline, offset);
    advise_on_text({&file, offset}, 120);
    Messages("input", false).add(Severity::Error, {&file, offset}, input);
  }
}
