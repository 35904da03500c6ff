#!/usr/bin/env bash
# Usage: ./dev bench native [JDK]. The cost of the Java API, the pin hooks and a wrapped call.
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.NativeBench "$@"
