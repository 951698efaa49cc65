#!/usr/bin/env bash
# usage: build_and_run.sh COMPILER ARGUMENT...
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$@" -o "$scratch/program"
"$scratch/program"
