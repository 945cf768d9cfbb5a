#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# deps.sh ROLE...: installs the packages of packages.txt that have one of these roles.
# deps.sh --name LIBRARY: prints this system's name for the package of one of the Makefile's libraries.
#
# It fails only for want of a required package. Any other that the distribution does not have, or cannot install, is
# named and left out. Nothing needs root if there is nothing to install.
set -euo pipefail
export LC_ALL=C

table=$(dirname "$0")/packages.txt
managers=(apt dnf pacman zypper) # in the order of the table's columns

# By the distribution and not by PATH, since Fedora packages apt, and Debian all the others.
find_manager() {
	local id

	# shellcheck source=/dev/null
	for id in $(source /etc/os-release 2>/dev/null && echo "${ID:-} ${ID_LIKE:-}"); do
		case $id in
		debian | ubuntu) echo apt && return ;;
		fedora | rhel | centos) echo dnf && return ;;
		arch) echo pacman && return ;;
		suse | opensuse) echo zypper && return ;;
		esac
	done
}

# names ROLE_OR_LIBRARY...: the names of their packages, each once. This is in bash, as a fresh system may have no awk.
names() {
	local row name seen=' '

	while read -ra row; do
		[[ ${#row[@]} -gt 0 && ${row[0]} != '#' && (" $* " == *" ${row[0]} "* || " $* " == *" ${row[1]} "*) ]] || continue
		name=${row[column]}
		[[ $name == - || $seen == *" $name "* ]] || echo "$name"
		seen+="$name "
	done <"$table"
}

as_root() {
	if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi
}

is_installed() {
	case $manager in
	apt) [[ $(dpkg-query -Wf '${db:Status-Abbrev}\n' "$1" 2>/dev/null) == *ii* ]] ;;
	dnf | zypper) rpm -q --quiet --whatprovides "$1" ;;
	pacman) pacman -T "$1" >/dev/null ;;
	esac
}

is_available() {
	case $manager in
	apt) grep -qxF "$1" <<<"$apt_candidates" ;;
	dnf) [[ $(dnf -q repoquery --whatprovides "$1" </dev/null) ]] ;;
	pacman) pacman -Si "$1" &>/dev/null ;;
	zypper) zypper -q -n search --provides --match-exact "$1" &>/dev/null ;;
	esac
}

has_lists() {
	[[ $manager != apt || $(apt-get indextargets 'Identifier: Packages') ]]
}

# dnf and zypper refresh their own lists, and Arch does not support refreshing them without upgrading everything.
# One source that cannot be reached is no reason to stop.
refresh_lists() {
	[[ $manager != apt ]] || as_root apt-get update -qq || true
}

install() {
	case $manager in
	apt)
		as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-remove \
			--no-install-recommends "$@"
		;;
	dnf) as_root dnf -y -q --setopt=install_weak_deps=False install "$@" ;;
	pacman) as_root pacman -S --needed --noconfirm "$@" ;;
	zypper) as_root zypper -q -n install --no-recommends "$@" ;;
	esac
}

# find_missing ROLE...: sorts what is not installed into `required`, `wanted` and `unavailable`.
find_missing() {
	local name all_required

	all_required=$(names required)
	required=() wanted=() unavailable=()

	# apt takes a second to start, so it is asked about all the packages at once.
	[[ $manager != apt ]] ||
		apt_candidates=$(names "$@" | xargs apt-cache policy | sed -n '/^[^ ]*:$/h; /^  Candidate: [0-9]/{g; s/:$//p}')
	for name in $(names "$@"); do
		if is_installed "$name"; then
			continue
		elif grep -qxF "$name" <<<"$all_required"; then
			required+=("$name")
		elif is_available "$name"; then
			wanted+=("$name")
		else
			unavailable+=("$name")
		fi
	done
}

install_required() {
	((${#required[@]})) || return 0
	install "${required[@]}" && return
	echo "deps.sh: perf cannot be built without these packages: ${required[*]}" >&2
	case $manager in
	dnf) echo "On Red Hat's systems some are in the CodeReady Builder repository ('crb' or 'powertools'): enable it." >&2 ;;
	pacman) echo "If the lists of packages are old, run 'pacman -Syu' first." >&2 ;;
	esac
	exit 1
}

# One package that conflicts with something must not keep the others out.
install_wanted() {
	local name

	((${#wanted[@]})) || return 0
	install "${wanted[@]}" && return
	for name in "${wanted[@]}"; do
		install "$name" || unavailable+=("$name")
	done
}

manager=${PACKAGE_MANAGER:-$(find_manager)}
column=2
for i in "${!managers[@]}"; do
	[[ $manager != "${managers[i]}" ]] || column=$((2 + i))
done

if [[ $1 == --name ]]; then
	names "$2"
	exit
fi

if [[ " ${managers[*]} " != *" ${manager:-none} "* ]]; then
	echo "deps.sh: nothing was installed, as this system has none of: ${managers[*]} (PACKAGE_MANAGER=NAME chooses one)." >&2
	echo "Install your distribution's counterparts of packaging/packages.txt; 'make' names each library that it misses." >&2
	exit 0
fi

find_missing "$@"
if ((${#required[@]} + ${#wanted[@]})) || { ((${#unavailable[@]})) && ! has_lists; }; then
	refresh_lists
	[[ $manager != apt ]] || find_missing "$@"
	install_required
	install_wanted
fi
((${#unavailable[@]} == 0)) ||
	echo "deps.sh: going on without ${unavailable[*]}. What needs them is left out of the build, or skipped by the tests." >&2
