#!/bin/sh
# Prints a Markdown table: `closeby pairs` on one and ten million rows, beside NumPy and SciPy.
# PYTHON names an interpreter that has those two. The default is Debian's.
set -eu
# shellcheck source=cli/scripts/build.sh
. "$(dirname "$0")/scripts/build.sh"

[ -n "${PYTHON:-}" ] || "$root/tools/need-packages" python3-numpy python3-scipy
"${PYTHON:-/usr/bin/python3}" "$root/cli/scripts/bench.py" "$program"
