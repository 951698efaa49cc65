#include "emit/inspect.hpp"
#include "tool/commands.hpp"
#include "tool/outputs.hpp"
#include "tool/read_programs.hpp"

#include <fmt/format.h>

namespace kernelbind::tool {

int run_inspect(const Options &options) {
  if (options.files.empty())
    throw UsageError("inspect needs a kernel file");
  const auto programs = read_programs(options);
  if (!programs)
    return 1;
  const support::TimeLimit limit = limit_rendering(*programs);
  fmt::print("{}", options.json ? emit::render_json(*programs) : emit::render_table(*programs));
  return 0;
}

} // namespace kernelbind::tool
