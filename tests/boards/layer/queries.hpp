// What tests can ask the layer.
#pragma once

namespace kernelbind::test::board {

/// A query of the platform: how many times a bitstream has been loaded, as a cl_uint.
constexpr unsigned loads_query = 0x7f01;

/// A query of the platform: whether a bitstream is on the device now, as a cl_uint.
constexpr unsigned is_loaded_query = 0x7f02;

/// From XRT's cl_ext_xilinx.h: the bank of a buffer, or -1.
constexpr unsigned bank_query = 0x1109;

} // namespace kernelbind::test::board
