#!/usr/bin/env bash
# Usage: bindings/csharp/pack.sh [RID=LIBRARY...]
# Makes the NuGet and Unity packages in build/csharp/packages. They hold the native libraries that are
# named, such as win-x64=path/closeby.dll, or else this machine's.
set -euo pipefail
# shellcheck source=bindings/csharp/setup.sh
source "$(dirname "$0")/setup.sh"
"$root/tools/need-packages" python3

if (($# == 0)); then
    build_library
    case $(uname -sm) in
    "Linux x86_64") set -- "linux-x64=$build/libcloseby.so" ;;
    "Linux aarch64") set -- "linux-arm64=$build/libcloseby.so" ;;
    "Darwin arm64") set -- "osx-arm64=$build/libcloseby.dylib" ;;
    *) echo "Name the native library for this machine: pack.sh RID=LIBRARY" >&2 && exit 1 ;;
    esac
fi

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
unity=$stage/package

# Unity ignores any file of an installed package that has no .meta beside it. The guid follows from the
# path, so that references to an asset survive an upgrade.
write_meta() {
    local guid
    guid=$(printf 'closeby/%s' "${1#"$unity"/}" | cmake -E md5sum /dev/stdin)
    printf 'fileFormatVersion: 2\nguid: %s\n' "${guid%% *}"
    if [[ -d $1 ]]; then echo "folderAsset: yes"; fi
} >"$1.meta"

# Usage: write_plugin_meta FILE "PLATFORM[,SETTING...]"...
write_plugin_meta() {
    local file=$1 platform parts setting
    shift
    write_meta "$file"
    {
        printf 'PluginImporter:\n  serializedVersion: 2\n  platformData:\n'
        printf '  - first:\n      Any: \n    second:\n      enabled: 0\n      settings: {}\n'
        for platform; do
            IFS=, read -ra parts <<<"$platform"
            printf '  - first:\n      %s\n    second:\n      enabled: 1\n      settings:' "${parts[0]}"
            ((${#parts[@]} > 1)) || printf ' {}'
            for setting in "${parts[@]:1}"; do printf '\n        %s' "$setting"; done
            echo
        done
    } >>"$file.meta"
}

add_library() {
    local rid=${1%%=*} library=${1#*=} name=libcloseby.so platforms=()
    local editor="Editor: Editor,DefaultValueInitialized: true"
    case $rid in
    linux-x64) platforms=("$editor,OS: Linux,CPU: x86_64" "Standalone: Linux64,CPU: x86_64") ;;
    linux-arm64) ;; # For NuGet alone.
    android-arm64) platforms=("Android: Android,CPU: ARM64") ;;
    win-x64) name=closeby.dll platforms=("$editor,OS: Windows,CPU: x86_64" "Standalone: Win64,CPU: x86_64") ;;
    osx-arm64) name=libcloseby.dylib platforms=("$editor,OS: OSX,CPU: ARM64" "Standalone: OSXUniversal,CPU: ARM64") ;;
    osx) name=libcloseby.dylib platforms=("$editor,OS: OSX,CPU: AnyCPU" "Standalone: OSXUniversal,CPU: AnyCPU") ;;
    *) echo "Unknown RID '$rid'. Use linux-x64, linux-arm64, android-arm64, win-x64, osx-arm64 or osx." >&2 && exit 1 ;;
    esac
    mkdir -p "$stage/runtimes/$rid/native"
    cp "$library" "$stage/runtimes/$rid/native/$name"
    if ((${#platforms[@]} > 0)); then
        mkdir -p "$unity/Plugins/$rid"
        cp "$library" "$unity/Plugins/$rid/$name"
        write_plugin_meta "$unity/Plugins/$rid/$name" "${platforms[@]}"
    fi
}

cp -R "$here/unity" "$unity"
cp -R "$here/Runtime" "$unity/Runtime"
cp "$root/LICENSE" "$unity/LICENSE.md"
cp "$root/docs/csharp.md" "$unity/README.md"
for library; do add_library "$library"; done

# Where Unity links statically, it compiles the library from source.
"$root/tools/amalgamate.py" "$unity/Plugins/Source" >&2
for source in "$unity"/Plugins/Source/closeby.[ch]; do
    write_plugin_meta "$source" "iPhone: iOS" "WebGL: WebGL"
done

find "$unity" -mindepth 1 ! -name '*.meta' ! -name '*~' | while read -r asset; do
    [[ -e $asset.meta ]] || write_meta "$asset"
done

rm -rf "$out/packages"
msbuild pack "$here/Closeby.csproj" -p:Runtimes="$stage/runtimes" --output "$out/packages" --artifacts-path "$out/dotnet" >&2
version=$(sed -n 's/.*"version": "\(.*\)".*/\1/p' "$unity/package.json")
tar -czf "$out/packages/org.closeby.closeby-$version.tgz" -C "$stage" package
printf '%s\n' "$out"/packages/*
