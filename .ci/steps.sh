# shellcheck shell=bash
# The steps of .ci/run. Each keeps to one core, and to its own folder in $BUILD.

native=$CLOSEBY_BUILD_DIR
hashes=$PWD/tests/hash/expected.txt
strict=(-Wall -Wextra -Wpedantic -Werror)

# build NAME [CMAKE OPTION...]: builds the project in $BUILD/NAME, and sets $dir to that.
build() {
    dir=$BUILD/$1
    cmake -S . -B "$dir" --no-warn-unused-cli -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
        -DCLOSEBY_BUILD_TESTS=ON "${@:2}"
    cmake --build "$dir"
}

# fresh_folder: sets $dir to an empty folder outside the checkout, which lasts as long as the step.
fresh_folder() {
    dir=$(mktemp -d)
    # shellcheck disable=SC2064 # Expanded now, on purpose.
    trap "rm -rf '$dir'" EXIT
}

# check_hash COMMAND...
check_hash() {
    "$@" | tr -d '\r' | diff - "$hashes"
}

# check_platform TESTS_FOLDER SUFFIX BEST_BACK_END [EMULATOR...]
check_platform() {
    "${@:4}" "$1/simd/closeby_simd_test$2" ${3:+"$3"}
    check_hash "${@:4}" "$1/closeby_hash$2"
    "${@:4}" "$1/closeby_oracle$2" --quick
}

# ---- Sanitizers, fuzzing and coverage ------------------------------------------------------------

run_tests() {
    ctest --test-dir "$dir" --output-on-failure --no-tests=error "$@"
}

# __NO_INLINE__ leaves inlining to the compiler, which makes a build three times as quick.
quick_to_build="-O1 -g1 -D__NO_INLINE__"

step_address_sanitizer() {
    local flags="$quick_to_build -fsanitize=address,undefined -fno-sanitize-recover=all"
    build asan -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=Sanitize -DCMAKE_C_FLAGS="$flags" \
        -DCLOSEBY_BUILD_CLI=ON -DCLOSEBY_BUILD_SHARED=OFF
    run_tests --label-exclude slow
}

step_thread_sanitizer() {
    build tsan -DCMAKE_BUILD_TYPE=Sanitize -DCLOSEBY_BUILD_CLI=OFF -DCLOSEBY_BUILD_SHARED=OFF \
        -DCMAKE_C_FLAGS="$quick_to_build -fsanitize=thread"
    run_tests --label-regex threads
}

step_fuzz() {
    tests/fuzz/run.sh
    tests/cli/fuzz.sh
}

step_coverage() {
    tests/coverage.sh
}

# ---- Platforms -----------------------------------------------------------------------------------

step_old_cpus() {
    check_platform "$native/tests" "" sse2 qemu-x86_64 -cpu Nehalem
    qemu-x86_64 -cpu Haswell "$native/tests/simd/closeby_simd_test" avx2
    # AVX2 in the CPU, but no way for the operating system to save its registers.
    qemu-x86_64 -cpu Haswell,-xsave "$native/tests/simd/closeby_simd_test" sse2
}

step_aarch64() {
    build aarch64 --toolchain cmake/toolchains/aarch64.cmake
    check_platform "$dir/tests" "" neon qemu-aarch64 -L /usr/aarch64-linux-gnu
}

step_wasm() {
    build wasm --toolchain cmake/toolchains/wasm.cmake
    check_platform "$dir/tests" .wasm wasm node --no-warnings tools/run-wasi.mjs
}

step_windows() {
    build windows --toolchain cmake/toolchains/mingw.cmake
    export WINEPREFIX=$dir/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    check_platform "$dir/tests" .exe "" wine
    lacks_instruction x86_64-w64-mingw32-objdump "$dir/libcloseby.a" 'vmov(ap[sd]|dqa)'

    link_runners x86_64-w64-mingw32-gcc "$dir/closeby.dll"
    check_hash wine "$dir/hash.exe"
    wine "$dir/oracle.exe" --quick
    x86_64-w64-mingw32-objdump -p "$dir/closeby.dll" |
        sed -nE '/Name Pointer\] Table/,/^$/s/.*[0-9]\] //p' | sort | diff - <(public_functions)
    wineserver --wait
}

