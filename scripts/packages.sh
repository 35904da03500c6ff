# shellcheck shell=bash
# The Debian and npm packages that each command needs.

# need PACKAGE...: installs those that are missing. COMMAND:PACKAGE is satisfied by COMMAND on the PATH too.
need() {
    local entry missing=() installed as_root=()
    if ! command -v dpkg-query >/dev/null; then
        say "this is not a Debian system; make sure that you have the like of: ${*#*:}"
        return
    fi
    installed=$(dpkg-query -W -f ' ${Package}=${db:Status-Status} ' "${@#*:}" 2>/dev/null || true)
    for entry in "$@"; do
        [[ $entry == *:* ]] && command -v "${entry%:*}" >/dev/null && continue
        [[ $installed == *" ${entry#*:}=installed "* ]] || missing+=("${entry#*:}")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "there is no sudo here; as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update >&2 || say "apt-get update failed; trying with the package lists at hand"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        die "could not install: ${missing[*]}"
}

need_build_packages() {
    local jdk=()
    find_jdk 17 >/dev/null || jdk=(default-jdk-headless)
    need cc:gcc libc6-dev cmake:cmake ninja:ninja-build npm:npm ca-certificates libzydis-dev libffi-dev \
        libpicocli-java libgoogle-gson-java "${jdk[@]}"
}

need_test_build_packages() {
    need_build_packages
    need libcmocka-dev libseccomp-dev junit5 libh2-java liblucene8-java liblz4-java liblz4-jni
}

need_sanitizers() {
    need clang libclang-rt-dev
}

need_jvm_test_packages() {
    need tmux:tmux numactl:numactl promtool:prometheus qemu-system-x86_64:qemu-system-x86 cpio:cpio \
        strace:strace unshare:util-linux
}

need_node_modules() {
    [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
        npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error >&2
}
