#!/usr/bin/env bash
# usage: samples.sh PREFIX SAMPLES_FOLDER
# Builds each sample alone, against the installed package.
set -euo pipefail
readonly prefix=$1 samples=$2

# No FPGA's compiler is at hand here.
readonly -a without_fpga=(--no-warn-unused-cli -DSOBEL_TARGETS=spirv
  -DPIPELINE_TARGETS= -DPIPELINE_OPTIONS=--binary=pipeline.aocx)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$samples" "$scratch/samples"
for list in "$scratch"/samples/*/CMakeLists.txt; do
  sample=$(dirname "$list")
  echo "== $(basename "$sample")"
  cmake -S "$sample" -B "$sample/build" -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" \
    "${without_fpga[@]}" >/dev/null
  cmake --build "$sample/build"
done
