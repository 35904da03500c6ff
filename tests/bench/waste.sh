#!/usr/bin/env bash
# Usage: ./dev bench waste [ROW...] [SETTING=VALUE...]. docs/benchmarks.md lists them.
set -euo pipefail
library=$(bash tests/peers/visualvm.sh)
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.WasteBench "library=$library" "$@"
