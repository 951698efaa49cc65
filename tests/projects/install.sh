#!/usr/bin/env bash
# usage: install.sh BUILD_FOLDER PREFIX
# Installs elsewhere and moves the result, so that nothing can depend on where it was installed.
set -euo pipefail
readonly build=$1 prefix=$2

rm -rf "$prefix" "$prefix.first"
cmake --install "$build" --prefix "$prefix.first" >/dev/null
mv "$prefix.first" "$prefix"
"$prefix/bin/kernelbind" --version
