# shellcheck shell=sh disable=SC2034
# For the scripts in cli/: sets root and program, which it builds unless CLOSEBY names one.
root=$(cd "$(dirname "$0")/.." && pwd)
program=${CLOSEBY:-$root/build/cli/closeby}
[ -n "${CLOSEBY:-}" ] || make -C "$root" all >&2
