# shellcheck shell=bash
# For scripts whose first argument is the folder lib/kernelbind/metacl.
set -euo pipefail

home=$1
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export here PATH=$home/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect STATUS TEXT COMMAND...
expect() {
  local status=0 output
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] ||
    fail "'${*:3}' should give $1 and '$2', but gave $status and: $output"
}
