#!/usr/bin/env bash
# Usage: bindings/python/test.sh [PYTEST ARGUMENT...]
# Lints the binding, installs it from a git URL, and tests that copy outside the checkout.
set -euo pipefail
# shellcheck source=bindings/python/setup.sh
source "$(dirname "$0")/setup.sh"
root=$PWD

ruff check bindings/python
ruff format --check bindings/python
mypy --cache-dir "$work/mypy" bindings/python/closeby bindings/python/bench

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT

# A repository of the files as they are now, so that what is tested includes uncommitted changes.
snapshot() {
    git -C "$root" --git-dir="$outside/closeby.git" --work-tree="$root" \
        -c user.name=closeby -c user.email= -c commit.gpgsign=false "$@"
}
git init --quiet --bare "$outside/closeby.git"
snapshot add .
snapshot commit --quiet --no-verify --message "The work tree"
install_package "$outside/site" -Ccmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON \
    "git+file://$outside/closeby.git"

cd "$outside"
PYTHONPATH=$outside/site python -X dev -m pytest --quiet -p no:cacheprovider \
    "$root/bindings/python/tests" "$@"
