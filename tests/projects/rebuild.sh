#!/usr/bin/env bash
# usage: rebuild.sh PREFIX PROJECT CMAKE_GENERATOR|Makefile
# Builds a project whose program prints 21 times the FACTOR in a kernel's header, then edits that.
set -euo pipefail
readonly prefix=$1 project=$2 generator=$3

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly copy="$scratch/my project"
cp -r "$(dirname "$0")/$project" "$copy"
cd "$copy"

if [[ $generator == Makefile ]]; then
  PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name kernelbind.pc)")
  export PKG_CONFIG_PATH
  build() { make; }
  program=$copy/app
else
  cmake -S . -B build -G "$generator" "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
  build() { cmake --build build; }
  program=$copy/build/app
fi

expect() {
  build
  local printed
  printed=$(cd / && "$program") # No kernel file is within reach from there.
  [[ $printed == "$1" ]] || {
    echo "the program printed '$printed', not '$1'" >&2
    exit 1
  }
}

expect_no_work() {
  build >"$scratch/log"
  if grep -E 'Generating the|Building|Linking|kernelbind ' "$scratch/log"; then
    echo "a build with nothing to do did that" >&2
    exit 1
  fi
}

header=$(find . -name factor.clh)
expect 42
expect_no_work
sed -i 's/FACTOR 2/FACTOR 3/' "$header"
expect 63

# The outputs stay the same, which must not leave them out of date for ever.
touch "$header"
expect 63
expect_no_work

# A header that is no longer used may be deleted.
rm "$header"
grep -rl --include='*.cl' factor.clh . | while read -r source; do
  sed -i 's/#include.*factor.clh.*/#define FACTOR 4/' "$source"
done
expect 84
