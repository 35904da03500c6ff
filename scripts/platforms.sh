# shellcheck shell=bash
# Builds of the agent for other systems than this one: an old glibc, and another processor.

OLDEST_GLIBC=2.17
own_arch=$(uname -m)

debian_arch() {
    if [[ $1 == x86_64 ]]; then echo amd64; else echo arm64; fi
}

# unpack_debian ARCH DIR SUITE PACKAGE...: unpacks Debian's packages, without what they depend on. An empty SUITE is
# this machine's. apt keeps its lists for them apart, so the machine's own packages and architectures stay as they are.
unpack_debian() {
    local arch=$1 dir=$2 suite=$3 state=${cache:?}/apt-$1${3:+-$3} deb link
    shift 3
    [[ -f $dir/unpacked && $(<"$dir/unpacked") == "$*" ]] && return
    need apt-get:apt dpkg-deb:dpkg
    local apt=(apt-get -qq -o APT::Architecture="$arch" -o APT::Architectures="$arch" -o APT::Sandbox::User="$(id -un)"
        -o Dir::State::Lists="$state/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$state"
        -o Acquire::Languages=none)
    rm -rf "$state/debs" "$dir"
    mkdir -p "$state/lists/partial" "$state/debs" "$dir"
    if [[ $suite ]]; then
        echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian $suite main" \
            >"$state/sources.list"
        apt+=(-o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null)
    fi
    say "unpacking $arch packages into $dir"
    "${apt[@]}" update 2>"$state/errors" || true # a source other than Debian's may have nothing for it
    (cd "$state/debs" && "${apt[@]}" download "$@") || die "could not download for $arch: $*: $(<"$state/errors")"
    for deb in "$state"/debs/*.deb; do
        dpkg-deb -x "$deb" "$dir"
    done
    rm -rf "$state/debs"
    # Links into /etc would lead out of the folder, and newer releases leave /lib to another package.
    while IFS= read -r link; do
        ln -sfnr "$dir$(readlink "$link")" "$link"
    done < <(find "$dir" -type l -lname '/*')
    [[ -e $dir/lib ]] || ln -s usr/lib "$dir/lib"
    echo "$*" >"$dir/unpacked"
}

# unpack_arm64_jdk VERSION SUITE: a JVM and the libraries that it needs, in $cache/arm64-jdk-VERSION.
unpack_arm64_jdk() {
    unpack_debian arm64 "$cache/arm64-jdk-$1" "$2" "openjdk-$1-jre-headless" libc6 libstdc++6 libgcc-s1 zlib1g
}

# old_sysroot ARCH: prints the folder with the oldest glibc's headers, libraries and loader. Fails without micromamba.
old_sysroot() {
    local prefix=$cache/sysroot-$1
    local sysroot=$prefix/$1-conda-linux-gnu/sysroot
    if [[ ! -f $sysroot/lib64/libc.so.6 ]]; then
        command -v micromamba >/dev/null || return 1
        say "installing glibc $OLDEST_GLIBC for $1 into $prefix"
        micromamba create -q -y -p "$prefix" -c conda-forge "sysroot_linux-${1/x86_64/64}=$OLDEST_GLIBC" >&2 || return 1
    fi
    echo "$sysroot"
}

# configure_agent ARCH: configures build/ARCH for the agent that is packaged. That tree has no Java in it.
configure_agent() {
    local arch=$1 sysroot options=(-DREGIONSCOPE_AGENT_ONLY=ON)
    sysroot=$(old_sysroot "$arch") ||
        say "without micromamba there is no glibc $OLDEST_GLIBC to build on: the $arch agent will need Debian's"
    if [[ $arch != "$own_arch" ]]; then
        [[ $arch == aarch64 ]] || die "the agent for $arch cannot be built on $own_arch"
        need gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        unpack_debian arm64 "$cache/arm64-libraries" "" libffi-dev libcmocka-dev libcmocka0 libseccomp-dev libseccomp2
        options+=(--toolchain "$PWD/cmake/aarch64.cmake" "-DCMAKE_PREFIX_PATH=$cache/arm64-libraries/usr"
            -DREGIONSCOPE_TESTS=ON)
    fi
    configure "${build:?}/$arch" "${options[@]}" "-DREGIONSCOPE_SYSROOT=$sysroot"
}

# needed_glibc FOLDER: the newest version that a library under it asks for, and at least the oldest that is tested.
needed_glibc() {
    {
        echo "$OLDEST_GLIBC"
        find "$1" -type f -name '*.so*' -exec readelf --version-info {} + | grep -oP 'Name: GLIBC_\K\S+'
    } | sort -V | tail -n 1
}
