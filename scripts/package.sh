#!/usr/bin/env bash
# Writes a relocatable tarball and a .deb into dist/, or into the folder given.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

out=$(cd "$OLDPWD" && realpath -m "${1:-$REGIONSCOPE_SOURCE/dist}")
need dpkg-deb:dpkg
build_product
[[ -d $build/npm/node_modules/uplot ]] || die "the build lacks uPlot; check that 'npm ci' works, then: cmake $build"

umask 022
version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
tree=$root/opt/regionscope
cmake --install "$build" --prefix "$tree" >/dev/null
# The symbol table stays, so that a JVM's crash log can name our functions.
strip --strip-debug "$tree/lib/libregionscope.so"
mkdir -p "$out"

tarball=$out/regionscope-$version-linux-x86_64.tar.gz
tar -czf "$tarball" -C "$root/opt" --sort=name --owner=0 --group=0 --numeric-owner \
    --transform "s|^regionscope|regionscope-$version|" regionscope

# The .deb holds the same tree in /opt, and links to it from the usual places.
for path in bin/regionscope share/bash-completion/completions/regionscope share/doc/regionscope \
    share/java/regionscope-api.jar; do
    mkdir -p "$(dirname "$root/usr/$path")"
    ln -sr "$tree/$path" "$root/usr/$path"
done
glibc=$(objdump -p "$tree"/lib/*.so* | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
mkdir "$root/DEBIAN"
sed -e "s/@VERSION@/$version/; s/@GLIBC@/$glibc/; s/@SIZE@/$(du -sk "$root" | cut -f1)/" \
    packaging/control >"$root/DEBIAN/control"
deb=$out/regionscope_${version}_amd64.deb
dpkg-deb --root-owner-group -Zgzip --build "$root" "$deb" >/dev/null

printf '%s\n' "$tarball" "$deb"
