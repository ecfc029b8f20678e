# shellcheck shell=bash
# Sourced by the other scripts: puts Node on PATH, and defines the steps that they share.

js=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$js/../..
PATH=$js/build/node/bin:$js/node_modules/.bin:$PATH

node_is_recent() {
    command -v npm >/dev/null &&
        printf '%s\n' v20.19.0 "$(node --version)" | sort --check=quiet --version-sort
}

if ! node_is_recent; then
    if ! command -v micromamba >/dev/null; then
        echo "This needs Node.js 20.19 or later with npm, or micromamba to install them." >&2
        exit 1
    fi
    echo "Installing Node.js from conda-forge into $js/build/node" >&2
    micromamba create --yes --quiet --prefix "$js/build/node" --channel conda-forge nodejs >&2
    hash -r
fi

# Installs the npm packages of the current folder, unless they are up to date.
install_packages() {
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --loglevel=error
}

build_package() (
    cd "$js" || exit
    "$root/tools/need-packages" make cmake clang lld llvm wasi-libc libclang-rt-dev-wasm32
    install_packages
    cmake -S . -B build --log-level=WARNING -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_TOOLCHAIN_FILE="$root/cmake/toolchains/wasm.cmake"
    cmake --build build --parallel "${JOBS:-$(getconf _NPROCESSORS_ONLN)}"
    rm -rf dist
    tsc
    cp build/closeby.wasm "$root/LICENSE" dist/
)

build_playground() (
    cd "$root/playground" || exit
    install_packages
    npx vite build --logLevel warn
)
