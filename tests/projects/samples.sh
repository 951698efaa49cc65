#!/usr/bin/env bash
# usage: samples.sh PREFIX SAMPLES_FOLDER
# Builds each sample alone, against the installed package.
set -euo pipefail
readonly prefix=$1 samples=$2

# No FPGA's compiler is at hand here.
readonly -a without_fpga=(--no-warn-unused-cli -DSOBEL_TARGETS=spirv -DLISTEN_TARGETS=spirv
  -DPIPELINE_TARGETS= -DPIPELINE_OPTIONS=--binary=pipeline.aocx)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$samples" "$scratch/samples"
for list in "$scratch"/samples/*/CMakeLists.txt; do
  sample=$(dirname "$list")
  name=$(basename "$sample")
  echo "== $name"
  cmake -S "$sample" -B "$sample/build" -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" \
    "${without_fpga[@]}" >"$scratch/log"
  grep "$name is left out" "$scratch/log" && continue
  cmake --build "$sample/build"
  test -x "$sample/build/$name"
done

echo "== with no Python for its model"
cmake -S "$scratch/samples/detect" -B "$scratch/samples/detect/build" \
  -DKERNELBIND_ONNX_PYTHON=false | grep "detect is left out"
