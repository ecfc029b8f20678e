#!/usr/bin/env bash
# Usage: bindings/csharp/test.sh
# Lints the binding, packs it, and tests the two packages in a folder outside the checkout: the Unity
# package's sources and plug-in on Mono, and the NuGet package on .NET.
set -euo pipefail
# shellcheck source=bindings/csharp/setup.sh
source "$(dirname "$0")/setup.sh"
need_mono
"$root/tools/need-packages" libnunit-framework2.6.3-cil
export NUNIT=${NUNIT:-/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll}

echo "== Format, analyzers and packages"
(cd "$here" && dotnet format whitespace --folder --verify-no-changes)
"$here/pack.sh"

away=$(mktemp -d)
trap 'rm -rf "$away"' EXIT
cd "$away"
cp -R "$here"/{tests,global.json,Directory.Build.props} "$NUNIT" .
export NUGET_PACKAGES=$away/nuget

echo "== The Unity package's layout and sample"
tar -xzf "$out"/packages/*.tgz
for manifest in package/package.json package/Runtime/*.asmdef package/Samples~/*/*.asmdef; do
    python3 -m json.tool "$manifest" >/dev/null
done
# Each asset has a .meta with a guid of its own.
assets=$(find package -mindepth 1 ! -name '*.meta' ! -name '*~' | wc -l)
guids=$(grep -rhE '^guid: [0-9a-f]{32}$' --include='*.meta' package | sort -u | wc -l)
((assets == guids)) || { echo "$assets assets have $guids guids" >&2 && exit 1; }
mono_compile -target:library -out:Closeby.Runtime.dll -recurse:'package/Runtime/*.cs'
mono_compile -target:library -out:Horde.dll -r:Closeby.Runtime.dll package/Samples~/Horde/*.cs tests/unity/*.cs

echo "== Mono"
plugin=$away/package/Plugins/linux-x64/libcloseby.so
[[ $(uname -m) == x86_64 ]] || plugin=$build/libcloseby.so
mono_compile -out:Tests.exe -r:Closeby.Runtime.dll -r:"$NUNIT" tests/*.cs
LD_LIBRARY_PATH=$(dirname "$plugin") mono Tests.exe "$root"

echo "== Mono, with the library inside the process, as on iOS"
mono_compile -target:library -out:Closeby.Runtime.dll -define:UNITY_IOS -recurse:'package/Runtime/*.cs'
LD_PRELOAD=$plugin mono Tests.exe "$root" HashTests

echo "== .NET"
msbuild build "$away/tests/Tests.csproj" --output "$away/dotnet"
dotnet dotnet/Tests.dll "$root"

echo "== The samples in the docs"
# A csharp block is a whole program. If a text block comes next, that is what it prints.
find "$root" "$root/docs" -maxdepth 1 -name '*.md' -exec cat {} + | awk '
     /^```csharp$/ { name = "tests/samples/" ++count; file = name ".cs"; next }
     /^```text$/ && name { file = name ".txt"; name = ""; next }
     /^```/ { file = ""; next }
     /^#/ && !file { name = "" }
     file { print > file }'
for sample in tests/samples/*.cs; do
    msbuild build "$away/tests/samples/Sample.csproj" -p:Sample="$away/$sample" --output "$away/sample"
    dotnet sample/Sample.dll >printed
    [[ ! -e ${sample%.cs}.txt ]] || diff "${sample%.cs}.txt" printed
    echo "sample $(basename "$sample" .cs) passed"
done
