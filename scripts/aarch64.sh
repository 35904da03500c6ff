#!/usr/bin/env bash
# Tests the packaged aarch64 agent under qemu-user: the unit tests, and the main job on Debian's arm64 JVM.
# Its long form takes more tests, every collector of five JDKs, a real kernel, and larger pages.
# With names, it runs those unit or JVM tests only.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ $own_arch != aarch64 ]] || die "this machine needs no emulator: run ./dev test"
cross=$build/aarch64
declare -A suite_of=([17]='')
long=${REGIONSCOPE_SOAK:-}
if [[ $long ]]; then
    suite_of+=([8]=sid [11]=bullseye [21]=trixie [25]=trixie)
    # Every pair of JDK and collector, but each test in its short form: the emulator is slow enough.
    unset REGIONSCOPE_SOAK
    export REGIONSCOPE_FULL=1
fi
failures=()

# An emulated JDK: its java is the arm64 one, and its other tools are this machine's.
make_jdk() {
    local version=$1 root=$cache/arm64-jdk-$1 bin=$cross/jdks/$1/bin
    unpack_arm64_jdk "$version" "${suite_of[$version]}"
    mkdir -p "$bin"
    ln -sf "$build/jdks/$version/bin/"{jcmd,jstat} "$bin"
    # The emulator's default processor has every extension, and some of them make it many times slower.
    printf '#!/usr/bin/env bash\nexec qemu-aarch64 -cpu neoverse-n1 -L %q %q "$@"\n' \
        "$root" "$root/usr/lib/jvm/java-$version-openjdk-arm64/bin/java" >"$bin/java"
    chmod +x "$bin/java"
}

run_unit_tests() {
    local name output
    compile "$cross" "${@/#/unit-}"
    for name in "$@"; do
        if output=$(timeout 900 qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu "$cross/tests/unit/$name" 2>&1); then
            echo "ok    aarch64 $name"
        else
            printf 'FAIL  aarch64 %s\n%s\n' "$name" "$output"
            failures+=("$name")
        fi
    done
}

# The harness runs on this machine's Java, and finds in the cross tree all that an ordinary one has.
run_jvm_tests() {
    local version jdks
    need_jdks
    configure_tests
    compile "$build" all jvm-tests
    compile "$cross" jvm-tests
    cp -r "$build/bin" "$build/share" "$cross/"
    ln -sf "$build/tests/programs.classpath" "$cross/tests/"
    jdks=${REGIONSCOPE_JDKS:-${!suite_of[*]}}
    for version in ${jdks//,/ }; do
        [[ -v suite_of[$version] ]] || status=2 die "JDK $version is not among the emulated ones: ${!suite_of[*]}"
        make_jdk "$version"
    done
    REGIONSCOPE_SUBJECT=$cross REGIONSCOPE_JDKS=$jdks "$build/tests/harness" regionscope.support.Runner /dev/null "$@" ||
        failures+=(jvm)
}

# No kernel of Debian's has pages of 64 KiB, but the emulator can pretend.
run_with_largest_pages() {
    make_jdk 17
    local -x QEMU_PAGESIZE=65536
    [[ $("$cross/jdks/17/bin/java" -Xlog:pagesize -version 2>&1) == *page_size=64K* ]] ||
        die "this qemu-aarch64 ignores QEMU_PAGESIZE"
    echo "With pages of 64 KiB:"
    REGIONSCOPE_JDKS=17 run_jvm_tests MainJobTest
}

need qemu-aarch64:qemu-user readelf:binutils
need_test_build_packages
configure_agent aarch64
compile "$cross" regionscope

unit_tests=() jvm_tests=()
for name in "$@"; do
    if [[ -f tests/unit/${name%_test}_test.c ]]; then unit_tests+=("${name%_test}_test"); else jvm_tests+=("$name"); fi
done
if (($# == 0)); then
    mapfile -t unit_tests < <(basename -s .c tests/unit/*_test.c)
    jvm_tests=(CrossPackagesTest MainJobTest)
    [[ -z $long ]] || jvm_tests+=(LargePagesTest ScanMatrixTest#agreesWith NativeCallsTest#everyNative
        PinsTest#openAndFinished)
fi
((${#unit_tests[@]} == 0)) || run_unit_tests "${unit_tests[@]}"
((${#jvm_tests[@]} == 0)) || run_jvm_tests "${jvm_tests[@]}"
if [[ $long ]] && (($# == 0)); then run_with_largest_pages; fi
((${#failures[@]} == 0)) || die "failed on aarch64: ${failures[*]}"
