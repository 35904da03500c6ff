# shellcheck shell=bash
# What the scripts of ./dev share: installing what is missing, and building.
set -euo pipefail
cd "$REGIONSCOPE_SOURCE"
build=$REGIONSCOPE_BUILD
ulimit -c 0

say() { echo "dev: $*" >&2; }
die() {
    say "$*"
    exit "${status:-1}"
}

# shellcheck source=scripts/packages.sh
source scripts/packages.sh
# shellcheck source=scripts/jdks.sh
source scripts/jdks.sh
# shellcheck source=scripts/platforms.sh
source scripts/platforms.sh

# configure DIR [CMAKE OPTION...]: runs CMake unless DIR was configured with these options.
configure() {
    local dir=$1
    shift
    [[ -f $dir/build.ninja && -f $dir/options && $(<"$dir/options") == "$*" ]] && return
    JAVA_HOME=$(find_jdk 17 || echo "${JAVA_HOME:-}") cmake -S . -B "$dir" -G Ninja --log-level=WARNING "$@" >/dev/null
    echo "$*" >"$dir/options"
}

# compile DIR TARGET...: says nothing unless a compiler does.
compile() {
    local dir=$1
    shift
    ninja -C "$dir" --quiet -j "$(nproc)" "$@" 2>&1 | sed -E '/^(ninja: (Entering|no work)|-- )/d' >&2
}

build_product() {
    need_build_packages
    [[ -f $build/build.ninja ]] || configure "$build"
    compile "$build" all
}

configure_tests() {
    need_test_build_packages
    configure "$build" -DREGIONSCOPE_TESTS=ON
}
