/* A module for each file, with grids of blocks and no printing, on the shim. Prints its device. */
#include "grid.h"
#include "shapes.h"

#include "expect.h"

int main(int argc, char **argv) {
  __metacl_grid_custom_args = argc > 1 ? argv[1] : NULL;
  int index = -2;
  if (meta_get_acc(&index, NULL) != 0)
    return 3;
  printf("device %d\n", index);

  a_dim3 grid = {3, 1, 1}, block = {4, 1, 1}, any = {0, 0, 0}, huge = {(size_t)-1, 1, 1};
  cl_mem out = make_buffer(0, NULL);
  EXPECT(metacl_grid_describe(NULL, &grid, &block, NULL, 0, NULL, &out) == CL_SUCCESS);
  EXPECT(element(out, 1) == 12 && element(out, 2) == 4);
  EXPECT(metacl_grid_describe(NULL, &grid, &any, NULL, 0, NULL, &out) == CL_SUCCESS);
  EXPECT(element(out, 1) == 3);
  printf("value %d\n", element(out, 4));
  EXPECT(metacl_grid_describe(NULL, &huge, &block, NULL, 0, NULL, &out) ==
         CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT(meta_register_module(&metacl_shapes_registry) == 0);
  EXPECT(metacl_shapes_take(NULL, &grid, &block, NULL, 0, NULL, 1) == CL_SUCCESS);
  metacl_grid_deinit();
  return 0;
}
