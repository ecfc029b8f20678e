#!/usr/bin/env bash
# Usage: bindings/csharp/bench.sh
# Prints a Markdown table of frame times from C#, on .NET and on Mono, beside the same frames in C.
set -euo pipefail
# shellcheck source=bindings/csharp/setup.sh
source "$(dirname "$0")/setup.sh"
need_mono
build_library

bench=$out/bench
{
    msbuild build "$here/bench/Bench.csproj" --output "$bench" --artifacts-path "$out/dotnet"
    mono_compile -out:"$bench/MonoBench.exe" -recurse:"$here/Runtime/*.cs" "$here"/bench/*.cs
    cc -std=c11 -O2 -ffp-contract=off -shared -fPIC -I"$root/include" -I"$root/scenes" -o "$bench/libframes.so" \
        "$here/../frames.c" "$root"/scenes/*.c -L"$build" -lcloseby -lm
} >&2

export LD_LIBRARY_PATH=$bench:$build
echo "| Job | C# | C | Ratio | Target | Verdict |"
echo "|---|---|---|---|---|---|"
dotnet "$bench/Bench.dll" .NET
mono "$bench/MonoBench.exe" Mono
