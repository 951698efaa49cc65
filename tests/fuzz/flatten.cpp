// A main file and the headers "1", "2" and so on, as if all of it were in a branch that was off.
#include "fuzz.hpp"

#include "frontend/advice/hidden_kernels.hpp"

using namespace kernelbind::frontend;

void fuzz(std::string_view input) {
  std::map<std::string, std::string> texts;
  for (std::string &text : split(input))
    texts.emplace(std::to_string(texts.size()), std::move(text));
  FileSet files(texts, {});
  const File &main = *files.open("0");
  if (!main.outline.is_balanced)
    return;
  // Names in the input must not lead to the disk.
  for (const auto &[name, bytes] : texts)
    for (const Directive &directive : files.open(name)->outline.directives)
      if (directive.operand.find('/') != std::string::npos)
        return;

  Trace trace;
  trace.roots.push_back({{}, "0", 0});
  Visit &visit = trace.visits.emplace_back();
  visit.file = &main;
  visit.skipped.push_back({0, main.text.size()});
  const Flattened flattened = flatten(files, trace, {}, {"0"});
  if (!flattened.problem.empty())
    return;

  const Outline result = outline(flattened.text).value();
  require(result.is_balanced, "conditionals and comments stay matched");
  for (const Directive &directive : result.directives)
    require(directive.kind != Directive::Include, "no #include is left");

  for (const HiddenKernel &kernel : find_hidden_kernels(trace, flattened))
    require(!kernel.warning().empty(), "a hidden kernel has a warning");
}
