# shellcheck shell=bash
# The JDKs that the tests run on.

# find_jdk VERSION: prints its home. REGIONSCOPE_JDK_<VERSION> names one that is elsewhere.
find_jdk() {
    local version=$1 named=REGIONSCOPE_JDK_${1//./_} home
    for home in "${!named:-}" "${cache:?}/jdk-$version/lib/jvm" "$cache/jdk-$version" \
        /usr/lib/jvm/*-"$version"{,-*,.*}; do
        if [[ -n $home && -x $home/bin/javac ]]; then
            echo "$home"
            return
        fi
    done
    return 1
}

# Only Debian's unstable suite has the newest JDKs. They need its C library, so their programs are pointed at a copy.
install_new_jdk() {
    local root=$cache/unstable-jdk-$1 arch home libraries program
    arch=$(debian_arch "$(uname -m)") home=$root/usr/lib/jvm/java-$1-openjdk-$arch
    libraries=$root/usr/lib/$(uname -m)-linux-gnu
    need patchelf:patchelf
    unpack_debian "$arch" "$root" sid "openjdk-$1"-{jre,jdk}-headless libc6 libstdc++6 libgcc-s1 zlib1g
    for program in "$home"/bin/* "$home/lib/jspawnhelper"; do
        patchelf --set-interpreter "$libraries"/ld-linux-* --force-rpath --set-rpath "$libraries:$home/lib" "$program"
    done
    ln -sfn "$home" "$cache/jdk-$1"
}

install_jdk() {
    local version=$1
    if ((${version%%.*} > 25)); then
        install_new_jdk "$version"
        return
    fi
    if ! command -v micromamba >/dev/null; then
        say "JDK $version is missing: install micromamba so that it can be fetched, or set REGIONSCOPE_JDK_${version//./_}"
        return 1
    fi
    say "installing JDK $version into $cache"
    micromamba create -q -y -p "$cache/jdk-$version" -c conda-forge "openjdk=$version" >&2
}

# With REGIONSCOPE_OLD_UPDATES these stand in for their releases. They have faults that later updates mended.
declare -A old_updates=([11]=11.0.15 [17]=17.0.8 [21]=21.0.1)

# Leaves a link build/jdks/VERSION to each JDK that could be had. The harness reports the others.
need_jdks() {
    local release version home links=$REGIONSCOPE_BUILD/jdks
    mkdir -p "$links"
    for release in 8 11 17 21 25 ${REGIONSCOPE_NEW_JDKS:+26 27}; do
        version=$release
        [[ -z ${REGIONSCOPE_OLD_UPDATES:-} ]] || version=${old_updates[$release]:-$release}
        if home=$(find_jdk "$version") || { install_jdk "$version" && home=$(find_jdk "$version"); }; then
            ln -sfn "$home" "$links/$release"
        else
            rm -f "$links/$release"
        fi
    done
}
