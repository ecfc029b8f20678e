#!/usr/bin/env bash
# Builds the npm package, as bindings/js/build/closeby-VERSION.tgz.
set -euo pipefail
# shellcheck source=bindings/js/setup.sh
source "$(dirname "$0")/setup.sh"

build_package
npm pack --silent --pack-destination "$js/build" "$js"
