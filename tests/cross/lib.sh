# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Cross builds against Debian's packages of another architecture.

tree=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# shellcheck source=packages.sh
source "$tree/tests/cross/packages.sh"

# fetch_sysroot DEBIAN_ARCH: sets $sysroot to a folder with perf's libraries, and the programs that shell tests call.
fetch_sysroot() {
	cached "sysroot-$1" unpack_packages "$(this_suite)" "$1" libelf-dev libdw-dev libtraceevent-dev zlib1g-dev \
		libzstd-dev liblzma-dev libiberty-dev libbpf-dev libisal-dev libstdc++6 \
		bash coreutils diffutils findutils grep kmod mawk mount sed util-linux
	sysroot=$cache/sysroot-$1
}

# cross_build DEBIAN_ARCH COMPILER_PREFIX FOLDER [MAKE_ARGUMENT...]: makes FOLDER/perf, and sets $sysroot.
cross_build() {
	local arch=$1 prefix=$2 out=$3 multiarch

	shift 3
	need_packages "${prefix}gcc" "gcc-${prefix%-}" "libc6-dev-$arch-cross"
	fetch_sysroot "$arch"
	multiarch=$("${prefix}gcc" -print-multiarch)
	make -C "$tree" O="$out" CROSS_COMPILE="$prefix" WERROR=1 NO_LIBUNWIND=1 NO_SLANG=1 NO_CAPSTONE=1 NO_LIBPFM4=1 \
		NO_DEBUGINFOD=1 NO_LIBIPT=1 EXTRA_CFLAGS="--sysroot=$sysroot" \
		LDFLAGS="-Wl,-rpath-link,$sysroot/usr/lib/$multiarch:$sysroot/lib/$multiarch" "$@"
}
