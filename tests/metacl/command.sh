#!/usr/bin/env bash
# The metaCL command's options, files and refusals.
# shellcheck source=tests/metacl/common.sh
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

has() { grep -q -- "$2" "$1" || fail "$1 lacks '$2'"; }
lacks() { ! grep -q -- "$2" "$1" || fail "$1 has '$2'"; }

echo 'kernel void f(global float *x, T value, read_only image2d_t in, sampler_t how) {}' >a.cl
metaCL a.cl -- -DT=short -cl-std=CL1.2 --include opencl-c.h
[[ $(echo *) == "a.c a.cl a.h metamorph.h metamorph_opencl.h metamorph_shim.c" ]] || fail "$(ls)"
for text in 'cl_mem \*x' 'cl_short value' 'cl_mem \*in' 'cl_sampler how'; do has a.h "$text"; done
lacks a.h _set_args
has a.c KB_METACL_PRINT_ERRORS
lacks a.c KB_METACL_GRID_BLOCK

cp a.c first
touch -d yesterday a.c
metaCL a.cl --overwrite-files=false -- -DT=short -cl-std=CL1.2 --include=opencl-c.h
cmp a.c first
[[ ! a.cl -nt a.c ]] || fail "Make would generate a.c for ever"

metaCL -split-wrappers=1 -unified-output-file out/m a.cl --use-metamorph OPTIONAL -- -DT=int
has out/m.h metacl_a_f_enqueue_again
has out/m.h metacl_m_registry
has out/m.c '#include "m.h"'
metaCL a.cl --split-wrappers=false --extra-arg=-DT=long --extra-arg-before=-DT=char -- -DT=int -w
lacks a.h _set_args
has a.h 'cl_long value'
metaCL a.cl --extra-arg-before=-DT=char -- -DT=int -w
has a.h 'cl_int value'

mkdir -p build/include
echo '#define T uchar' >build/include/t.h
echo "[{\"directory\": \"$PWD/build\", \"file\": \"../b.cl\",
        \"command\": \"clang -Iinclude -c ../b.cl -o b.o\"}]" >build/compile_commands.json
cat - a.cl >b.cl <<<'#include <t.h>'
metaCL -p build b.cl
has b.h 'cl_uchar value'
expect 1 "has a command for 'a.cl'" metaCL -p=build a.cl
printf '%s' '[{"file": "../a.cl", "language": "c", "command": "clang -DA\t-DT=short ../a.cl"}' \
  >build/compile_commands.json
expect 1 "cannot read" metaCL -p build a.cl
echo ']' >>build/compile_commands.json
metaCL -p build a.cl
has a.h 'cl_short value'
echo '-DT=ulong' >compile_flags.txt
metaCL a.cl
has a.h 'cl_ulong value'

echo 'kernel void broken(global int *x) { x[0] = ; }' >broken.cl
expect 1 "broken.cl:1" metaCL broken.cl --
[[ ! -e broken.c ]] || fail "a syntax error left files"

echo 'int mine;' >own.c
cp a.cl own.cl
expect 1 "did not generate" metaCL own.cl --overwrite-files -- -DT=int
has own.c mine

echo 'kernel void init(void) {}' >s.cl
expect 1 "'metacl_s_init' would be both" metaCL s.cl --
metaCL s.cl --unified-output-file=t --
echo 'struct P { int a; }; kernel void f(struct P p) {}' >p.cl
echo 'struct P { long a; }; kernel void f(struct P p) {}' >q.cl
expect 1 "'struct P' is one thing in p.cl and another in q.cl" \
  metaCL p.cl q.cl --unified-output-file=t --

expect 1 "would both be named 'p'" metaCL p.cl sub/p.cl --unified-output-file=t --

expect 2 "no kernel file" metaCL
expect 2 "unknown option '--split'" metaCL a.cl --split
expect 2 "'-fPIC'; it is no flag for OpenCL kernels" metaCL a.cl -fPIC
expect 2 "go after '--'" metaCL a.cl -DT=int
expect 1 "pass -D T=... after '--'" metaCL a.cl --
expect 2 "true or false, not 'maybe'" metaCL a.cl --cuda-grid-block=maybe
expect 2 "REQUIRED, OPTIONAL or DISABLED" metaCL a.cl --use-metamorph=never
expect 2 "needs a value" metaCL a.cl --unified-output-file
expect 0 "--cuda-grid-block" metaCL --help
expect 0 "kernelbind" metaCL --version
