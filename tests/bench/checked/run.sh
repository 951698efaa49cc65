#!/bin/sh
# usage: run.sh BENCH_CHECKED ON_PLATFORM
#
# Compares checked kernels with plain ones, and then, at a size that it can finish, with Oclgrind.
set -eu
"$1"
times=$(mktemp)
trap 'rm -f "$times"' EXIT
# Without the search for races that the tests turn on, so that both look for the same mistakes.
"$2" oclgrind env -u OCLGRIND_DATA_RACES "$1" --simulate >"$times"
echo
"$1" --beside "$times"
