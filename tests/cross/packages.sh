# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's packages of any suite and architecture, unpacked into a cache and never installed.
#
# apt runs with lists and a status file of its own, so nothing here needs root or changes the machine. The packages
# come from the mirror that the machine's apt uses, or from $DEBIAN_MIRROR.

cache=${PERF_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/perf-tests}

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# need_packages PROGRAM PACKAGE...
need_packages() {
	PATH=$PATH:/usr/sbin:/sbin type -P "$1" >/dev/null || die "$1 is missing: install ${*:2}"
}

this_suite() {
	sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

debian_mirror() {
	# shellcheck disable=SC2016 # for apt to expand
	echo "${DEBIAN_MIRROR:-$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $(this_suite)" | sed -n 1p)}"
}

# use_suite SUITE ARCH FOLDER: from now on, this shell's apt-get and apt-cache see that suite alone, with nothing
# installed. They keep their state in the folder.
use_suite() {
	local suite=$1 arch=$2 state=$3

	mkdir -p "$state"/{lists/partial,cache/archives/partial,parts}
	: >"$state/status"
	echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $suite main" >"$state/sources.list"
	apt_options=(-qq -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "Dir::State::lists=$state/lists"
		-o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache" -o Dir::Cache::pkgcache=packages.bin
		-o "Dir::Etc::sourcelist=$state/sources.list" -o "Dir::Etc::sourceparts=$state/parts" -o Acquire::Retries=3
		-o Acquire::Languages=none -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)")
	private_apt get update --error-on=any
}

# private_apt get|cache ARGUMENT...
private_apt() {
	"apt-$1" "${apt_options[@]}" "${@:2}"
}

# cached NAME COMMAND...: makes the folder $cache/NAME unless this command has made it already. The command runs in
# the empty folder, and has another, $work, for what is not worth keeping.
cached() {
	local folder=$cache/$1 work=$cache/$1.work

	shift
	mkdir -p "$cache"
	(
		flock 9
		[[ $(cat "$folder/.made-by" 2>/dev/null) != "$*" ]] || exit 0
		echo "Fetching $folder" >&2
		rm -rf "$folder" "$work"
		mkdir "$folder" "$work"
		cd "$folder" || exit
		"$@" >&2
		rm -rf "$work"
		echo "$*" >.made-by
	) 9>"$folder.lock"
}

# unpack_packages SUITE ARCH PACKAGE...: a command for cached(). It unpacks them with all that they depend on.
unpack_packages() {
	local deb link

	use_suite "$1" "$2" "$work"
	private_apt get install -y --download-only --no-install-recommends "${@:3}"
	for deb in "$work"/cache/archives/*.deb; do
		dpkg-deb -x "$deb" .
	done

	# An absolute link would lead out of the folder, and a linker would fall back on a static library.
	while read -r link; do
		ln -sfnr ".$(readlink "$link")" "$link"
	done < <(find . -type l -lname '/*')
}
