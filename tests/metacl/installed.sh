#!/usr/bin/env bash
# installed.sh BUILD_FOLDER CMAKE LIBDIR
#
# MetaCL's names are installed only in their own folder, and work there after the prefix has moved.
# shellcheck source=tests/metacl/common.sh
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

"$2" --install "$1" --prefix before >/dev/null
mv before prefix
own=$PWD/prefix/$3/kernelbind/metacl
strays=$(find prefix \( -name metaCL -o -name '*metamorph*' \) ! -path "prefix/$3/kernelbind/metacl/*")
[[ -z $strays ]] || fail "these could replace MetaCL's: $strays"

PATH=$own/bin:$PATH CPATH=$own/include LIBRARY_PATH=$own/lib \
  make -s -f "$here/program/Makefile" linked_c
expect 0 "" env LD_LIBRARY_PATH="$own/lib" ./linked_c
