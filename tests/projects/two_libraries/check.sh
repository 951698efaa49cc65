#!/usr/bin/env bash
# usage: check.sh PREFIX
# Links two libraries that each have a kernels.cl, in many ways. Each must run its own kernel.
set -euo pipefail
readonly prefix=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$(dirname "$0")/." "$scratch"
cd "$scratch"
export PATH=$prefix/bin:$PATH LD_LIBRARY_PATH=$scratch
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name kernelbind.pc)")
export PKG_CONFIG_PATH
read -ra cflags < <(pkg-config --cflags kernelbind)
read -ra libs < <(pkg-config --libs kernelbind)

# expect PATTERN PROGRAM
expect() {
  local printed
  printed=$("$2")
  # shellcheck disable=SC2053 # It is a pattern.
  [[ $printed == $1 ]] || {
    echo "line ${BASH_LINENO[0]}: the program printed '$printed', not '$1'" >&2
    exit 1
  }
}

# generate LIBRARY NUMBER OPTION... runs the same command in each library's own folder.
generate() {
  mkdir -p "$1"
  sed "s/2 \* GAIN/$2 * GAIN/" kernels.cl >"$1/kernels.cl"
  [[ -z ${more:-} ]] || echo "$more" >>"$1/kernels.cl"
  env -C "$1" kernelbind kernels.cl "${@:3}"
}

# compile SOURCE FLAG...
compile() {
  local name
  for name in first second; do
    cc "${cflags[@]}" -fPIC "${@:2}" -DFUNCTION=$name -I$name -c "$1" -o $name/library.o
    cc "${cflags[@]}" -fPIC "${@:2}" -c $name/kernels.kb.c -o $name/kernels.o
  done
}

link_shared() {
  local name
  for name in first second; do c++ -shared "$@" $name/*.o -o lib$name.so "${libs[@]}"; done
  cc "${cflags[@]}" main.c -o shared -L. -lfirst -lsecond "${libs[@]}"
}

link_static() {
  local name
  for name in first second; do gcc-ar rc lib$name.a $name/*.o; done
  cc "${cflags[@]}" "$@" main.c -o static libfirst.a libsecond.a "${libs[@]}" -lstdc++
}

# expect_both PATTERN SOURCE FLAG...
expect_both() {
  compile "${@:2}"
  link_shared "${@:3}"
  expect "$1" ./shared
  link_static "${@:3}"
  expect "$1" ./static
}

echo "== the bodies differ"
generate first 2 -DGAIN=1
generate second 3 -DGAIN=1
expect_both '2 3' library.c -O0
expect_both '2 3' library.c -O2 -flto -fvisibility=hidden
expect_both '8 27' library.cpp -O0

echo "== a program calls the module that a library exports, before and after an edit"
cc "${cflags[@]}" -DFUNCTION=second -Ifirst library.c main.c -o exported -L. -lfirst "${libs[@]}"
expect '8 2' ./exported
cp first/kernels.kb.h first/kernels.kb.hpp .
generate first 5 -DGAIN=1
cmp first/kernels.kb.h kernels.kb.h
cmp first/kernels.kb.hpp kernels.kb.hpp
rm kernels.kb.h kernels.kb.hpp
compile library.c -fvisibility=hidden
c++ -shared first/*.o -o libfirst.so "${libs[@]}"
expect '5 5' ./exported

echo "== a copied library has other macros"
cp first/kernels.kb.* second
generate second 5 -DGAIN=7
expect_both '5 35' library.c

echo "== the modules share one kernel, and one has another"
rm -r first second
generate first 2 -DGAIN=1
more='kernel void other(void) {}' generate second 3 -DGAIN=1
expect_both '8 27' library.cpp -O0

echo "== owners tell equal modules apart"
generate first 2 -DGAIN=1 --owner first
generate second 2 -DGAIN=1 --owner second
generate second 3 -DGAIN=1 --owner second
expect_both '2 3' library.c

echo "== one owner is claimed twice"
generate second 3 -DGAIN=1 --owner first
compile library.c
link_shared
expect "-1 -1*two libraries*'kernels'*--owner*" ./shared
generate second 2 -DGAIN=1 --owner first
compile library.c
link_shared
expect '2 2' ./shared

echo "== CMake, with two configurations in one build"
cmake -S . -B build -G 'Ninja Multi-Config' "-DCMAKE_PREFIX_PATH=$prefix" \
  '-DCMAKE_CONFIGURATION_TYPES=Debug;Release' -DCMAKE_{CROSS,DEFAULT}_CONFIGS=all >/dev/null
cmake --build build >/dev/null
sed -i 's/2 \* GAIN/3 * GAIN/' second/kernels.cl
cmake --build build >log
expect '2 3' build/Debug/app
expect '20 30' build/Release/app
if grep library.c log; then
  echo "an edit of a kernel's body compiled the library's own code again" >&2
  exit 1
fi

echo "== CMake, with one configuration at a time"
cmake -S . -B single -G 'Ninja Multi-Config' "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
cmake --build single --config Release >/dev/null
expect '20 30' single/Release/app
[[ ! -e single/first.kb/Debug/kernels.kb.c ]]
cmake --build single --config Debug >/dev/null
expect '2 3' single/Debug/app
