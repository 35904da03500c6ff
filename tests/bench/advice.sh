#!/usr/bin/env bash
# Usage: ./dev bench advice [speed | quality | growth [RUNS] | loop [KIND...]]. docs/benchmarks.md has the methods.
set -euo pipefail

benches=$REGIONSCOPE_BUILD/tests/bench
harness=$REGIONSCOPE_BUILD/tests/harness

run() {
  case $1 in
    speed) "$benches/advice_speed" ;;
    quality)
      local tables=$REGIONSCOPE_BUILD/bench-advice
      mkdir -p "$tables"
      "$harness" regionscope.bench.AdviceBench "$tables"
      "$benches/advice_quality" "$tables"/*.table
      ;;
    growth) "$benches/growth_rates" "${@:2}" ;;
    loop) "$harness" regionscope.bench.AdviceLoopBench "${@:2}" ;;
    *) echo "usage: ./dev bench advice [speed | quality | growth [RUNS] | loop [KIND...]]" >&2; exit 2 ;;
  esac
}

if (($#)); then
  run "$@"
else
  for part in speed quality growth loop; do run "$part"; done
fi
