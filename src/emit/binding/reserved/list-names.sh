#!/usr/bin/env bash
# Prints the names that the standard C, C++, POSIX and OpenCL headers take, as this host has them.
#
#   list-names.sh macros    object-like macros, which no name at all may match
#   list-names.sh calls     function-like macros, which a name before "(" may not match
#   list-names.sh globals   what is declared at file scope
#
# Adding a name to a list renames users' wrappers, so the lists must not change after a release.
set -euo pipefail
export LC_ALL=C

includes() {
  printf '#include <%s>\n' bits/stdc++.h assert.h complex.h dlfcn.h fcntl.h math.h pthread.h \
    stdlib.h strings.h sys/mman.h sys/stat.h sys/time.h unistd.h CL/opencl.h CL/cl_half.h
}
c_includes() { printf '#include <%s>\n' complex.h stdatomic.h stdnoreturn.h tgmath.h threads.h; }
compile() { g++ -std=gnu++20 -DCL_TARGET_OPENCL_VERSION=300 "$@" -x c++ -; }
definitions() {
  includes | compile -dM -E
  c_includes | gcc -std=gnu17 -dM -E -x c -
}

globals() {
  local probes
  probes=$({ includes | compile -P -E; c_includes | gcc -P -E -x c -; } |
    grep -oE '\b[A-Za-z][A-Za-z0-9_]*' | sort -u |
    comm -23 - <(cat "$(dirname "$0")"/{keywords,macros}.txt | tr " " "\n" | sort -u))
  # A name is taken if it cannot be a namespace.
  # shellcheck disable=SC2001 # The replacement repeats each line.
  { includes; c_includes | grep threads; sed 's/.*/#line 1 "&"\nnamespace & {}/' <<<"$probes"; } |
    { compile -fsyntax-only -fmax-errors=0 -fno-diagnostics-show-caret 2>&1 || true; } |
    sed -nE 's/^([A-Za-z0-9_]+):1:[0-9]+: (error|warning).*/\1/p'
  printf '%s\n' main std cl posix
}

case "${1-}" in
  macros) definitions | sed -nE 's/^#define ([A-Za-z][A-Za-z0-9_]*)( .*)?$/\1/p' ;;
  calls) definitions | sed -nE 's/^#define ([A-Za-z][A-Za-z0-9_]*)\(.*/\1/p' ;;
  globals) globals ;;
  *) echo "usage: $0 macros|calls|globals" >&2; exit 2 ;;
esac | grep -v '^CL_' | sort -u | fmt -w 100
