# shellcheck shell=bash
# For test.sh and bench.sh: goes to the repository's root, and puts the tools on PATH.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
work=$PWD/build-python
tools/need-packages gcc libc6-dev make cmake git

if ! cmp -s bindings/python/environment.yml "$work/environment.yml"; then
    if ! command -v micromamba >/dev/null; then
        echo "The Python tools come from conda-forge: put micromamba on PATH." >&2
        exit 1
    fi
    echo "Installing the packages of bindings/python/environment.yml in $work/env" >&2
    micromamba create --quiet --yes --prefix "$work/env" --file bindings/python/environment.yml >&2
    cp bindings/python/environment.yml "$work"
fi
export PATH=$work/env/bin:$PATH

# install_package FOLDER PIP_ARGUMENT...: builds with the tools at hand, and fetches nothing.
install_package() {
    python -m pip install --quiet --no-build-isolation --no-deps --no-index --no-cache-dir \
        --root-user-action=ignore --upgrade --target "$@" >&2
}
