//@ entry: 1
//@ name: khronos.openvx.table_lookup.s16
#define NAME khronos_openvx_table_lookup_s16
#define PIXEL short
#include "table_lookup.h"
