#include "fuzz.hpp"

#include "frontend/input/flags.hpp"

void fuzz(std::string_view input) {
  for (const std::string &flag : kernelbind::frontend::sort_flags(split(input)).for_driver)
    require(!flag.starts_with("-I") && !flag.starts_with("-i"), "no path reaches the driver");
}
