#!/usr/bin/env bash
# Times `kernelbind builtins list` on a registry of 5,000 entries, beside reading its files.
set -euo pipefail
readonly generator=$1 count=5000
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

own=$(dirname "$0")/../../../runtime/builtins/registry
text=$(<"$own/pocl.dnn.conv2d.nchw.f32.cl")
for ((index = 0; index < count; ++index)); do
  echo "${text/pocl.dnn/acme.$index}" >"$folder/$index.cl"
done

TIMEFORMAT="cat of the files: %R s"
time cat "$folder"/*.cl >/dev/null
TIMEFORMAT="builtins list of $count convolutions: %R s (%U s user, %S s system)"
time "$generator" builtins list --registry "$folder" >"$folder/listing"
grep '^Device' "$folder/listing"
(($(grep -c '^acme\.' "$folder/listing") == count))
