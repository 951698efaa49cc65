#include "frontend/dialects/table.hpp"

namespace kernelbind::frontend {

std::span<const DialectRules> dialect_table() {
  static const DialectRules table[] = {
      {.dialect = ir::Dialect::Standard},
      {.dialect = ir::Dialect::Intel,
       .prelude = {"channels.h", "intel.h"},
       .driver_headers = {"ihc_apint.h"},
       .marks = {"read_channel_intel", "read_channel_nb_intel", "read_channel_altera",
                 "read_channel_nb_altera", "write_channel_intel", "write_channel_nb_intel",
                 "write_channel_altera", "write_channel_nb_altera", "__fpga_reg", "ihc_apint",
                 "\"ihc_apint.h\""},
       .has_fpga_syntax = true},
      {.dialect = ir::Dialect::Xilinx,
       .prelude = {"channels.h", "xilinx.h"},
       .marks = {"read_pipe_block", "write_pipe_block"},
       .has_fpga_syntax = true},
      {.dialect = ir::Dialect::Ti,
       .prelude = {"ti.h"},
       .driver_headers = {"stdint.h", "dsp.h", "dsp_c.h", "edmamgr.h"},
       .is_32_bit = true,
       .calls_c = true}};
  static_assert(std::size(table) == ir::dialect_names.size(), "each dialect needs a row");
  return table;
}

} // namespace kernelbind::frontend
