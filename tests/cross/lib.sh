# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Cross builds against Debian's packages of another architecture, which are unpacked and not installed.

tree=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

need_packages() {
	local program=$1

	shift
	type -P "$program" >/dev/null || { echo "$program is missing: install $*" >&2 && exit 1; }
}

# unpack_packages DEBIAN_ARCH FOLDER PACKAGE...: with all that they depend on.
unpack_packages() {
	local arch=$1 root=$2 apt=$2.apt deb link
	local private=(-qq -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "Dir::State::lists=$apt/lists"
		-o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt/cache" -o Debug::NoLocking=true
		-o APT::Sandbox::User="$(id -un)")

	shift 2
	[[ $(cat "$root/.packages" 2>/dev/null) != "$*" ]] || return 0
	mkdir -p "$root" "$apt"/{lists/partial,cache/archives/partial}
	: >"$apt/status"
	apt-get "${private[@]}" update
	apt-get "${private[@]}" install -y --download-only --no-install-recommends "$@"
	for deb in "$apt"/cache/archives/*.deb; do
		dpkg-deb -x "$deb" "$root"
	done
	rm -rf "$apt"

	# An absolute link would lead out of the folder, and the linker would fall back on a static library.
	while read -r link; do
		ln -sfnr "$root$(readlink "$link")" "$link"
	done < <(find "$root" -type l -lname '/*')
	echo "$*" >"$root/.packages"
}

# cross_build DEBIAN_ARCH COMPILER_PREFIX FOLDER [MAKE_ARGUMENT...]: makes FOLDER/perf and FOLDER/sysroot.
cross_build() {
	local arch=$1 prefix=$2 out=$3 root=$3/sysroot multiarch

	shift 3
	need_packages "${prefix}gcc" "gcc-${prefix%-}" "libc6-dev-$arch-cross"
	unpack_packages "$arch" "$root" libelf-dev libdw-dev libtraceevent-dev zlib1g-dev libzstd-dev liblzma-dev \
		libiberty-dev libbpf-dev libdeflate-dev
	multiarch=$("${prefix}gcc" -print-multiarch)
	make -C "$tree" O="$out" CROSS_COMPILE="$prefix" WERROR=1 NO_LIBUNWIND=1 NO_SLANG=1 NO_CAPSTONE=1 NO_LIBPFM4=1 \
		NO_DEBUGINFOD=1 NO_LIBIPT=1 EXTRA_CFLAGS="--sysroot=$root" \
		LDFLAGS="-Wl,-rpath-link,$root/usr/lib/$multiarch:$root/lib/$multiarch" "$@"
}
