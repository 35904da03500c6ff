#!/usr/bin/env bash
# Usage: ./dev bench memory [planted | servers [SECONDS] | cost | kill]. docs/benchmarks.md has the methods.
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.MemoryBench "$@"
