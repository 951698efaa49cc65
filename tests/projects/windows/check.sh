#!/usr/bin/env bash
# usage: check.sh GENERATOR
# Cross-builds with MinGW outside the checkout, and runs the programs under Wine.
set -euo pipefail
generator=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
readonly generator here sources=${here%/tests/projects/windows} target=x86_64-w64-mingw32
readonly -a for_windows=(-G Ninja --no-warn-unused-cli --log-level=WARNING -DCMAKE_SYSTEM_NAME=Windows
  "-DCMAKE_C_COMPILER=$target-gcc-posix" "-DCMAKE_CXX_COMPILER=$target-g++-posix"
  "-DKERNELBIND_GENERATOR=$generator" -DOpenCL_INCLUDE_DIR=/usr/include)

scratch=$(mktemp -d)
trap 'wineserver --kill || true; rm -rf "$scratch"' EXIT
cd "$scratch"

# Wine gets a C: drive of its own, installs nothing in it, and opens no window on a crash.
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe=d'
export LC_ALL=C.UTF-8
WINEPATH=$(for dll in libstdc++-6.dll libwinpthread-1.dll; do
  printf '%s;' "$(dirname "$(realpath "$("$target-g++-posix" -print-file-name=$dll)")")"
done)
export WINEPATH

fail() {
  echo "windows: $*" >&2
  exit 1
}

# expect PATTERN PROGRAM
expect() {
  local printed
  printed=$(wine "$2" | tr -d '\r') || printed+=" FAILED"
  # shellcheck disable=SC2053 # It is a pattern.
  [[ -n $printed && $printed == $1 ]] || fail "$2 printed '$printed', not '$1'"
}

# build SOURCES FOLDER [CMAKE_OPTION...]
build() {
  cmake -S "$1" -B "$2" "${for_windows[@]}" "${@:3}"
  cmake --build "$2"
}

# expect_imports FILE PATTERN: it needs no DLL that the pattern does not match.
expect_imports() {
  ! "$target-objdump" -p "$1" | grep 'DLL Name' | grep -viE "$2" || fail "$1 needs those DLLs"
}
readonly system_dlls='(advapi32|kernel32|msvcrt)\.dll'

# The lines that follow the first that matches, up to the end of the tutorial's block.
from_tutorial() { sed -n "\,^$1\$,,/^\`\`\`/p" "$sources/docs/tutorial.md" | sed '1d;$d'; }

echo "== the tests and the stream sample"
wineboot --init 2>/dev/null
cmake -S "$sources" -B runtime "${for_windows[@]}" -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_{C,CXX}_FLAGS_DEBUG=-O0 -DKERNELBIND_{BUILD_TESTS,WARNINGS_AS_ERRORS}=ON \
  -DKERNELBIND_TEST_PLATFORMS=pocl -DCMAKE_CROSSCOMPILING_EMULATOR=wine
cmake --build runtime --target stream test_{runtime,memory,borrow,cache,wrappers}
ctest --test-dir runtime --output-on-failure --no-tests=error \
  --tests-regex '^(runtime|memory|borrow|cache|wrappers|sample\.stream)\.pocl$'
grep -a '^SKIPPED: ' runtime/Testing/Temporary/LastTest.log | sort -u

echo "== a project with kernelbind as a subdirectory"
build "$here/../main_job" main_job "-DFROM_FOLDER=$sources"
cp main_job/kernelbind/bin/*.dll main_job
expect '13 26 39' main_job/app.exe

# That build is optimised, as users ship it. MinGW's linker is slow on the other.
echo "== the installed DLLs export the C interface alone, and need none of MinGW's"
cmake --build main_job --target kernelbind_runtime_static
cmake --install main_job/kernelbind --prefix prefix >/dev/null
readonly installed=-DCMAKE_PREFIX_PATH=$scratch/prefix
expect_imports prefix/bin/libkernelbind.dll "$system_dlls"
expect_imports prefix/bin/libkernelbind-builtins.dll "$system_dlls|libkernelbind\.dll|OpenCL\.dll"
"$target-objdump" -p prefix/bin/libkernelbind.dll | sed -n '/Name Pointer\] Table/,/^$/s/.*\] //p' |
  grep -vx Table | sort | diff - <(sort "$sources/tests/promises/golden/lists/symbols.libkernelbind.txt")

echo "== the tutorial"
mkdir tutorial
for file in balls.cl main.cpp CMakeLists.txt bounce.c Makefile; do
  from_tutorial "[/#]* $file" >"tutorial/$file"
done
build tutorial tutorial/build "$installed"
PATH=$(dirname "$generator"):$PATH PKG_CONFIG_PATH=$scratch/prefix/lib/pkgconfig \
  CPPFLAGS=-I$scratch/main_job/kernelbind-windows/CL-headers LDFLAGS=-L$scratch/main_job/kernelbind-windows \
  make --silent -C tutorial "CC=$target-gcc-posix"
cp prefix/bin/libkernelbind.dll tutorial
cp prefix/bin/libkernelbind.dll tutorial/build
expect "$(from_tutorial '. build.bounce')" tutorial/build/bounce.exe
expect "$(from_tutorial '. make --silent.*')" tutorial/bounce.exe

echo "== embedded binaries, and the static runtime"
build "$here" own "$installed"
ls own/embedded.kb/*.bin
expect 42 own/embedded.exe
expect 42 own/as_text.exe
expect_imports own/as_text.exe "$system_dlls"

echo "== a DLL with the static runtime, with OpenCL and without"
build "$here/../static_runtime/solver" solver "$installed"
cmake --install solver --prefix solver/installed >/dev/null
build "$here/../static_runtime/user" user "-DCMAKE_PREFIX_PATH=$scratch/solver/installed"
cp solver/libsolver.dll user
expect 'on a device?on a device?42' user/app.exe
WINEDLLOVERRIDES+=';opencl=d' expect 'on the host, as *loader cannot be opened*OpenCL.dll*42' user/app.exe
