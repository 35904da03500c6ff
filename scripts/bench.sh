#!/usr/bin/env bash
# Runs tests/bench/NAME.sh, or each of them.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

if (($#)) && [[ ! -f tests/bench/$1.sh ]]; then
    status=2 die "there is no benchmark '$1'; there are: $(basename -s .sh tests/bench/*.sh | xargs)"
fi
need_test_build_packages
need_jdks
[[ ${1:-viewer} != viewer ]] || need_browser
configure_tests
compile "$build" all benches

# Building a large heap takes longer than a test may wait.
export REGIONSCOPE_DEADLINE=${REGIONSCOPE_DEADLINE:-900}
if (($#)); then
    exec bash "tests/bench/$1.sh" "${@:2}"
fi
for bench in tests/bench/*.sh; do
    printf '\n== %s\n' "$(basename "$bench" .sh)"
    bash "$bench"
done
