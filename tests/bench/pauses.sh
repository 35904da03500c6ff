#!/usr/bin/env bash
# Usage: ./dev bench pauses [JDK]. What the agent adds to the collector's pauses, with little of a large heap in use.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

java=$REGIONSCOPE_BUILD/jdks/${1:-25}/bin/java
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# pauses FLAG...: the microseconds of each pause in 40 concurrent cycles.
pauses() {
    { echo keep 200000 && for _ in {1..40}; do printf 'small 2\ngc\n'; done; } |
        "$java" -Xms64m -XX:+ExplicitGCInvokesConcurrent "-Xlog:safepoint:file=$log::filecount=0" "$@" \
            -cp "$REGIONSCOPE_BUILD/tests/programs.jar" Collecting >/dev/null
    sed -nE 's/.*"(Shenandoah|G1|Z|X).*At safepoint: ([0-9]+)[0-9]{3} ns.*/\2/p' "$log"
}

median() {
    sort -n | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

printf '%-12s %-6s %10s %12s   (median pause in µs; target: what is added does not grow with -Xmx)\n' \
    collector -Xmx 'no agent' regionscope
for collector in Shenandoah G1 Z; do
    for size in 4g 256g 1t; do
        flags=("-XX:+Use${collector}GC" "-Xmx$size")
        without='' with=''
        for _ in 1 2 3; do
            without+=$(pauses "${flags[@]}")$'\n'
            with+=$(pauses "${flags[@]}" "-agentpath:$REGIONSCOPE_BUILD/lib/libregionscope.so")$'\n'
        done
        printf '%-12s %-6s %10s %12s\n' "$collector" "$size" "$(printf %s "$without" | median)" \
            "$(printf %s "$with" | median)"
    done
done
