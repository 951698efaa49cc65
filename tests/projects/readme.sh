#!/usr/bin/env bash
# usage: readme.sh PREFIX README
# Makes a project of the README's first kernel, call and CMake lines, and runs it.
set -euo pipefail
readonly prefix=$1 readme=$2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

first_block() {
  awk -v fence="\`\`\`$1" 'inside && /^```/ { exit } inside { print } $0 == fence { inside = 1 }' \
    "$readme"
}

first_block opencl >blas.cl
cat >main.cpp <<END
$(first_block cpp | grep '^#include')
int main() {
  const std::vector<float> host_x{1, 2, 3}, host_y{10, 20, 30};
$(first_block cpp | grep -v '^#include')
  return result == std::vector<float>{12, 24, 36} ? 0 : 1;
}
END
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(readme)
$(first_block cmake)
END
cmake -S . -B build -G Ninja "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
cmake --build build
build/app
