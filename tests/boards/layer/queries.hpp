// What tests can ask the layer.
#pragma once

namespace kernelbind::test::board {

/// A query of the platform: how many times a bitstream has been loaded, as a cl_uint.
constexpr unsigned loads_query = 0x7f01;

} // namespace kernelbind::test::board
