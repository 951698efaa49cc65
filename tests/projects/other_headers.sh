#!/usr/bin/env bash
# usage: other_headers.sh PREFIX CLANG
# Compiles every installed header, and generated ones, after headers that define common words.
set -euo pipefail
readonly prefix=$1 clang=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name kernelbind.pc)")
export PKG_CONFIG_PATH
mapfile -t packages < <(basename -s .pc "$PKG_CONFIG_PATH"/*.pc | grep -v static)
read -ra flags < <(pkg-config --cflags "${packages[@]}")

cat >signals.cl <<'END'
typedef struct { int Status, near; float ECHO; } Bool;
typedef enum { None, IGNORE } interface;
kernel void emit(float B0, int slots, Bool far, interface Success, global int *OUT) {}
kernel void forever(int True) {}
END
"$prefix/bin/kernelbind" signals.cl
{
  (cd "$prefix/include" && printf '#include <%s>\n' kernelbind/*.h)
  echo '#include "signals.kb.c"'
  echo '#ifdef __cplusplus'
  (cd "$prefix/include" && printf '#include <%s>\n' kernelbind/*.hpp)
  echo '#include "signals.kb.hpp"'
  echo '#endif'
} >ours.h

# check COMPILER_WORD... compiles standard input.
check() { "$@" "${flags[@]}" -I. -fsyntax-only -; }

readonly unix='#include <X11/Xlib.h>
#include <X11/Xos.h>
#include <X11/Xutil.h>
#include <termios.h>
#include "ours.h"
#if B0 != 0 || ECHO != 8 || True != 1 || !defined(Status)
#error "a macro was not brought back"
#endif'
check "$clang" -xc -Wall -Werror <<<"$unix"
read -ra qt < <(pkg-config --cflags Qt5Core)
check c++ -xc++ -std=c++17 -fPIC -Wall -Werror "${qt[@]}" <<<$'#include <QObject>\n'"$unix"

# The macros of the real windows.h, on top of this system's standard library.
{
  printf '#include <%s>\n' bits/stdc++.h
  [[ ! -e $prefix/include/kernelbind/mpi.h ]] || echo '#include <mpi.h>'
  printf '#include <%s>\n' windows.h rpcndr.h |
    "$clang" --target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include -xc -dM -E - |
    sed -nE 's/^#define ([A-Za-z]\w*).*/#ifndef \1\n&\n#endif/p'
  printf '%s\n' '#if !defined(min) || !defined(OUT)' '#error "windows.h was not read"' '#endif'
  echo '#include "ours.h"'
} | check c++ -xc++ -std=c++17

for header in "$prefix"/include/kernelbind/*.hpp signals.kb.hpp; do
  errors=$(c++ -std=c++11 "${flags[@]}" -xc++ -fsyntax-only "$header" 2>&1 | grep error:) || true
  [[ $errors == *'need C++17'* && $errors != *$'\n'* ]] || {
    echo "in C++11, $header should give one error that asks for C++17, but gave: $errors" >&2
    exit 1
  }
done
check c++ -xc++ -std=c++11 <<<'#include "signals.kb.h"'
