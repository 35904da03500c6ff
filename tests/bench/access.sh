#!/usr/bin/env bash
# Usage: ./dev bench access [filter|yield|finding|padding]. docs/benchmarks.md has the method.
set -euo pipefail

case ${1-} in
  '' | filter | yield | finding | padding) ;;
  *) echo "usage: ./dev bench access [filter|yield|finding|padding]" >&2; exit 2 ;;
esac
for part in ${1:-filter yield finding padding}; do
  if [[ $part == filter ]]; then
    "$REGIONSCOPE_BUILD/tests/bench/access_filter"
  else
    "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.AccessBench "$part"
  fi
  echo
done
