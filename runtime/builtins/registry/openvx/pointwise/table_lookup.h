//@ summary: output = table[table_offset + input]
//@ detail: An index outside the table's `count` entries takes the nearest entry.
#include "openvx/planes/unary.h"
//@ require: count > 0 && table_offset >= 0 && table_offset <= 65536,
//@   "count must be positive, and table_offset from 0 to 65536"
//@ length: table = count
//@ usual: count = 200, table_offset = 100 * (height % 2)

kernel void NAME(PLANE(const PIXEL, input), PLANE(PIXEL, output), global const PIXEL *table,
                 int count, int table_offset) {
  HERE(output) = table[between(table_offset + HERE(input), 0, count - 1)];
}
