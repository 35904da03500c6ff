#!/usr/bin/env bash
# Usage: ./dev bench advice [speed|quality]. docs/benchmarks.md has the method.
set -euo pipefail

case ${1-} in
  '' | speed | quality) ;;
  *) echo "usage: ./dev bench advice [speed|quality]" >&2; exit 2 ;;
esac
[[ ${1-} == quality ]] || "$REGIONSCOPE_BUILD/tests/bench/advice_speed"
[[ ${1-} != speed ]] || exit 0

tables=$REGIONSCOPE_BUILD/bench-advice
mkdir -p "$tables"
"$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.AdviceBench "$tables"
"$REGIONSCOPE_BUILD/tests/bench/advice_quality" "$tables"/*.table
