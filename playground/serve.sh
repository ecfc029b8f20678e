#!/usr/bin/env bash
# Builds the playground and serves it on localhost. Arguments, such as --port 8000, go to Vite.
set -euo pipefail
# shellcheck source=bindings/js/setup.sh
source "$(dirname "$0")/../bindings/js/setup.sh"

build_package
build_playground
cd "$root/playground"
exec npx vite preview "$@"
