#!/usr/bin/env bash
# usage: check.sh PREFIX CLANG DOWNLOAD_FOLDER
# Real input: every kernel of the distribution's darktable package generates, compiles without a
# warning, and one of them runs.
set -euo pipefail
readonly prefix=$1 clang=$2 download=$3
here=$(realpath "$(dirname "$0")")
readonly here kernels=$download/usr/share/darktable/kernels

fetch() {
  mkdir -p "$download" && cd "$download" && apt-get download -qq darktable &&
    dpkg-deb --fsys-tarfile darktable_*.deb | tar -x ./usr/share/darktable/kernels &&
    touch fetched
}

if [[ ! -e $download/fetched ]] && ! (fetch); then
  [[ -z ${KERNELBIND_TEST_ALL_PLATFORMS:-} ]] || exit 1
  echo "SKIPPED: darktable's kernels: needs 'apt-get download darktable' to work" >&2
  exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
sources=("$kernels"/*.cl)
"$prefix/bin/kernelbind" "${sources[@]}"

# Clang's own count of kernels is the independent one.
wrappers=$(cat ./*.kb.h | grep -c 'return kb_bind(')
declared=$(for source in "${sources[@]}"; do
  "$clang" -E -P -cl-no-stdinc -x cl "$source"
done | grep -owE '(__)?kernel\s+(void|__attribute__)|^\s*(__)?kernel\s*$' | wc -l)
echo "${#sources[@]} files, $declared kernels, $wrappers wrappers"
((wrappers == declared && wrappers >= 289))

PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name kernelbind.pc)")
export PKG_CONFIG_PATH
read -ra flags <<<"-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags kernelbind)"
read -ra libraries <<<"$(pkg-config --libs kernelbind)"
printf '#include "%s"\n' ./*.kb.c >all.c
printf '#include "%s"\n' ./*.kb.hpp ./*.kb.c >all.cpp
for compiler in gcc "$clang"; do
  "$compiler" -std=c99 "${flags[@]}" -c all.c -o all.o
  "$compiler" -std=c++17 "${flags[@]}" -fsyntax-only all.cpp
done

g++ -std=c++17 "${flags[@]}" -I . "$here/exposure.cpp" all.o "${libraries[@]}" -o exposure
./exposure
