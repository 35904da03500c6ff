# shellcheck shell=bash
# The Debian and npm packages that each command needs.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/regionscope

apt_get_as_root() {
    local as_root=()
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "there is no sudo here; as root, run: apt-get $*"
        as_root=(sudo)
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

update_package_lists() {
    [[ ${lists_updated:-} ]] || apt_get_as_root update || say "apt-get update failed; using the lists at hand"
    lists_updated=yes
}

# need PACKAGE...: installs those that are missing. COMMAND:PACKAGE is satisfied by COMMAND on the PATH too.
need() {
    local entry missing=() installed
    installed=$(dpkg-query -W -f ' ${Package}=${db:Status-Status} ' "${@#*:}" 2>/dev/null || true)
    for entry in "$@"; do
        [[ $entry == *:* ]] && command -v "${entry%:*}" >/dev/null && continue
        [[ $installed == *" ${entry#*:}=installed "* ]] || missing+=("${entry#*:}")
    done
    ((${#missing[@]})) || return 0

    if ! command -v apt-get >/dev/null; then
        say "there is no apt-get here; going on in the hope that you have the like of: ${missing[*]}"
        return
    fi
    say "installing ${missing[*]}"
    update_package_lists
    apt_get_as_root install -y --no-install-recommends "${missing[@]}" || die "could not install: ${missing[*]}"
}

# Unpacked into the cache, since installing the package would start a server that listens on every address.
need_prometheus() {
    local dir=$cache/prometheus
    PATH=$PATH:$dir/usr/bin
    ! command -v prometheus promtool >/dev/null && command -v apt-get >/dev/null || return 0
    say "unpacking prometheus into $dir"
    update_package_lists
    mkdir -p "$dir"
    (cd "$dir" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download prometheus &&
        dpkg-deb -x prometheus_*.deb . && rm prometheus_*.deb)
}

need_build_packages() {
    local jdk=() decoder=()
    [[ $(uname -m) != x86_64 ]] || decoder=(libzydis-dev)
    find_jdk 17 >/dev/null || jdk=(default-jdk-headless)
    need cc:gcc libc6-dev cmake:cmake ninja:ninja-build npm:npm ca-certificates "${decoder[@]}" libffi-dev \
        libpicocli-java libgoogle-gson-java "${jdk[@]}"
}

need_test_build_packages() {
    need_build_packages
    need libcmocka-dev libseccomp-dev junit5 libh2-java liblucene8-java liblz4-java liblz4-jni
    need libtomcat10-embed-java libtomcat10-java libnetty-java binutils-aarch64-linux-gnu libc6-dev-arm64-cross
}

need_sanitizers() {
    need clang libclang-rt-dev
}

need_jvm_test_packages() {
    need libjemalloc2 libtcmalloc-minimal4
    need tmux:tmux numactl:numactl qemu-system-x86_64:qemu-system-x86 strace:strace unshare:util-linux locales
    need_prometheus
}

need_node_modules() {
    [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
        npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error >&2
}

need_browser() {
    need chromium:chromium firefox-esr:firefox-esr fonts-dejavu-core
    need_node_modules
}
