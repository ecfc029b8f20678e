#!/usr/bin/env bash
# Measures, and rewrites the tables of docs/performance.md. A table whose run fails stays as it was.
#
#   bench/update-page.sh [SECTION]... [FILE.csv[:RADIUS[:K]]]...
#
# A section is one that the page has markers for. With none, all are refreshed; `files` only if
# there are files. CLOSEBY_BENCH names a built closeby_bench to use.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
page=$root/docs/performance.md

hardware() {
    lscpu | awk -F': +' '
        { gsub(/^ +/, "", $1); fact[$1] = $2 }
        END { printf "%s (family %s), %s cores, L2 %s, L3 %s.\n", fact["Model name"],
                     fact["CPU family"], fact["CPU(s)"], fact["L2 cache"], fact["L3 cache"] }'
    echo "$(cc --version | head -n 1)."
}

measure() {
    case $1 in
    hardware) hardware ;;
    avx2) "$bench" frames --simd avx2 ;;
    files) "$bench" "${files[@]}" ;;
    defaults | matrix) "$bench" "$1" --top 6 ;;
    cli) "$root/cli/bench.sh" ;;
    csharp | python | js) "$root/bindings/$1/bench.sh" ;;
    *) "$bench" "$1" ;;
    esac
}

replace() {
    local text
    text=$(TABLE=$2 awk -v begin="<!-- begin $1 -->" -v end="<!-- end $1 -->" '
        $0 == end { inside = 0 }
        !inside { print }
        $0 == begin { print "\n" ENVIRON["TABLE"] "\n"; inside = 1 }' "$page")
    printf '%s\n' "$text" >"$page"
}

mapfile -t known < <(sed -n 's/^<!-- begin \(.*\) -->$/\1/p' "$page")
sections=()
files=()
for word in "$@"; do
    if [[ $word == *.csv* ]]; then
        files+=("$word")
    elif [[ " ${known[*]} " == *" $word "* ]]; then
        sections+=("$word")
    else
        echo "$0: '$word' is no CSV file and none of: ${known[*]}" >&2
        exit 2
    fi
done
((${#sections[@]})) || sections=("${known[@]}")

bench=${CLOSEBY_BENCH:-$root/build/bench/closeby_bench}
[[ -v CLOSEBY_BENCH ]] || make -C "$root" bench ARGS=--help >&2

status=0
for section in "${sections[@]}"; do
    if [[ $section == files && ${#files[@]} == 0 ]]; then
        echo "files: left as it was, since no CSV file was given" >&2
    elif echo "$section ..." >&2 && table=$(measure "$section"); then
        replace "$section" "$table"
    else
        echo "$section: failed, and was left as it was" >&2
        status=1
    fi
done
exit $status
