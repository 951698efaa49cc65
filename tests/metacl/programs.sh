#!/usr/bin/env bash
# Builds MetaCL programs with Make, changing only search paths, and runs them on two devices.
# shellcheck source=tests/metacl/common.sh
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

mkdir linked shimmed
CPATH=$home/include LIBRARY_PATH=$home/lib make -s -C linked -f "$here/program/Makefile" programs
[[ ! -e linked/metamorph.h ]] || fail "REQUIRED wrote the shim"
make -s -C shimmed -f "$here/program/Makefile" shimmed

expect 3 "LD_LIBRARY_PATH" env -u LD_LIBRARY_PATH shimmed/shimmed_c
export LD_LIBRARY_PATH=$home/lib
for language in c cxx; do
  expect 0 "8 is not a multiple of 3" "linked/linked_$language"
  expect 0 "would write element 3 of 'scratch', which has 3" "linked/linked_$language"
  output=$("shimmed/shimmed_$language" 2>&1) || fail "$output"
  [[ $output == $'device 0\nvalue 17' ]] || fail "it should print no errors, but printed: $output"
done
expect 0 "device 1" env TARGET_DEVICE=1 shimmed/shimmed_c
expect 3 "no device matches 'Abacus'" env TARGET_DEVICE=Abacus shimmed/shimmed_c
if [[ $KERNELBIND_TEST_PLATFORM == intel-board ]]; then
  # Another process holds the first board.
  expect 0 "device 1" env BOARD_BUSY=1 shimmed/shimmed_c
  expect 0 "device 1" env BOARD_BUSY=1 TARGET_DEVICE=a10gx shimmed/shimmed_c
  expect 3 "device 0 cannot be opened" env BOARD_BUSY=1 TARGET_DEVICE=0 shimmed/shimmed_c
  exit
fi

# Two libraries that each have a k.cl run their own, whether static or shared.
for name in first second; do
  mkdir $name
  echo "kernel void k(global int *x) { x[0] = sizeof \"$name\"; }" >$name/k.cl
  env -C $name metaCL k.cl --unified-output-file=module --use-metamorph=REQUIRED --
  for source in "$here/program/library.c" $name/module.c; do
    cc -fPIC -I"$home/include" -I$name -DFUNCTION=$name -c "$source" -o "$name/$(basename "$source").o"
  done
  ar rc lib$name.a $name/*.o
  cc -shared $name/*.o -o lib$name.so -L"$home/lib" -lmetamorph -lOpenCL
done
cat >both.c <<'END'
#include <stdio.h>
int first(void), second(void);
void metacl_module_init(void); /* A caller need not include the header. */
int main(void) {
  metacl_module_init();
  printf("%d %d", first(), second());
}
END
for kind in a so; do
  cc both.c ./lib{first,second}.$kind -o both -L"$home/lib" -lmetamorph -lOpenCL
  expect 0 "6 7" ./both
done

if [[ $KERNELBIND_TEST_PLATFORM == intel-fpga ]]; then
  # The bitstream has another value than the source, which shows which of them ran.
  mkdir bitstreams
  "$(readlink -f "$home/bin/metaCL")" compile "$here/program/grid.cl" -DBASE=4 -DLAST=2 -DSCALE=2 \
    --target device:fpga --raw -o bitstreams/grid.aocx
  expect 0 "value 42" env METAMORPH_OCL_KERNEL_PATH=/absent:bitstreams shimmed/shimmed_c
  expect 0 "value 42" env -C bitstreams ../shimmed/shimmed_c -DBASE=5
fi
expect 0 "value 57" shimmed/shimmed_c -DBASE=5
[[ -n $(find "$KERNELBIND_CACHE_DIR" -type f -size +1k) ]] || fail "no program was cached"
