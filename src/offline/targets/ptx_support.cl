// Work-item functions for PTX, linked in ahead of libclc's, which know only CUDA's registers.
// NVIDIA's OpenCL driver passes the global offset in %envreg, and uses those registers as well to
// split a range that is too large for one CUDA grid.

#define OVERLOAD __attribute__((overloadable))
#define REGISTER(name)                                                                             \
  ({                                                                                               \
    uint value;                                                                                    \
    __asm__("mov.b32 %0, %%" #name ";" : "=r"(value));                                             \
    value;                                                                                         \
  })
#define BY_DIMENSION(x, y, z, beyond)                                                              \
  (dimension == 0   ? REGISTER(x)                                                                  \
   : dimension == 1 ? REGISTER(y)                                                                  \
   : dimension == 2 ? REGISTER(z)                                                                  \
                    : (beyond))

static size_t block_index(uint dimension) {
  return dimension == 0   ? (uint)__nvvm_read_ptx_sreg_ctaid_x()
         : dimension == 1 ? (uint)__nvvm_read_ptx_sreg_ctaid_y()
         : dimension == 2 ? (uint)__nvvm_read_ptx_sreg_ctaid_z()
                          : 0;
}

OVERLOAD uint get_work_dim(void) { return REGISTER(envreg9); }

OVERLOAD size_t get_local_size(uint dimension) {
  return dimension == 0   ? (uint)__nvvm_read_ptx_sreg_ntid_x()
         : dimension == 1 ? (uint)__nvvm_read_ptx_sreg_ntid_y()
         : dimension == 2 ? (uint)__nvvm_read_ptx_sreg_ntid_z()
                          : 1;
}

OVERLOAD size_t get_num_groups(uint dimension) {
  return BY_DIMENSION(envreg6, envreg7, envreg8, 1);
}

OVERLOAD size_t get_group_id(uint dimension) {
  return block_index(dimension) + BY_DIMENSION(envreg0, envreg1, envreg2, 0);
}

OVERLOAD size_t get_global_offset(uint dimension) {
  return BY_DIMENSION(envreg3, envreg4, envreg5, 0) -
         BY_DIMENSION(envreg0, envreg1, envreg2, 0) * (uint)get_local_size(dimension);
}

OVERLOAD size_t get_global_size(uint dimension) {
  return get_num_groups(dimension) * get_local_size(dimension);
}

OVERLOAD size_t get_global_id(uint dimension) {
  return block_index(dimension) * get_local_size(dimension) + get_local_id(dimension) +
         BY_DIMENSION(envreg3, envreg4, envreg5, 0);
}
