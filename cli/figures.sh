#!/bin/sh
# Makes the pictures in docs/images again, and the figures in docs/grid-or-tree.md. The figures
# hold times, so the machine should be quiet.
set -eu
# shellcheck source=cli/scripts/build.sh
. "$(dirname "$0")/scripts/build.sh"

PATH=$(dirname "$program"):$PATH
cd "$root/docs/images"
closeby draw --scene clusters --count 3000 --capacity 4 --view 384,896,1536,1408 --at 800,1120 \
    --radius 95 --size 900 --out hero.svg
closeby crowd --agents 2000 --svg crowd.svg >/dev/null
python3 "$root/cli/scripts/rerun.py" ../grid.md ../tree.md ../grid-or-tree.md
