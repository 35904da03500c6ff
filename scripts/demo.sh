#!/usr/bin/env bash
# Runs an H2 database under the agent, shows what the viewer sees in it, and writes a report.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build_product
need libh2-java

demo=$build/demo
regionscope=$build/bin/regionscope
jdk_bin=$(dirname "$(sed -n 's/^Java_JAVAC_EXECUTABLE:FILEPATH=//p' "$build/CMakeCache.txt")")
rm -rf "$demo"
mkdir -p "$demo"
"$jdk_bin/javac" -d "$demo" tests/jvm/programs/H2Work.java

announce() { printf '\n$ %s\n' "${*//"$PWD"\//}"; }
show() {
    announce regionscope "$@"
    "$regionscope" "$@"
}

java=("-agentpath:$build/lib/libregionscope.so" -XX:+UseG1GC -Xmx512m -cp "$demo:/usr/share/java/h2.jar"
    H2Work 40000 forever)
announce java "${java[@]}" '&'
"$jdk_bin/java" "${java[@]}" &
pid=$!
trap 'kill $pid 2>/dev/null && wait $pid || true' EXIT
for _ in {1..50}; do
    "$regionscope" status $pid >/dev/null 2>&1 && break
    kill -0 $pid 2>/dev/null || die "the database did not start"
    sleep 0.2
done

announce regionscope record $pid -o "$demo/h2.rec" '&'
"$regionscope" record $pid -o "$demo/h2.rec" >/dev/null 2>&1 &
recorder=$!
echo "Four threads are filling a table and querying it. Watching them for ten seconds."
sleep 10

show scan $pid --max-pause 10s
show hot $pid
show advise $pid
show status $pid

# The recorder ends with the JVM.
kill $pid
wait $pid || true
trap - EXIT
wait $recorder || die "the recording failed"
show report "$demo/h2.rec" -o "$demo/report.html"
printf '\nOpen this in a browser:\n%s\n' "$demo/report.html"
