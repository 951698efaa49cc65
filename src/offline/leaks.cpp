#include "offline/leaks.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::offline {
namespace {

/// A few lines that are unlikely to be in a binary by chance. A bitstream is too large to search
/// for them all. Strings and inline assembly rightly reach a binary, so only assignments are taken.
std::vector<llvm::StringRef> distinctive_lines(std::string_view code) {
  constexpr std::size_t shortest = 20, most = 4;
  std::vector<llvm::StringRef> lines;
  for (llvm::StringRef line : llvm::split(code, '\n'))
    if (line = line.trim();
        line.size() >= shortest && line.contains('=') && line.contains(';') && !line.contains('"'))
      lines.push_back(line);
  std::ranges::sort(lines, std::greater(), &llvm::StringRef::size);
  lines.resize(std::min(lines.size(), most));
  return lines;
}

} // namespace

void refuse_source_within(const ir::Program &program, std::string_view payload,
                          std::string_view subject) {
  const auto search = [&](const auto &unit) {
    for (const llvm::StringRef line : distinctive_lines(unit.source))
      if (llvm::StringRef(payload).contains(line))
        throw std::runtime_error(
            fmt::format("{} holds the source of {}, which --no-source forbids; build it without "
                        "debugging information (for aoc: with -g0, or by compile --no-source)",
                        subject, unit.file));
  };
  search(program);
  std::ranges::for_each(program.linked_sources, search);
}

} // namespace kernelbind::offline
