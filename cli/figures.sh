#!/bin/sh
# Makes the pictures in docs/images again, and the figures in docs/grid-or-tree.md. The figures
# hold times, so the machine should be quiet.
set -eu
# shellcheck source=cli/scripts/build.sh
. "$(dirname "$0")/scripts/build.sh"

PATH=$(dirname "$program"):$PATH
cd "$root/docs/images"
closeby draw --scene plazas --count 5000 --capacity 6 --view 0,700,2236,1500 --at 1010,1130 \
    --radius 130 --size 900 --out hero.svg
closeby crowd --agents 2000 --svg crowd.svg >/dev/null
python3 "$root/cli/scripts/rerun.py" ../grid.md ../tree.md ../grid-or-tree.md
