#!/usr/bin/env bash
# Writes a relocatable tarball and a .deb for each processor into dist/, or into the folder given.
# REGIONSCOPE_ARCHES=x86_64 or aarch64 narrows that.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

out=$(cd "$OLDPWD" && realpath -m "${1:-$REGIONSCOPE_SOURCE/dist}")
wanted=${REGIONSCOPE_ARCHES:-${own_arch/x86_64/x86_64,aarch64}}
IFS=', ' read -ra arches <<<"${wanted,,}"
arches=("${arches[@]/amd64/x86_64}") arches=("${arches[@]/arm64/aarch64}")
for arch in "${arches[@]}"; do
    [[ $arch == x86_64 || $arch == aarch64 ]] || status=2 die "REGIONSCOPE_ARCHES has '$arch'; use x86_64 or aarch64"
done

need dpkg-deb:dpkg readelf:binutils
build_product
[[ -d $build/npm/node_modules/uplot ]] || die "the build lacks uPlot; check that 'npm ci' works, then: cmake $build"

umask 022
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$out"

# install_tree ARCH TREE: that processor's agent, and the rest from the ordinary build.
install_tree() {
    local dir=$build/$1
    configure_agent "$1"
    compile "$dir" regionscope
    cmake --install "$build" --component Unspecified --prefix "$2" >/dev/null
    cmake --install "$dir" --component agent --prefix "$2" >/dev/null
    # The symbol table stays, so that a JVM's crash log can name our functions.
    "$(sed -n 's/^CMAKE_STRIP:FILEPATH=//p' "$dir/CMakeCache.txt")" --strip-debug "$2/lib/libregionscope.so"
}

# write_deb ARCH ROOT: it holds the tree in /opt, and links to it from the usual places.
write_deb() {
    local arch root=$2 path
    arch=$(debian_arch "$1")
    for path in bin/regionscope share/bash-completion/completions/regionscope share/doc/regionscope \
        share/java/regionscope-api.jar; do
        mkdir -p "$(dirname "$root/usr/$path")"
        ln -sr "$root/opt/regionscope/$path" "$root/usr/$path"
    done
    mkdir "$root/DEBIAN"
    sed -e "s/@VERSION@/$version/; s/@ARCH@/$arch/; s/@GLIBC@/$(needed_glibc "$root")/" \
        -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" packaging/control >"$root/DEBIAN/control"
    dpkg-deb --root-owner-group -Zgzip --build "$root" "$out/regionscope_${version}_$arch.deb" >/dev/null
    echo "$out/regionscope_${version}_$arch.deb"
}

for arch in "${arches[@]}"; do
    install_tree "$arch" "$scratch/$arch/opt/regionscope"
    tarball=$out/regionscope-$version-linux-$arch.tar.gz
    tar -czf "$tarball" -C "$scratch/$arch/opt" --sort=name --owner=0 --group=0 --numeric-owner \
        --transform "s|^regionscope|regionscope-$version|" regionscope
    echo "$tarball"
    write_deb "$arch" "$scratch/$arch"
done
