#!/usr/bin/env bash
# usage: check.sh PREFIX CMAKE_GENERATOR|Makefile
# Builds a SYCL project, and edits a header that only one of its sources includes.
set -euo pipefail
readonly prefix=$1 generator=$2
here=$(realpath "$(dirname "$0")")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$here" "$scratch/my project"
cd "$scratch/my project"

if [[ $generator == Makefile ]]; then
  # The recipe is the manual's own.
  # shellcheck disable=SC2016 # The backquotes are Markdown's.
  sed -n '/^```make$/,/^```$/{/^```/d;p}' "$here/../../../docs/sycl.md" >Makefile
  cat scale/part.cpp >>main.cpp
  echo 'int shifted() { return 23; }' >>main.cpp
  PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name kernelbind.pc)")
  export PKG_CONFIG_PATH CPPFLAGS='-Iinclude -DFIRST=21'
  build() { make; }
  program=./app
else
  cmake -S . -B build -G "$generator" "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
  build() { cmake --build build; }
  program=build/app
fi

# expect OUTPUT SOURCES_OUTLINED
expect() {
  build | tee "$scratch/log"
  local printed outlined
  printed=$("$program")
  outlined=$(grep -cE 'Outlining|kernelbind sycl' "$scratch/log" || true)
  if [[ $printed != "$1" ]] || ((outlined != $2)); then
    echo "wanted '$1' after outlining $2 sources, but got '$printed' after $outlined" >&2
    exit 1
  fi
}

expect '42 23' "$([[ $generator == Makefile ]] && echo 1 || echo 3)"
[[ $generator == Makefile ]] || grep -q -e --options-for=cpu=-cl-mad-enable build/parts.sycl/part.kb.c
expect '42 23' 0
if grep -E 'Building|Linking|\+\+' "$scratch/log"; then
  echo "a build with nothing to do did that" >&2
  exit 1
fi
sed -i 's/factor = 2/factor = 3/' include/factor.hpp
expect '63 23' 1
expect '63 23' 0
