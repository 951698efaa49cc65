R"(
kernel void sum(global int *out) { *out = base() + 1; }
)"
