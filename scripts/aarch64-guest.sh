#!/usr/bin/env bash
# Usage: aarch64-guest.sh FOLDER JAVA-ARGUMENT...
# Runs Debian's arm64 JVM on a real arm64 kernel with pages of 16 KiB, in an emulated machine without a network.
# The guest can read this checkout's build and write FOLDER, both at their usual paths. It runs until it is ended.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

shared=$1
shift
[[ $build != */aarch64 ]] || build=${build%/*} # as the harness names it
kernel=$cache/arm64-kernel jvm=$cache/arm64-jdk-25
need qemu-system-aarch64:qemu-system-arm cpio:cpio
unpack_debian arm64 "$kernel" trixie busybox-static '?reverse-depends(?exact-name(linux-image-arm64-16k))'
unpack_arm64_jdk 25 trixie

root=$shared/guest
mkdir -p "$root"/{bin,modules,proc,sys,dev/shm,tmp,jdk} "$root$shared" "$root$build"
cp "$kernel/usr/bin/busybox" "$root/bin/"
ln -s jdk/usr/lib "$root/lib"
# In the order in which they need each other; those not found are built into the kernel.
modules=(virtio_mmio netfs 9pnet 9pnet_virtio 9p)
for name in "${modules[@]}"; do
    find "$kernel" -name "$name.ko.xz" -exec cat {} \; >"$root/modules/$name"
done
cat >"$root/init" <<END
#!/bin/busybox sh
/bin/busybox --install -s /bin
for name in ${modules[*]}; do [ ! -s /modules/\$name ] || insmod /modules/\$name; done
mount -t proc proc /proc; mount -t sysfs sysfs /sys; mount -t devtmpfs dev /dev; mkdir /dev/shm
mount -t 9p -o trans=virtio,msize=512000,ro,cache=loose jdk /jdk
mount -t 9p -o trans=virtio,msize=512000,ro,cache=loose build ${build@Q}
mount -t 9p -o trans=virtio,msize=512000 shared ${shared@Q}
grep -m1 KernelPageSize /proc/self/smaps
sleep 3600 | /jdk/usr/lib/jvm/java-25-openjdk-arm64/bin/java ${*@Q}
END
chmod +x "$root/init"
(cd "$root" && find . | cpio --quiet -o -H newc) >"$shared/initrd"

folders=()
for entry in "jdk,readonly=on,path=${jvm//,/,,}" "build,readonly=on,path=${build//,/,,}" "shared,path=${shared//,/,,}"; do
    folders+=(-fsdev "local,security_model=none,id=$entry" -device "virtio-9p-device,fsdev=${entry%%,*},mount_tag=${entry%%,*}")
done
exec timeout --foreground 3600 qemu-system-aarch64 -nodefaults -nic none -display none -no-reboot -serial stdio \
    -machine virt -cpu neoverse-n1 -smp 2 -m 1536M "${folders[@]}" -kernel "$kernel"/boot/vmlinuz-* \
    -initrd "$shared/initrd" -append 'console=ttyAMA0 quiet panic=-1 mitigations=off'
