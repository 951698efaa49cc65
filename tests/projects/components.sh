#!/usr/bin/env bash
# usage: components.sh PREFIX SOURCE_FOLDER COMPONENT...
# Only configures: kernelbind with its options, and a project that asks PREFIX for components.
set -euo pipefail
readonly prefix=$1 sources=$2 built=("${@:3}")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS PATTERN COMMAND...
expect() {
  local status=0 printed
  printed=$("${@:3}" 2>&1 | tr -s '\n ' ' ') || status=$?
  if ((status != $1)) || [[ ! $printed =~ $2 ]]; then
    echo "${*:3}: wanted status $1 and /$2/, but got status $status and: $printed" >&2
    exit 1
  fi
}

configure() { cmake -S "$sources" -B build -G Ninja "$@"; }

expect 0 'no test or sample is built.*components are runtime, runtime_static, builtins, tasks' \
  configure -DKERNELBIND_BUILD_{GENERATOR=OFF,TESTS=ON} -DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON
expect 1 'needs LLVM 16 or later, but none was found' configure -DKERNELBIND_BUILD_GENERATOR=ON
expect 1 "from 16 on, not '15'" configure -DKERNELBIND_LLVM_VERSION=15
expect 1 'needs LLVM 99, but' \
  configure -DCMAKE_DISABLE_FIND_PACKAGE_LLVM=OFF -DKERNELBIND_LLVM_VERSION=99
expect 0 'mpi is left out.*onednn is left out.*components are generator, runtime, runtime_static, builtins, tasks, sycl, openvx, metacl --' \
  configure -U KERNELBIND_LLVM_VERSION -DCMAKE_DISABLE_FIND_PACKAGE_{MPI,ONNX}=ON \
  -DKERNELBIND_ONEDNN_LIBRARY=OFF
expect 0 'components are generator, runtime, runtime_static, builtins --' \
  configure -U 'CMAKE_DISABLE_*' -U KERNELBIND_ONEDNN_LIBRARY \
  -DKERNELBIND_WITH_{TASKS,SYCL,MPI,OPENVX,METACL,ONEDNN,ONNX}=OFF -DKERNELBIND_BUILD_{SAMPLES,BENCHMARKS}=ON

mkdir user
cat >user/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.21)
project(user LANGUAGES C)
find_package(kernelbind 0.1 REQUIRED ${ASKED})
find_package(kernelbind REQUIRED ${ASKED})
if(TARGET kernelbind::mpi)
  set(target "with a target")
endif()
message(STATUS "mpi is ${kernelbind_mpi_FOUND} ${target}.")
END

# ask PREFIX WORD...
ask() {
  local IFS=';'
  cmake -S user -B user/build -G Ninja -U kernelbind_DIR "-DCMAKE_PREFIX_PATH=$1" "-DASKED=${*:2}"
}

# A copy of the package's description, over the same files, with one line changed.
changed_prefix() {
  cp -rs "$prefix" "$1"
  sed -i "$2" "$(find "$1" -name kernelbind-config.cmake)"
}

expect 0 'mpi is' ask "$prefix" COMPONENTS "${built[@]}"
expect 1 "no component 'task'; there are: generator, " ask "$prefix" COMPONENTS task
mkdir merged_usr && ln -s "$prefix"/lib* merged_usr
expect 0 'mpi is' ask "$PWD/merged_usr" COMPONENTS generator
changed_prefix lean 's/set(built .*/set(built runtime)/'
expect 1 'was built without tasks' ask "$PWD/lean" COMPONENTS tasks
expect 0 'mpi is FALSE \.' ask "$PWD/lean" OPTIONAL_COMPONENTS mpi
if [[ " ${built[*]} " == *" mpi "* ]]; then
  expect 0 'mpi is TRUE with a target' ask "$prefix" OPTIONAL_COMPONENTS mpi
  changed_prefix no_mpi 's|set(mpi_files .*|set(mpi_files /absent/libmpi.so)|'
  expect 0 'mpi is FALSE \.' ask "$PWD/no_mpi"
  expect 1 '/absent/libmpi.so is missing' ask "$PWD/no_mpi" COMPONENTS mpi
fi

# What the package kernelbind-core has.
cp -rs "$prefix" core
rm -f core/lib*/{cmake/kernelbind/{mpi,sycl}-targets.cmake,kernelbind/{providers/onednn,onnx-reader}.so}
expect 0 'mpi is FALSE \.' ask "$PWD/core" OPTIONAL_COMPONENTS mpi
for layer in mpi sycl onednn onnx; do
  if [[ " ${built[*]} " == *" $layer "* ]]; then
    expect 1 "install the package kernelbind-$layer " ask "$PWD/core" COMPONENTS "$layer"
  fi
done
if [[ " ${built[*]} " == *" sycl "* ]]; then
  printf 'add_executable(app main.c)\nadd_sycl_to_target(TARGET app)\n' >>user/CMakeLists.txt
  expect 1 'add_sycl_to_target: .* install the package kernelbind-sycl' ask "$PWD/core"
fi

PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name kernelbind.pc)")
export PKG_CONFIG_PATH
for layer in builtins tasks sycl mpi openvx; do
  if [[ " ${built[*]} " == *" $layer "* ]]; then
    expect 0 "-lkernelbind-$layer .*-lkernelbind " pkg-config --libs "kernelbind-$layer"
  fi
done
