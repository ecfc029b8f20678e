#!/usr/bin/env bash
# Runs the tests on an instrumented library, and fails if they reach under 95% of its lines. A line
# that is compiled for several engines counts once. Those missed go to $BUILD/coverage/missed.txt.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/need-packages gcc cmake libcmocka-dev

dir=${BUILD:-build}/coverage
cmake -S . -B "$dir" --log-level=WARNING -DCMAKE_C_COMPILER=gcc -DCMAKE_BUILD_TYPE=Coverage \
    -DCMAKE_C_FLAGS='-Og -fno-inline --coverage' -DCLOSEBY_BUILD_TESTS=ON -DCLOSEBY_BUILD_CLI=OFF \
    -DCLOSEBY_BUILD_SHARED=OFF
cmake --build "$dir"
find "$dir" -name '*.gcda' -delete

# Atomic counters are slow, and on one core the plain ones hardly ever race.
core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
taskset --cpu-list "$core" ctest --test-dir "$dir" --output-on-failure --label-exclude slow

# Not gcovr: version 5 cannot merge functions that each back end defines anew.
# A line of gcov is COUNT:LINE:TEXT.
find "$dir/CMakeFiles/closeby.dir" -name '*.gcno' -exec gcov --stdout {} \; 2>/dev/null |
    awk -F: -v root="$PWD/src/" -v missed="$dir/missed.txt" '
        $3 == "Source" { file = $4 }
        index(file, root) == 1 && $1 ~ /[0-9#*]$/ && $2 > 0 { hits[file ":" $2 + 0] += $1 + 0 > 0 }
        END {
            printf "" >missed
            for (line in hits) {
                total++
                if (hits[line]) covered++; else print line >missed
            }
            if (!total) {
                print "gcov counted no line of src/"
                exit 1
            }
            printf "%d of %d lines covered: %.1f%%\n", covered, total, 100 * covered / total
            exit covered < 0.95 * total
        }'
