/* The Intel FPGA SDK's additions to OpenCL C, for the parse alone. */
#define read_channel_intel(c) __kb_read(c)
#define read_channel_nb_intel(c, valid) (*(valid) = __kb_succeeds(), __kb_read(c))
#define write_channel_intel(c, ...) __kb_write(c, __VA_ARGS__)
#define write_channel_nb_intel(c, ...) (__kb_write(c, __VA_ARGS__), __kb_succeeds())
#define read_channel_altera read_channel_intel
#define read_channel_nb_altera read_channel_nb_intel
#define write_channel_altera write_channel_intel
#define write_channel_nb_altera write_channel_nb_intel
#define __fpga_reg(...) (__VA_ARGS__)
#define CLK_CHANNEL_MEM_FENCE 0x04
size_t get_compute_id(uint);

/* ap_int<N> and ap_uint<N>. Their layout is the vendor's, so a kernel's parameters cannot use them.
 */
typedef long __kb_i __attribute__((annotate("kb:ap_int")));
typedef ulong __kb_u __attribute__((annotate("kb:ap_int")));
