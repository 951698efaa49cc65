#!/usr/bin/env bash
# usage: ways.sh BUILD_FOLDER WAY
# Gets kernelbind in one way, then generates, builds and runs main_job outside the checkout.
set -euo pipefail
build=$(realpath "$1")
here=$(realpath "$(dirname "$0")")
readonly build here sources=${here%/tests/projects} way=$2
readonly -a no_layers=(-DKERNELBIND_WITH_{TASKS,SYCL,MPI,METACL,ONEDNN,ONNX}"=OFF")
readonly -a quickly=(-G Ninja --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Debug
  -DCMAKE_CXX_FLAGS_DEBUG=-O0)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "$way: $*" >&2
  exit 1
}

launcher=()
main_job() {
  cp -r "$here/main_job" project
  cmake -S project -B project/build "${quickly[@]}" --log-level=WARNING "$@"
  cmake --build project/build
  rm project/blas.cl
  "${launcher[@]}" project/build/app
}

# main_job_with PREFIX [CMAKE_OPTION...]
main_job_with() {
  main_job "-DCMAKE_PREFIX_PATH=$1" "-DFROM_PREFIX=$1" "${@:2}"
  # The command must find its ONNX plug-in from wherever it is.
  local relu=/usr/share/libonnx-testdata/data/node/test_relu
  if [[ -e $1/bin/kernelbind && -e $build/lib/kernelbind/onnx-reader.so ]]; then
    "$1/bin/kernelbind" onnx "$relu/model.onnx" --check "$relu/test_data_set_0"
  fi
}

pack() { cpack --config "$build/CPackConfig.cmake" -G "$1" -B "$scratch" "${@:2}"; }

as_root() {
  set -- env DEBIAN_FRONTEND=noninteractive "$@"
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

way_install() {
  cmake --install "$build" --prefix first >/dev/null
  mv first moved
  main_job_with "$scratch/moved"
}

way_tarball() {
  pack TGZ
  mkdir unpacked
  tar -xf kernelbind-*.tar.gz -C unpacked --strip-components=1
  main_job_with "$scratch/unpacked"
}

way_deb() {
  ! dpkg-query -W -f '${db:Status-Status}' kernelbind 2>/dev/null | grep -qx installed ||
    fail "kernelbind is installed already, and this test would remove it"
  pack DEB
  chmod a+rx . # apt reads the file as another user.
  trap 'as_root dpkg --purge kernelbind; rm -rf "$scratch"' EXIT
  as_root apt-get install -y -qq --no-install-recommends ./kernelbind_*.deb
  main_job_with /usr
  as_root apt-get purge -y -qq kernelbind
  trap 'rm -rf "$scratch"' EXIT
  local left
  left=$(find /usr/{bin,include,lib,share} /var/lib/dpkg/info -iname '*kernelbind*')
  [[ -z $left ]] || fail "its removal left $left"
}

# What can be checked of the .deb without root.
way_deb_unpacked() {
  pack DEB -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd
  local depends name
  depends=$(dpkg-deb --field kernelbind_*.deb Depends)
  for name in libstdc++6 libfmt libopencl opencl-dev; do
    [[ $depends == *"$name"* ]] || fail "$name is missing from Depends: $depends"
  done
  dpkg-deb --extract kernelbind_*.deb root
  ls root/usr/share/{man/man1/kernelbind.1.gz,zsh/vendor-completions/_kernelbind}
  main_job_with "$scratch/root/usr"
}

way_subdirectory() { main_job "-DFROM_FOLDER=$sources" "${no_layers[@]}"; }

way_fetch() { main_job "-DFROM_GIT=file://$sources" "-DCOMMIT=$(git -C "$sources" rev-parse HEAD)"; }

way_without_llvm() {
  main_job "-DFROM_FOLDER=$sources" "-DKERNELBIND_GENERATOR=$build/bin/kernelbind" \
    -DCMAKE_DISABLE_FIND_PACKAGE_{LLVM,fmt}=ON "${no_layers[@]}"
}

# Unpacks Debian's packages for arm64 in a folder, with lists of its own, so the system's stay as
# they are.
make_arm64_root() {
  mkdir -p apt/{lists,archives}/partial
  touch apt/status
  local package apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State=$scratch/apt" -o "Dir::State::status=$scratch/apt/status"
    -o "Dir::Cache=$scratch/apt" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=1)
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends "${@:2}"
  for package in apt/archives/*.deb; do dpkg-deb --extract "$package" "$1"; done
}

# Oclgrind is the driver, as it needs no linker for the target.
way_cross() {
  local root=$scratch/arm64
  make_arm64_root "$root" ocl-icd-opencl-dev oclgrind
  cat >toolchain.cmake <<END
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_FIND_ROOT_PATH "$root")
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
END
  local cross=(--toolchain "$scratch/toolchain.cmake")
  cmake -S "$sources" -B runtime "${quickly[@]}" "${cross[@]}" -DKERNELBIND_WARNINGS_AS_ERRORS=ON
  cmake --build runtime
  cmake --install runtime --prefix "$root/usr/local" >/dev/null

  mkdir vendors
  echo /usr/lib/oclgrind/liboclgrind-rt-icd.so >vendors/oclgrind.icd
  launcher=(qemu-aarch64 -L "$root" -E "OCL_ICD_VENDORS=$scratch/vendors/" -E KERNELBIND_CACHE_DIR=)
  main_job_with "$root/usr/local" "${cross[@]}" "-DKERNELBIND_GENERATOR=$build/bin/kernelbind"
}

[[ $(type -t "way_$way") == function ]] || fail "there is no such way"
"way_$way"
