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
main_job_with() { main_job "-DCMAKE_PREFIX_PATH=$1" "-DFROM_PREFIX=$1" "${@:2}"; }

readonly relu=/usr/share/libonnx-testdata/data/node/test_relu
readonly large_libraries='mpi|dnnl|onnx|protobuf|clang|llvm'

# The command must find its ONNX plug-in from wherever it is.
model_with() {
  [[ ! -e $build/lib/kernelbind/onnx-reader.so ]] ||
    "$1/bin/kernelbind" onnx "$relu/model.onnx" --check "$relu/test_data_set_0"
}

# asks_for PACKAGE COMMAND...
asks_for() {
  local printed
  ! printed=$("${@:2}" 2>&1) || fail "${*:2} ran without $1"
  [[ $printed == *"install the package $1"* ]] || fail "${*:2} did not ask for $1: $printed"
}

core_alone_with() {
  main_job_with "$1"
  asks_for kernelbind-sycl "$1/bin/kernelbind" sycl project/main.cpp
  [[ ! -e $build/lib/kernelbind/onnx-reader.so ]] ||
    asks_for kernelbind-onnx "$1/bin/kernelbind" "$relu/model.onnx"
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
  model_with "$scratch/moved"
}

way_tarball() {
  pack TGZ
  mkdir unpacked
  tar -xf kernelbind-*.tar.gz -C unpacked --strip-components=1
  model_with "$scratch/unpacked"
  # Where the large libraries are absent, only the files that link them may stop working.
  local file needed
  while read -r file; do
    needed=$(readelf --dynamic "$file" | grep NEEDED)
    grep -qiE "$large_libraries" <<<"$needed" || continue
    [[ $file =~ /(libkernelbind-mpi\.so.*|onednn\.so|onnx-reader\.so|sycl-outliner)$ ]] ||
      fail "$file links a large library: $needed"
    rm "$file"
  done < <(find unpacked/{bin,lib*} -type f \( -executable -o -name '*.so*' \))
  rm -f unpacked/lib*/cmake/kernelbind/mpi-targets*.cmake
  core_alone_with "$scratch/unpacked"
}

purge_packages() {
  local file names=()
  for file in kernelbind_*.deb; do names+=("$(dpkg-deb --field "$file" Package)"); done
  as_root dpkg --purge "${names[@]}"
}

way_deb() {
  ! dpkg-query -W -f '${db:Status-Status}\n' 'kernelbind*' 2>/dev/null | grep -x installed >/dev/null ||
    fail "kernelbind is installed already, and this test would remove it"
  pack DEB
  chmod a+rx . # apt reads the files as another user.
  trap 'purge_packages; rm -rf "$scratch"' EXIT
  as_root apt-get install -y -qq --no-install-recommends ./kernelbind_core_*.deb
  core_alone_with /usr
  as_root apt-get install -y -qq --no-install-recommends ./kernelbind_*.deb
  model_with /usr
  purge_packages
  trap 'rm -rf "$scratch"' EXIT
  local left
  left=$(find /usr/{bin,include,lib,share} /var/lib/dpkg/info -iname '*kernelbind*')
  [[ -z $left ]] || fail "its removal left $left"
}

# has_field FILE FIELD TEXT
has_field() {
  local value
  value=$(dpkg-deb --field "$1" "$2")
  [[ $value == *"$3"* ]] || fail "'$3' is missing from the $2 of $1: $value"
}

# What can be checked of the packages without root.
way_deb_unpacked() {
  # A search for dependencies takes seconds, so of the layers only one has it here.
  pack DEB -D CPACK_DEBIAN_COMPRESSION_TYPE=zstd -D CPACK_DEBIAN_PACKAGE_SHLIBDEPS=OFF \
    -D CPACK_DEBIAN_CORE_PACKAGE_SHLIBDEPS=ON -D CPACK_DEBIAN_MPI_PACKAGE_SHLIBDEPS=ON
  local core=(kernelbind_core_*.deb) whole=(kernelbind_[0-9]*.deb) parts=(kernelbind_[a-z]*.deb)
  local name part version
  for name in libstdc++6 libfmt libopencl opencl-dev; do has_field "${core[0]}" Depends "$name"; done
  ! dpkg-deb --field "${core[0]}" Depends Recommends | grep -iE "$large_libraries|kernelbind" ||
    fail "the core pulls in more than it needs"
  dpkg-deb --contents "${whole[0]}" | grep -v '/$' || fail "dpkg would forget an empty package"
  for part in "${parts[@]}"; do
    name=$(dpkg-deb --field "$part" Package) version=$(dpkg-deb --field "$part" Version)
    # An upgrade from the single package of release 0.1 must bring in every part.
    has_field "${whole[0]}" Depends "$name (= $version)"
    has_field "$part" Breaks "kernelbind (<< $version)"
    has_field "$part" Replaces "kernelbind (<< $version)"
    [[ $part == "${core[0]}" ]] || has_field "$part" Depends "kernelbind-core (= $version)"
  done

  dpkg-deb --vextract "${core[0]}" root >files
  ls root/usr/share/{man/man1/kernelbind.1.gz,zsh/vendor-completions/_kernelbind}
  core_alone_with "$scratch/root/usr"
  for part in kernelbind_*.deb; do
    [[ $part == "${core[0]}" ]] || dpkg-deb --vextract "$part" root >>files
  done
  ! grep -v '/$' files | sort | uniq --repeated | grep . || fail "these files are in two packages"
  model_with "$scratch/root/usr"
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
