# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

# Stands in for every package manager, and for sudo. The files "installed" and "offered" list packages, and "broken"
# those that are offered but fail to install. An installation succeeds or fails as a whole.
use_stand_ins() {
	local program

	deps=$PERF_TESTS/../packaging/deps.sh
	[[ -x $deps ]] || skip "needs the source tree"
	mkdir bin
	cat >bin/stand-in <<-'EOF'
		#!/bin/bash
		name=${!#}
		has() { [[ $'\n'$(<"$1")$'\n' == *$'\n'"$2"$'\n'* ]]; }
		case "${0##*/} $*" in
		'id -u') echo 1000 ;;
		sudo\ *) echo "${*:1:3}" >>as-root && AS_ROOT=1 exec "$@" ;;
		dpkg-query\ -W*) has installed "$name" && echo 'ii ' ;;
		rpm\ -q\ * | pacman\ -T\ *) has installed "$name" ;;
		apt-cache\ policy\ *)
			for name in "${@:2}"; do
				printf '%s:\n  Installed: (none)\n' "$name"
				if has offered "$name" && [[ -e lists ]]; then echo '  Candidate: 1.0'; else echo '  Candidate: (none)'; fi
			done ;;
		apt-get\ indextargets\ *) [[ ! -e lists ]] || echo 'Identifier: Packages' ;;
		apt-get\ update\ *) touch lists ;;
		dnf\ *repoquery\ *) ! has offered "$name" || echo "$name-1.0" ;;
		pacman\ -Si\ * | zypper\ *search\ *) has offered "$name" ;;
		*\ install\ * | pacman\ -S\ *)
			[[ $AS_ROOT ]] || exit 1
			for word; do [[ $word == -* || $word == *=* || $word == install ]] || names+=("$word"); done
			for name in "${names[@]}"; do has offered "$name" && ! has broken "$name" || exit 1; done
			printf '%s\n' "${names[@]}" >>installed ;;
		*) exit 99 ;;
		esac
	EOF
	chmod +x bin/stand-in
	for program in id sudo dpkg-query apt-cache apt-get rpm dnf pacman zypper; do
		ln -s stand-in "bin/$program"
	done
	PATH=$PWD/bin:$PATH
}

# packages_of COLUMN ROLES: the names in the table, where ROLES is a regular expression.
packages_of() {
	awk -v column="$1" -v roles="^($2)$" '$1 ~ roles && $column != "-" { print $column }' "${deps%/*}/packages.txt" | sort -u
}

# deps: each package manager installs what it has, and the rest is named
test_deps_managers() {
	local manager column=2 missing

	use_stand_ins
	expect_equal "$(awk '/^[a-z]/ && NF != 6' "${deps%/*}/packages.txt")" '' "the rows without a name for each manager"
	for manager in apt dnf pacman zypper; do
		column=$((column + 1))
		export PACKAGE_MANAGER=$manager
		missing=$("$deps" --name LIBIPT)
		packages_of $column 'required|optional' | grep -vx "$missing" >offered
		: >installed
		: >broken
		"$deps" required optional 2>messages
		sort installed | expect_same offered -
		expect_line messages "going on without $missing\\. "
	done
}

# deps: a test's package may fail to install, a required one may not, and a second run needs no root
test_deps_failures() {
	use_stand_ins
	export PACKAGE_MANAGER=apt
	packages_of 3 'required|optional|test' | grep -vx chromium >offered
	grep -vxE 'mold|tmux|libelf-dev' offered >installed

	echo libelf-dev >broken
	expect_error 'cannot be built without these packages: libelf-dev$' "$deps" required test

	echo mold >broken
	"$deps" required test 2>messages
	expect_line messages 'going on without chromium mold\. '
	expect_line installed '^tmux$'

	echo mold >>installed
	rm as-root
	"$deps" required test 2>messages
	expect_line messages 'going on without chromium\. '
	[[ ! -e as-root ]] || fail "it ran as root: $(<as-root)"
}
