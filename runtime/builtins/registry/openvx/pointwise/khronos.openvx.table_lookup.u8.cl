//@ entry: 1
//@ name: khronos.openvx.table_lookup.u8
#define NAME khronos_openvx_table_lookup_u8
#define PIXEL uchar
#include "table_lookup.h"
