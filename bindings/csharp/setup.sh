# shellcheck shell=bash
# Sourced by the scripts beside it: finds or installs the tools, and builds the native library.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
build=${CLOSEBY_BUILD_DIR:-$root/build}
out=$build/csharp
mkdir -p "$out"

# Version 8 comes with the .NET Standard 2.1 reference that Unity's profile needs, so no build fetches anything.
if ! dotnet --list-sdks 2>/dev/null | grep -q '^8\.'; then
    export DOTNET_ROOT=$out/sdk/lib/dotnet
    if [[ ! -x $DOTNET_ROOT/dotnet ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "Put the .NET 8 SDK on PATH, or micromamba, which can install it from conda-forge." >&2
            exit 1
        fi
        echo "Installing the .NET 8 SDK from conda-forge into $out/sdk" >&2
        micromamba create --yes --quiet --prefix "$out/sdk" --override-channels -c conda-forge dotnet-sdk=8 >&2
    fi
    PATH=$DOTNET_ROOT:$PATH
fi
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_LTTNG=0
export DOTNET_CLI_HOME=$out/home

# Usage: msbuild VERB PROJECT [OPTION...]. The only source of packages is the one that pack.sh fills.
msbuild() {
    mkdir -p "$out/packages"
    (cd "$(dirname "$2")" && dotnet "$@" --configuration Release --source "$out/packages" -p:NuGetAudit=false \
        --disable-build-servers --nologo --verbosity quiet -consoleLoggerParameters:NoSummary)
}

need_mono() {
    "$root/tools/need-packages" mono-mcs libmono-system-numerics4.0-cil
}

mono_compile() {
    mcs -langversion:latest -unsafe -optimize -warnaserror -r:System.Numerics "$@"
}

# Brings the shared library up to date, which costs nothing after `make test`.
build_library() {
    "$root/tools/need-packages" gcc libc6-dev make cmake
    [[ -f $build/CMakeCache.txt ]] || cmake -S "$root" -B "$build" --log-level=WARNING
    cmake --build "$build" --target closeby_shared --parallel "$(getconf _NPROCESSORS_ONLN)"
} >&2
