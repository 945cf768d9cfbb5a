# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernels that guests boot. Documentation/guests.md describes the whole.

# shellcheck source=../cross/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cross/lib.sh"
PATH=$PATH:/usr/sbin:/sbin

# Each kernel's Debian suite and architecture.
declare -A KERNELS=([5.10]='bullseye amd64' [6.1]='bookworm amd64' [6.12]='trixie amd64' [newest]='sid amd64'
	[arm64]='bookworm arm64')

# The folders of modules that are kept. The rest is drivers for devices that a guest does not have.
MODULE_FOLDERS=(arch crypto drivers/block drivers/char drivers/virtio fs lib mm net/9p virt)

# What it takes to reach the host's folders.
BOOT_MODULES=(virtio_pci 9pnet_virtio 9p)

# unpack_kernel SUITE ARCH MODULE_FOLDER...: a command for cached(). It leaves vmlinuz, lib/modules/RELEASE, and in
# boot/ a static busybox and the BOOT_MODULES, numbered in the order in which they load.
# shellcheck disable=SC2154 # cached() sets $work
unpack_kernel() {
	local suite=$1 arch=$2 packages deb modules release folder module number=10

	use_suite "$suite" "$arch" "$work"
	# Newer kernels are split into several packages.
	mapfile -t packages < <(private_apt cache depends --recurse --important "linux-image-$arch" |
		grep -E '^linux-(image|binary|modules|base)-' | grep -v unsigned)
	(cd "$work" && private_apt get download "${packages[@]}" busybox-static)
	for deb in "$work"/*.deb; do
		dpkg-deb -x "$deb" "$work/root"
	done

	modules=$(dirname "$(find "$work/root" -type d -path '*/lib/modules/*' -name kernel -prune)")
	release=${modules##*/}
	mkdir -p boot "lib/modules/$release/kernel"
	cp "$(find "$work/root" -type f -name 'vmlinuz*' -print -quit)" vmlinuz
	cp "$(find "$work/root" -type f -path '*/bin/busybox' -print -quit)" boot/
	cp "$modules"/modules.* "lib/modules/$release/"
	for folder in "${@:3}"; do
		[[ ! -d $modules/kernel/$folder ]] ||
			(cd "$modules/kernel" && cp -rl --parents "$folder" "$OLDPWD/lib/modules/$release/kernel/")
	done
	depmod -b . "$release"
	for module in $(modprobe -C /dev/null -d . -S "$release" --show-depends -a "${BOOT_MODULES[@]}" |
		awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
		number=$((number + 1))
		xz -dcf "$module" >"boot/$number.ko"
	done
}

# fetch_kernel NAME: sets $kernel to its folder, and $arch.
fetch_kernel() {
	local suite

	[[ ${KERNELS[$1]:-} ]] || die "there is no kernel '$1': choose from ${!KERNELS[*]}"
	read -r suite arch <<<"${KERNELS[$1]}"
	need_packages depmod kmod
	need_packages xz xz-utils
	cached "kernel-$1" unpack_kernel "$suite" "$arch" "${MODULE_FOLDERS[@]}"
	# shellcheck disable=SC2034 # for the caller
	kernel=$cache/kernel-$1
}
