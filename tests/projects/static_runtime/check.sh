#!/usr/bin/env bash
# usage: check.sh PREFIX CLANG OPTIMISED
# Puts the static runtime in libraries. Their size is checked if the runtime was OPTIMISED, 1 or 0.
set -euo pipefail
readonly prefix=$1 clang=$2 optimised=$3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/." "$scratch"
cd "$scratch"

fail() {
  echo "line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# expect PATTERN COMMAND...
expect() {
  local printed
  printed=$("${@:2}" 2>&1 | tr -s '\n ' ' ') || printed+="FAILED"
  # shellcheck disable=SC2053 # It is a pattern.
  [[ ${printed% } == $1 ]] || fail "${*:2} printed '$printed', not '$1'"
}

# build FOLDER PREFIX
build() {
  cmake -S "$1" -B "$1/build" -G Ninja -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=$2" >/dev/null
  cmake --build "$1/build" >log || fail "$(cat log)"
}

expect_self_contained() {
  local found
  found=$(readelf --dynamic "$1" | grep -E 'NEEDED.*(kernelbind|OpenCL)') && fail "$1 has $found"
  found=$(nm --dynamic --demangle "$1" | grep -E 'kb_|kb::|kernelbind|kernels::| cl[A-Z]') &&
    fail "$1 imports or exports $found"
  return 0
}

# The dynamic linker stops at this file, as if there were no loader.
mkdir no_loader no_drivers old_loader
touch no_loader/libOpenCL.so.1
without_loader() { LD_LIBRARY_PATH=$scratch/no_loader "$@"; }

echo "== a project that has never heard of kernelbind uses an installed library"
build solver "$prefix"
cmake --install solver/build --prefix installed --strip >/dev/null
! grep -riE 'kernelbind|opencl' installed/lib/cmake || fail "the package names its dependencies"
expect_self_contained installed/lib/libsolver.so
build user "$scratch/installed"
expect 'on a device on a device 42' user/build/app
expect 'on the host, as *loader cannot be opened*libOpenCL.so.1*CL_PLATFORM_NOT_FOUND_KHR* 42' \
  without_loader user/build/app
expect 'on the host, as *no OpenCL platform* 42' env "OCL_ICD_VENDORS=$scratch/no_drivers/" user/build/app

size=$(stat --format=%s installed/lib/libsolver.so)
echo "the whole library has $size bytes"
if ((optimised)); then
  ((size < 800000)) || fail "that is too large"
else
  echo "SKIPPED: the size of a library, as this runtime is not optimised" >&2
fi

echo "== the loader lacks a function"
cc -shared -fPIC -xc -o old_loader/libOpenCL.so.1 - <<<'
int clGetPlatformIDs(unsigned room, void **all, unsigned *count) { if (count) *count = 1; return 0; }'
expect 'on the host, as *clGetDeviceIDs failed (CL_INVALID_OPERATION) 42' \
  env "LD_LIBRARY_PATH=$scratch/old_loader" user/build/app

echo "== each kind of target, in C"
build in_c "$prefix"
for program in uses_{shared,archive,only_private,mixed} calls_opencl both; do
  expect 40 "in_c/build/$program"
done
expect_self_contained in_c/build/libshared.so
expect 0 without_loader in_c/build/uses_shared
expect 0 without_loader in_c/build/uses_archive
expect '*error while loading shared libraries*libOpenCL*FAILED' without_loader in_c/build/calls_opencl
expect '*can have only one runtime*FAILED' cmake in_c/build -DMISTAKE=PRIVATE
expect '*need the shared runtime*FAILED' cmake in_c/build '-DMISTAKE=STATIC_RUNTIME;BUILTINS;pocl.*'
expect '*PRIVATE is taken for a macro*/build' cmake in_c/build '-DMISTAKE=STATIC_RUNTIME;DEFINES;PRIVATE;B'
grep -q -- '-DPRIVATE -DB' in_c/build/build.ninja || fail "a macro named PRIVATE was lost"

echo "== pkg-config, with no optimisation to inline the headers' functions"
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name kernelbind.pc)")
export PKG_CONFIG_PATH
read -ra static_cflags < <(pkg-config --cflags kernelbind-static)
read -ra static_libs < <(pkg-config --libs kernelbind-static)
read -ra shared_flags < <(pkg-config --cflags --libs kernelbind)
"$prefix/bin/kernelbind" kernels.cl
c++ -std=c++17 -rdynamic together.cpp part.cpp kernels.kb.c -o together "${shared_flags[@]}" &
cc -fPIC "${static_cflags[@]}" -c kernels.kb.c
# library NAME COMPILER_WORD...
library() {
  "${@:2}" -std=c++17 -Wall -Werror -shared -fPIC "${static_cflags[@]}" part.cpp kernels.kb.o \
    -o "lib$1.so" "${static_libs[@]}" -Wl,--no-undefined
  expect_self_contained "lib$1.so"
}
library first c++ -fvisibility-inlines-hidden
library second "$clang" --driver-mode=g++
cp solver/build/libpart.so libthird.so
expect_self_contained libthird.so
cp libfirst.so libfourth.so
wait $!

c++ -std=c++17 -shared -fPIC "${static_cflags[@]}" -xc++ - -o libpassing.so <<<'
#include <kernelbind/error.hpp>
__attribute__((visibility("default"))) void offered(const kb::error &) {}
void unmarked(const kb::error &) {}'
expect 'offered' grep -oE 'offered|unmarked' <(nm --dynamic libpassing.so)

echo 'void nothing(void) {}' >nothing.c
mapfile -t all < <(nm --defined-only "$(find "$prefix" -name libkernelbind-static.a)" | sed -n 's/.* T \(kb_[a-z_0-9]*\)$/-u\1/p')
cc -shared -fPIC -s nothing.c "${all[@]}" -o liball.so "${static_libs[@]}" -Wl,--no-undefined
expect_self_contained liball.so
echo "a library with all ${#all[@]} functions has $(stat --format=%s liball.so) bytes"

echo "== the headers call OpenCL only through the runtime, and the layers' refuse"
called=$(cat "$prefix"/include/kernelbind/{,detail/}*.hpp | sed 's|//.*||' | grep -oE '\bcl[A-Z]\w+' | sort -u)
for name in $called; do
  grep -qx "#define $name kb_$name" "$prefix/include/kernelbind/detail/static_runtime.h" ||
    fail "static_runtime.h lacks $name"
done
expect '*builtins needs the shared runtime*FAILED' \
  cc "${static_cflags[@]}" -fsyntax-only "$prefix/include/kernelbind/builtins.h"

echo "== four runtimes in one process"
for scenario in threads apart identities cache fork; do expect '' ./together $scenario; done
expect 'greetings greetings greetings greetings' ./together unfinished
expect 'greetings greetings' ./together unloading
KERNELBIND_TRACE=trace.json KERNELBIND_TRACE_SUMMARY=summary.txt ./together apart
expect 'trace.*.2.json trace.*.3.json trace.*.json trace.json' env LC_ALL=C grep -l '"twice"' trace*.json
expect 'summary.*.txt summary.*.txt summary.*.txt summary.txt' grep -l twice summary*.txt
