#include "emit/tables/description.hpp"
#include "formats/bounds/table.hpp"

namespace kernelbind::emit {

BoundsTables describe_bounds(const Binding &binding, Backend &out) {
  bounds::TableWriter writer;
  std::vector<std::uint32_t> starts;
  for (const Variant &variant : binding.variants)
    for (const Wrapper &wrapper : variant.wrappers)
      starts.push_back(writer.add(wrapper.kernel->bounds.formulas));
  if (writer.names().empty())
    return {};
  Items<const char *> names;
  for (const std::string &name : writer.names())
    names.add(out.string(name));
  return {out.numbers("bounds", writer.numbers()), out.numbers("first_bounds", starts),
          out.array("const char *const", "bounds_names", std::move(names))};
}

} // namespace kernelbind::emit
