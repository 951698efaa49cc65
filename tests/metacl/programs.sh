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
  output=$("shimmed/shimmed_$language" 2>&1) || fail "$output"
  [[ $output == $'device 0\nvalue 17' ]] || fail "it should print no errors, but printed: $output"
done
expect 0 "device 1" env TARGET_DEVICE=1 shimmed/shimmed_c
expect 3 "no device matches 'Abacus'" env TARGET_DEVICE=Abacus shimmed/shimmed_c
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
