#!/usr/bin/env bash
# Usage: ./dev bench scan [ROW...] [SETTING=VALUE...]. docs/benchmarks.md lists them.
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.ScanBench "$@"
