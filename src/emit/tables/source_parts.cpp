#include "emit/tables/description.hpp"

namespace kernelbind::emit {

Items<kb_source_part> describe_source_parts(const ir::Module &module, Backend &out) {
  static const Value<Integer> kinds[] = {KB_NAMED(KB_SOURCE_COPY), KB_NAMED(KB_SOURCE_STAND_IN),
                                         KB_NAMED(KB_SOURCE_DRIVER_INCLUDE),
                                         KB_NAMED(KB_SOURCE_HAS_INCLUDE)};
  Items<kb_source_part> rows;
  for (std::size_t index = 0; index < module.programs.size(); ++index) {
    const ir::Program &program = module.programs[index];
    if (!program.embeds_source || (!program.kernels.empty() &&
                                   (program.kernels[0].builtin || program.kernels[0].is_generated)))
      continue;
    std::size_t unit = 0;
    const auto add = [&](const std::string &source, const std::vector<ir::SourcePart> &parts) {
      // The last file ends the source.
      const std::size_t ahead =
          parts.empty() ? 0 : source.size() - std::ranges::max(parts, {}, &ir::SourcePart::end).end;
      for (const ir::SourcePart &part : parts)
        rows.add_line(Row<kb_source_part>{index, unit, kinds[part.kind], ahead + part.begin,
                                          ahead + part.end, out.string(part.file),
                                          out.string(part.header), out.string(part.operand)});
      ++unit;
    };
    add(program.source, program.source_parts);
    for (const ir::LinkedSource &linked : program.linked_sources)
      add(linked.source, linked.source_parts);
  }
  return rows;
}

} // namespace kernelbind::emit
