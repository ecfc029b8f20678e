#!/usr/bin/env bash
# Builds, lints and tests the npm package and the playground.
set -euo pipefail
# shellcheck source=bindings/js/setup.sh
source "$(dirname "$0")/setup.sh"

check() (
    cd "$1"
    prettier --log-level warn --check .
    tsc --noEmit
    eslint .
    node --expose-gc --test --test-reporter=spec test/*.test.js
)

command -v "${CHROMIUM:-chromium}" >/dev/null || "$root/tools/need-packages" chromium
build_package
check "$js"
build_playground
check "$root/playground"
