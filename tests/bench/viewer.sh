#!/usr/bin/env bash
# Usage: ./dev bench viewer [status] [recording] [draw] [memory] [minutes=N]. docs/benchmarks.md explains them.
set -euo pipefail

rows=() minutes=()
for word in "$@"; do
    case $word in
    status | recording | draw | memory) rows+=("$word") ;;
    minutes=*) minutes=("${word#*=}") ;;
    *)
        echo "'$word' is none of status, recording, draw, memory and minutes=N" >&2
        exit 2
        ;;
    esac
done
((${#rows[@]})) || rows=(status recording draw memory)

for row in "${rows[@]}"; do
    case $row in
    status | recording) "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.ViewerBench "$row" "${minutes[@]/#/minutes=}" ;;
    *) node tests/bench/page.js "$row" "${minutes[@]}" ;;
    esac
done
