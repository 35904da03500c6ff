#!/usr/bin/env bash
# Finds a leak in a small shop and writes a report of it; then looks at an H2 database on G1 and on ZGC.
# The agent has its default options, and never stops these JVMs.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build_product
need libh2-java

demo=$build/demo
regionscope=$build/bin/regionscope
jdk_bin=$(dirname "$(sed -n 's/^Java_JAVAC_EXECUTABLE:FILEPATH=//p' "$build/CMakeCache.txt")")
rm -rf "$demo"
mkdir -p "$demo"
"$jdk_bin/javac" -d "$demo" tests/jvm/programs/{PageLeak,H2Work}.java

announce() { printf '\n$ %s\n' "${*//"$PWD"\//}"; }
show() {
    announce regionscope "$@"
    "$regionscope" "$@"
}

pid=''
trap '[[ -z $pid ]] || kill "$pid" 2>/dev/null || true' EXIT

# A program that waits for the end of its input runs until it is stopped.
mkfifo "$demo/input"
exec 3<>"$demo/input"

start() {
    local java=(-cp "$demo:/usr/share/java/h2.jar" "$@")
    announce java "${java[@]}" '&'
    "$jdk_bin/java" "${java[@]}" <&3 >"$demo/output" &
    pid=$!
}

# await PATTERN: until the JVM's status has it, for two minutes at most.
await() {
    for _ in {1..120}; do
        [[ $("$regionscope" status "$pid" --json 2>/dev/null) =~ $1 ]] && return
        kill -0 "$pid" 2>/dev/null || die "the JVM has ended"
        sleep 1
    done
    die "gave up waiting for $1"
}

stop() {
    kill "$pid"
    wait "$pid" || true
    pid=''
}

start -XX:+UseG1GC -Xmx256m PageLeak 2500
echo "The shop never forgets a cart, and runs without the agent. The answer takes about forty seconds."
until grep -qs ready "$demo/output"; do
    kill -0 "$pid" 2>/dev/null || die "the JVM has ended"
    sleep 0.2
done
show why "$pid"
show record "$pid" -o "$demo/leak.rec" --duration 10s
stop
show report "$demo/leak.rec" -o "$demo/report.html"

for collector in G1 Z; do
    start "-agentpath:$build/lib/libregionscope.so" "-XX:+Use${collector}GC" -Xmx512m "-Xlog:safepoint:file=$demo/safepoints" H2Work 10000 forever
    echo "Four threads fill a table and query it. Waiting for a survey that has seen it full."
    await '"name":"org\.h2\.result\.DefaultRow","objects":([3-9][0-9]{4})'
    await '"name":"org\.h2\.result\.DefaultRow\.data"'
    show scan "$pid" --last -n 5
    show holders "$pid" -n 5
    stop
    printf "\nSafepoints of the agent's, by the JVM's log: %s\n" "$(grep -c HeapWalk "$demo/safepoints" || true)"
done

printf '\nOpen this in a browser to see the leak:\n%s\n' "$demo/report.html"