# ---- Ways to install -----------------------------------------------------------------------------

# lacks_instruction OBJDUMP FILE PATTERN
lacks_instruction() {
    "$1" --disassemble --no-show-raw-insn "$2" >"$2.s"
    if grep -E -m 5 "\s$3" "$2.s"; then return 1; fi
}

# link_runners COMPILER LIBRARY: makes $dir/hash and $dir/oracle.
link_runners() {
    for runner in hash oracle; do
        "$1" -O2 -ffp-contract=off -Iinclude -Itests "tests/$runner"/*.c tests/support/*.c "$2" \
            -lm -o "$dir/$runner"
    done
}

public_functions() {
    grep '^CLOSEBY_API ' include/closeby.h | grep -oE 'closeby_\w+\(' | tr -d '(' | sort
}

# c_samples MARKDOWN_FILE PREFIX: writes its C samples to PREFIX1.c, PREFIX2.c, ...
c_samples() {
    awk -v prefix="$2" '/^```/ { file = /^```c$/ ? prefix (++count) ".c" : ""; next }
                        file { print >file }' "$1"
}

# A fresh folder with a user's project, whose example.c is the first sample in the README.
consumer_folder() {
    fresh_folder
    cp .ci/consumer/CMakeLists.txt "$dir"
    c_samples README.md "$dir/sample"
    mv "$dir/sample1.c" "$dir/example.c"
}

step_package() {
    consumer_folder
    cpack --config "$native/CPackConfig.cmake" -B "$dir/package"
    mkdir "$dir/prefix"
    tar -xf "$dir"/package/*.tar.gz -C "$dir/prefix" --strip-components=1
    nm --dynamic --defined-only --just-symbols "$dir/prefix/lib/libcloseby.so" | sort |
        diff - <(public_functions)

    cd "$dir" || return
    prefix/bin/closeby --version
    test -s prefix/share/man/man1/closeby.1
    cmake -S . -B build -DCMAKE_PREFIX_PATH="$dir/prefix"
    cmake --build build
    build/example
    build/example_shared

    export PKG_CONFIG_PATH=$dir/prefix/lib/pkgconfig
    # shellcheck disable=SC2046 # One word per flag.
    cc example.c $(pkg-config --cflags --libs closeby) -o shared
    LD_LIBRARY_PATH=prefix/lib ./shared
    # shellcheck disable=SC2046
    cc -static example.c $(pkg-config --static --cflags --libs closeby) -o static
    ./static
}

# With Clang and no C++ compiler, in a game that is built with -ffast-math. The library that comes
# of it is also the one that the oracle checks for Clang.
step_fetch_content() {
    consumer_folder
    CC=clang CXX=false cmake -S "$dir" -B "$dir/build" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS=-ffast-math -DCMAKE_COMPILE_WARNING_AS_ERROR=ON \
        -DCLOSEBY_URL="file://$PWD" -DCLOSEBY_TAG="$(git rev-parse HEAD)"
    cmake --build "$dir/build" | tee "$dir/log"
    diff <(sed -n 's/.*Built target //p' "$dir/log") <(printf '%s\n' closeby example)
    "$dir/build/example"

    link_runners clang "$dir/build/_deps/closeby-build/libcloseby.a"
    check_hash "$dir/hash"
    "$dir/oracle"
}

# check_pair COMPILER FLAG...
check_pair() {
    consumer_folder
    tools/amalgamate.py "$dir"
    (cd "$dir" && "$@" "${strict[@]}" -c closeby.c && "$@" -I. example.c closeby.o -lm && ./a.out)
    lacks_instruction objdump "$dir/closeby.o" 'vfn?m(add|sub)'
    link_runners "$1" "$dir/closeby.o"
    check_hash "$dir/hash"
}

step_pair_plain() {
    check_pair cc -O2
    # It still chooses at run time.
    grep -q zmm "$dir/closeby.o.s"
    check_hash qemu-x86_64 -cpu Nehalem "$dir/hash"

    for compiler in gcc clang; do
        if $compiler -ffast-math -E "$dir/closeby.c" >/dev/null 2>"$dir/refusal"; then return 1; fi
        grep 'without -ffast-math' "$dir/refusal"
    done
    for compiler in clang "clang --target=wasm32-wasi -msimd128" aarch64-linux-gnu-gcc \
        x86_64-w64-mingw32-gcc; do
        $compiler "${strict[@]}" -fsyntax-only "$dir/closeby.c"
    done
}

step_pair_native() {
    check_pair gcc -std=gnu11 -O3 -march=native
}

step_samples() {
    fresh_folder
    for page in README.md docs/*.md; do
        c_samples "$page" "$dir/$(basename "$page" .md)-"
    done
    for sample in "$dir"/*.c; do
        cc -std=c11 "${strict[@]}" -Iinclude "$sample" "$native/libcloseby.a" -lm -o "$dir/sample"
        (cd "$dir" && ./sample)
    done
}

step_header() {
    for compiler in gcc clang; do
        $compiler -x c -std=c99 "${strict[@]}" -fsyntax-only include/closeby.h
        $compiler -x c++ -std=c++11 "${strict[@]}" -fsyntax-only include/closeby.h
    done
}

# Timings on a shared machine mean little. This checks that closeby and its peers agree.
step_bench() {
    dir=$BUILD/bench
    cmake -S . -B "$dir" -DCLOSEBY_BUILD_BENCH=ON -DCMAKE_COMPILE_WARNING_AS_ERROR=ON
    cmake --build "$dir" --target closeby_bench
    "$dir/bench/closeby_bench" frames -r '1k ' -s 0 --must-finish
    "$dir/bench/closeby_bench" singles -r 'crowd 10k' -s 0 --must-finish
    # Every query and update, single ones too, beside every peer.
    "$dir/bench/closeby_bench" matrix -r ' 100,' -r '1 thread, auto' -s 0 --top 0 --must-finish
}

# ---- Bindings ------------------------------------------------------------------------------------

step_csharp() { make test-csharp; }
step_js() { make test-js; }

# The binding's environment also has the linters for the project's other Python.
step_python() {
    make test-python
    # shellcheck source=bindings/python/setup.sh
    source bindings/python/setup.sh
    # The command line's tests use unittest, not pytest, and hold text in other scripts.
    git ls-files -z '*.py' ':!bindings/python' | xargs -0 ruff check --ignore PT,RUF001
    git ls-files -z '*.py' ':!bindings/python' | xargs -0 ruff format --check
    git ls-files -z '*.py' ':!bindings/python' ':!tests' | xargs -0 mypy --cache-dir "$BUILD/mypy"
}

# ---- Lint ----------------------------------------------------------------------------------------

step_format() {
    git ls-files -z '*.c' '*.h' '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
    git ls-files -z '*.sh' .ci/run tools/need-packages | xargs -0 shellcheck --external-sources
}

# tidy COMPILER_FLAG...: checks the files that are named on standard input.
tidy() {
    xargs -I {} clang-tidy --quiet {} -- -std=c11 -Wall -Wextra -Wno-missing-field-initializers \
        -Iinclude -Iscenes "$@"
}

step_tidy() {
    local status=0
    # Two engines show every line of the templates, and tests/simd shows the other x86 back ends.
    git ls-files 'src/*.c' tests/simd/main.c ':!src/engines' | tidy -Isrc || status=1
    printf 'src/engines/%s.c\n' float_avx2 double_scalar | tidy -Isrc || status=1
    for back_end in sse2 avx512; do
        tidy -Isrc -march=skylake-avx512 -DBACK_END="\"simd/$back_end.h\"" -DREAL_BITS=32 \
            -DCHECK_OPERATIONS=check <<<tests/simd/operations.c || status=1
    done
    git ls-files 'cli/*.c' 'tests/cli/*.c' | tidy -Icli -D_XOPEN_SOURCE=700 || status=1
    # shellcheck disable=SC2046 # One word per flag.
    git ls-files 'bindings/python/*.c' |
        tidy $(pkg-config --cflags-only-I python3 | sed 's/-I/-isystem/g') || status=1
    git ls-files '*.c' ':!src' ':!cli' ':!tests/cli' ':!tests/simd' ':!bindings/python' |
        tidy -Itests || status=1
    return $status
}
