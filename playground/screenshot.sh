#!/usr/bin/env bash
# Takes docs/images/playground.png again.
set -euo pipefail
# shellcheck source=bindings/js/setup.sh
source "$(dirname "$0")/../bindings/js/setup.sh"

"$root/tools/need-packages" chromium fonts-inter pngquant
build_package
build_playground
node "$root/playground/test/screenshot.js" | pngquant --nofs 64 >"$js/build/playground.png"
mv "$js/build/playground.png" "$root/docs/images/"
