// WIDE(float, LANES) is float4 where LANES is 4, and WIDE(vload, LANES) is vload4.
#define JOIN(name, lanes) name##lanes
#define WIDE(name, lanes) JOIN(name, lanes)
