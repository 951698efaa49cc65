#!/usr/bin/env bash
# usage: rebuild.sh PREFIX PROJECT CMAKE_GENERATOR|Makefile|Meson
# Builds a project whose program prints 21 times the FACTOR in a kernel's header, then edits that.
set -euo pipefail
readonly prefix=$1 project=$2 generator=$3
manual=$(realpath "$(dirname "$0")/../../docs/cmake.md")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
readonly copy="$scratch/my project"
cp -r "$(dirname "$0")/$project" "$copy"
cd "$copy"

pc_folder=$(dirname "$(find "$prefix" -name kernelbind.pc)")
if [[ $generator == Makefile ]]; then
  build() { PKG_CONFIG_PATH=$pc_folder make; }
  program=$copy/app
elif [[ $generator == Meson ]]; then
  # The recipe is the manual's own.
  # shellcheck disable=SC2016 # The backquotes are Markdown's.
  sed -n '/^```meson$/,/^```$/{/^```/d;s/blas/scale/g;p}' "$manual" >meson.build
  meson setup build "--pkg-config-path=$pc_folder" >/dev/null
  build() { meson compile -C build; }
  program=$copy/build/app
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
  if grep -E 'Generating|Compiling|Building|Linking|kernelbind ' "$scratch/log"; then
    echo "a build with nothing to do did that" >&2
    exit 1
  fi
}

header=$(find . -name factor.clh)
expect 42
expect_no_work
sed -i 's/FACTOR 2/FACTOR 3/' "$header"
# The edit can be tried before the build.
folders=$(find "$copy" -name '*.cl' -printf '%h:' -o -name factor.clh -printf '%h:')
[[ $(KERNELBIND_SOURCE_DIR=$folders "$program" 2>&1) == 63 ]]
# A header without its kernel file may be another library's, so it is named.
cp "$header" "$scratch"
[[ $(KERNELBIND_SOURCE_DIR=$scratch:+embedded "$program" 2>&1) == *warning*/factor.clh*63 ]]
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
