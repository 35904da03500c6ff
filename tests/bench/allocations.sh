#!/usr/bin/env bash
# Usage: ./dev bench allocations [JDK [SECONDS]]. How right the allocation sites are, and what sampling them costs.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need perf:linux-perf
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.overhead.AllocationsBench "$@"
