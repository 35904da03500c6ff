#!/usr/bin/env bash
# What the agent costs with default options. `./dev bench overhead --help` lists the parts and options.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need perf:linux-perf
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.overhead.OverheadBench "$@"
