#!/usr/bin/env bash
# Times the binding beside SciPy's cKDTree and beside C, and prints a Markdown table.
set -euo pipefail
# shellcheck source=bindings/python/setup.sh
source "$(dirname "$0")/setup.sh"

install_package "$work/site" -Cbuild-dir="$work/bench" -Ccmake.define.CLOSEBY_BUILD_SCENES=ON .
PYTHONPATH=$work/site python bindings/python/bench/bench.py \
    "$work/bench/bindings/python/libcloseby_frames.so"
