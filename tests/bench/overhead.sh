#!/usr/bin/env bash
# What the agent costs with default options. `./dev bench overhead --help` lists the parts and options.
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.overhead.OverheadBench "$@"
