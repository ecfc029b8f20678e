#!/usr/bin/env bash
# Runs the tests on an instrumented library, and fails if they reach under 95% of its lines. A line
# that is compiled for several engines counts once. The report is $BUILD/coverage/report.txt.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/need-packages gcc cmake libcmocka-dev gcovr

dir=${BUILD:-build}/coverage
cmake -S . -B "$dir" --log-level=WARNING -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=Coverage \
    -DCMAKE_C_FLAGS='-Og -fno-inline --coverage' -DCLOSEBY_BUILD_TESTS=ON -DCLOSEBY_BUILD_CLI=OFF \
    -DCLOSEBY_BUILD_SHARED=OFF
cmake --build "$dir"
find "$dir" -name '*.gcda' -delete
ctest --test-dir "$dir" --output-on-failure --label-exclude slow
gcovr --root . --filter src/ --fail-under-line 95 --print-summary --output "$dir/report.txt" \
    "$dir/CMakeFiles/closeby.dir"
