#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [LIBFUZZER OPTION...]
# Fuzzes sequences of calls against the oracle, under AddressSanitizer and UBSan. The default is a
# short pass from a fixed seed; `-seed=0 -runs=-1 -max_total_time=600` makes a long one. The corpus,
# and any input that fails, go to $BUILD/fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools/need-packages clang libclang-rt-dev cmake libcmocka-dev

dir=${BUILD:-build}/fuzz
flags='-O1 -fno-inline -gline-tables-only'
flags+=' -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
# Tracing each comparison of floats makes the kernels several times slower, and guides nothing.
flags+=' -fno-sanitize-coverage=trace-cmp'
cmake -S . -B "$dir" --log-level=WARNING -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_C_FLAGS="$flags" -DCLOSEBY_BUILD_TESTS=ON -DCLOSEBY_BUILD_CLI=OFF
cmake --build "$dir" --target closeby_fuzz_calls

mkdir -p "$dir/corpus"
"$dir/tests/closeby_fuzz_calls" -seed=1 -runs=2000 -max_len=2048 -len_control=0 -timeout=60 \
    -artifact_prefix="$dir/" "$@" "$dir/corpus"
