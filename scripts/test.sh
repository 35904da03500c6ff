#!/usr/bin/env bash
# Runs the suites or tests that are named, or all of them, and adds up their results.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

export REGIONSCOPE_ASSERT=1
passed=0 failed=0 skipped=0
failures=()
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# tally NAME STATUS PASSED FAILED SKIPPED. A runner that died, or ran nothing, counts as a failure.
tally() {
    local bad=${4:-0}
    if ((bad == 0 && ($2 != 0 || ${3:-0} + ${5:-0} == 0))); then bad=1; fi
    ((bad == 0)) || failures+=("$1")
    passed=$((passed + ${3:-0})) failed=$((failed + bad)) skipped=$((skipped + ${5:-0}))
}

# run_c LABEL DIR NAME...
run_c() {
    local label=$1 dir=$2 name result ok not_ok skips
    shift 2
    (($#)) || return 0
    compile "$dir" "${@/#/unit-}"
    for name in "$@"; do
        result=0
        CMOCKA_MESSAGE_OUTPUT=TAP "$dir/tests/unit/$name" >"$log" 2>&1 || result=$?
        skips=$(grep -cE '^(not )?ok .*# SKIP' "$log" || true)
        ok=$(grep -v '# SKIP' "$log" | grep -c '^ok ' || true)
        not_ok=$(grep -v '# SKIP' "$log" | grep -c '^not ok ' || true)
        if ((result == 0)); then
            echo "ok    $label $name ($ok cases)"
            grep '# SKIP' "$log" || true
        else
            echo "FAIL  $label $name (exit status $result)"
            cat "$log"
        fi
        tally "$label:$name" "$result" "$ok" "$not_ok" "$skips"
    done
}

# run_c_suite SUITE [NAME...]
run_c_suite() {
    local suite=$1 dir=$build pattern='*_test.c' sanitizers=address,undefined names=("${@:2}")
    [[ $suite != tsan ]] || pattern='*_race_test.c' sanitizers=thread
    if [[ $suite == unit ]]; then
        configure_tests
    else
        dir=$build/$suite
        need_test_build_packages
        need_sanitizers
        configure "$dir" -DREGIONSCOPE_TESTS=ON -DCMAKE_C_COMPILER=clang "-DREGIONSCOPE_SANITIZE=$sanitizers"
    fi
    ((${#names[@]})) || mapfile -t names < <(find tests/unit -name "$pattern" -printf '%f\n' | sed 's/\.c$//' | sort)
    run_c "$suite" "$dir" "${names[@]}"
}

prepare_jvms() {
    need_test_build_packages
    need_jdks
    configure_tests
}

run_jvm() {
    local result=0 counts=()
    prepare_jvms
    need_jvm_test_packages
    compile "$build" all jvm-tests
    : >"$log"
    "$build/tests/harness" regionscope.support.Runner "$log" "$@" || result=$?
    read -ra counts <"$log" || true
    tally jvm "$result" "${counts[@]}"
    mapfile -t -s 1 -O "${#failures[@]}" failures <"$log"
}

run_browser() {
    local result=0 counts=()
    prepare_jvms
    need_browser
    compile "$build" all programs
    node --test --test-concurrency=1 --test-reporter=spec --test-reporter-destination=stdout \
        --test-reporter=tap --test-reporter-destination="$log" tests/browser/*test.*js || result=$?
    mapfile -t counts < <(sed -nE 's/^# (pass|fail|skipped) //p' "$log")
    tally browser "$result" "${counts[@]}"
}

# The quick form: one JVM, and of its tests one class for each main subject.
quick=(unit Holders Estimate#itIsClose Scan Collections Counters Options Threads HoldersCommand ViewerText Metrics)
case ${1:-} in
quick)
    export REGIONSCOPE_JDKS=17 REGIONSCOPE_COLLECTORS=g1
    set -- "${quick[@]}" "${@:2}"
    ;;
full)
    export REGIONSCOPE_FULL=1
    shift
    ;;
old-updates)
    export REGIONSCOPE_OLD_UPDATES=1 REGIONSCOPE_JDKS=${REGIONSCOPE_JDKS:-11,17,21}
    shift
    (($#)) || set -- Redefinition Allocations Collections BlackBox Scan Survey
    ;;
new-jdks)
    export REGIONSCOPE_NEW_JDKS=1 REGIONSCOPE_FULL=1 REGIONSCOPE_JDKS=${REGIONSCOPE_JDKS:-26,27}
    shift
    (($#)) || set -- ScanMatrix HiddenRoots Estimate Collections Phases LostTime Allocations OutOfMemory MemoryParts Pins
    ;;
aarch64) exec scripts/aarch64.sh "${@:2}" ;;
esac
(($#)) || set -- unit asan tsan jvm browser
java_tests=()
for name in "$@"; do
    suite=unit
    [[ $name != asan:* && $name != tsan:* ]] || suite=${name%%:*} name=${name#*:}
    class=${name%%#*}
    case $name in
    unit | asan | tsan) run_c_suite "$name" ;;
    jvm) run_jvm ;;
    browser) run_browser ;;
    *)
        if [[ -f tests/unit/${name%_test}_test.c ]]; then
            run_c_suite "$suite" "${name%_test}_test"
        elif file=$(find tests/jvm/regionscope tests/bench -iname "${class%Test}Test.java" | grep -m1 .); then
            java_tests+=("$(basename "$file" .java)${name#"$class"}")
        else
            status=2 die "there is no test '$name' in tests/unit or tests/jvm"
        fi
        ;;
    esac
done
((${#java_tests[@]} == 0)) || run_jvm "${java_tests[@]}"

((failed == 0)) || printf 'FAIL  %s\n' "${failures[@]}"
echo "$passed passed, $failed failed, $skipped skipped"
((failed == 0))
