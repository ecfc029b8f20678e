#!/bin/sh
# Fuzzes the table reader under ASan and UBSan.
#   fuzz.sh           a short, seeded pass
#   fuzz.sh SECONDS   goes on from the inputs that earlier runs found
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
work=${CLOSEBY_FUZZ_DIR:-$root/build/fuzz-table}
"$root/tools/need-packages" clang libclang-rt-dev libcsv-dev g++
mkdir -p "$work/corpus"
cd "$work"

flags="-g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I$root/cli"
if [ ! -x fuzz_table ] || [ -n "$(find "$root/cli" "$root/tests/cli" -newer fuzz_table)" ]; then
    # shellcheck disable=SC2086 # The flags are separate words.
    clang++ -std=c++17 $flags -c "$root/cli/base/number.cpp"
    # shellcheck disable=SC2086
    clang -std=c11 -D_XOPEN_SOURCE=700 $flags -I"$root/include" "$root/tests/cli/fuzz_table.c" \
        "$root"/cli/table/*.c "$root"/cli/base/buffer.c "$root"/cli/base/report.c \
        "$root"/cli/base/text.c "$root"/cli/base/workers.c number.o -lcsv -o fuzz_table
fi

if [ $# -gt 0 ]; then
    exec ./fuzz_table -max_len=512 -timeout=10 -max_total_time="$1" corpus "$root/tests/cli/seeds"
fi
rm -rf fresh
mkdir fresh
./fuzz_table -max_len=512 -timeout=10 -seed=1 -runs=50000 -verbosity=0 fresh "$root/tests/cli/seeds"
