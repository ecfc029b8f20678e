#!/usr/bin/env bash
# Prints a Markdown table of closeby's times beside those of kdbush, flatbush and d3-quadtree.
set -euo pipefail
# shellcheck source=bindings/js/setup.sh
source "$(dirname "$0")/setup.sh"

build_package >&2
node "$js/bench/main.js" "$@"
