#!/usr/bin/env bash
# Usage: ./dev bench verdict [GROUP | CASE | SETTING=VALUE]... docs/benchmarks.md lists them.
# The cases that need a library from Debian are in tests/corpus, and only this builds them.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need libguava-java libcaffeine-java libdropwizard-metrics-java libclojure-java libactivemq-java libzookeeper-java
libraries=$REGIONSCOPE_BUILD/bench-verdict
mkdir -p "$libraries"
for jar in guava caffeine metrics-core clojure activemq-broker activemq-client geronimo-jms_1.1_spec \
    geronimo-j2ee-management-1.1-spec hawtbuf zookeeper zookeeper-jute slf4j-api slf4j-nop; do
    libraries+=:/usr/share/java/$jar.jar
done
"$(find_jdk 17)/bin/javac" -nowarn -proc:none --release 11 -d "${libraries%%:*}" \
    -cp "$libraries:$(<"$REGIONSCOPE_BUILD/tests/programs.classpath")" tests/corpus/cases/*.java
exec "$REGIONSCOPE_BUILD/tests/harness" regionscope.bench.verdict.VerdictBench "libraries=$libraries" "$@"
