// One file's bytes, through all that reads a single text.
#include "fuzz.hpp"

#include "frontend/advice/advice.hpp"
#include "frontend/dialects/rewrite.hpp"

#include <algorithm>

using namespace kernelbind::frontend;

void fuzz(std::string_view input) {
  const std::map<std::string, std::string> saved{{"input", std::string(input)}};
  FileSet files(saved, {});
  const File &file = *files.open("input");
  const std::string &text = file.text;
  require(text.empty() || text.back() == '\n', "the last line ends");
  require(text.find_first_of(std::string_view("\r\0", 2)) == text.npos, "no CR or NUL is left");

  std::size_t done = 0;
  for (const Directive &directive : file.outline.directives) {
    require(done <= directive.span.begin && directive.span.end <= text.size(),
            "directives are in order");
    done = directive.span.end;
  }

  const std::string rewritten = rewrite_dialects(text).rewritten;
  const auto ends_line = [](char c) { return c == '\n'; };
  require(rewritten.empty() || std::ranges::equal(text, rewritten, {}, ends_line, ends_line),
          "rewriting a dialect moves nothing");

  for (const std::size_t offset : {text.size() / 2, text.size()}) {
    doc_comment(text, file.outline, offset);
    advise_on_text({&file, offset}, {});
    Messages("input", false).add(Severity::Error, Place{&file, offset}, input);
  }
}
