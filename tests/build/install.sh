#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# install.sh BUILD_DIR TARBALL [TEST...]: checks 'make dist', 'install', 'deb' and 'uninstall', and that what they install
# works once the source is gone; the tests named are run there too. Nothing outside a temporary folder changes, and root
# does the work as an ordinary user.
# The unpacked tarball starts from BUILD_DIR's objects: make still fails if a source or a header was left out.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

build=$1 tarball=$(realpath "$2")
shift 2
tree=$scratch/$(basename "$tarball" .tar.gz)
prefix="$scratch/it's a prefix"
unset MANPATH PERF_BUILDID_DIR

user() {
	local switch=()

	((EUID)) || switch=(setpriv --reuid 65534 --regid 65534 --clear-groups)
	"${switch[@]}" env HOME="$scratch/home" PATH=/usr/bin:/bin "$@"
}

tree_make() {
	user make -s -C "$tree" O= "$@"
}

files_in() {
	(cd "$1" && find . ! -type d -printf '%P\n' | sort)
}

unpack() {
	chmod 755 "$scratch"
	tar -xf "$tarball" -C "$scratch"
	files_in "$tree" >"$scratch/packed"
	copy_objects "$build" "$tree/build" build
	cp -R "$build/man" "$tree/build/"
	mkdir "$scratch/home"
	((EUID)) || chown -R 65534:65534 "$scratch"
	cd "$scratch/home"
}

check_dist() {
	step "the tarball has only sources, and can be made again from itself"
	expect_no_line ../packed '^(build/|perf$|\.git/)|\.(o|d|1|deb|gz|pyc)$'
	(umask 077 && TZ=Asia/Tokyo tree_make dist)
	cmp "$tarball" "$tree/build/${tarball##*/}"
}

check_install() {
	local command

	step "make install, with and without DESTDIR"
	(umask 077 && tree_make install prefix="$prefix")
	for command in $("$prefix/bin/perf" --list-cmds); do
		expect_line "$prefix/share/man/man1/perf-$command.1" "^\.TH \"PERF\\\\-"
	done
	expect_equal "$(find "$prefix" ! -perm -o+r -o -type d ! -perm -o+x)" '' "what others cannot read"

	tree_make install DESTDIR="$scratch/stage" prefix=/usr
	files_in "$scratch/stage/usr" | expect_same <(files_in "$prefix") -
	expect_line "$scratch/stage/usr/share/perf/env.sh" "^perf_prefix='/usr'$"
}

check_uninstall() {
	step "make uninstall removes what was installed, and nothing else"
	user touch "$scratch"/stage/usr/share/{man/man1/perf-other.1,doc/perf/notes}
	tree_make uninstall DESTDIR="$scratch/stage" prefix=/usr
	expect_equal "$(files_in "$scratch/stage" | xargs)" 'usr/share/doc/perf/notes usr/share/man/man1/perf-other.1'
	expect_error 'Nothing is installed' tree_make uninstall DESTDIR="$scratch/stage" prefix=/usr
}

check_deb() {
	local deb

	step "the package has its dependencies, and none of linux-perf's files"
	tree_make deb >/dev/null
	deb=$(echo "$tree"/build/*.deb)
	dpkg-deb --field "$deb" >control
	expect_line control '^Depends: .*libc6 \(>= .*libdw1.*libtraceevent1'
	dpkg-deb --contents "$deb" >contents
	expect_equal "$(awk '$2 != "root/root" || (!/^d/ && $6 !~ /perf-fast/)' contents)" '' "what is not in a place of its own"
	user dpkg-deb --extract "$deb" "$scratch/deb"
}

# check_works PERF [TEST...]
check_works() {
	step "${1#"$scratch/"} works without the source"
	expect_profiles user "$1"
	user "$1" help record >page
	expect_line page '^PERF-RECORD\(1\)'
	user "$1" test --jobs "$(nproc)" cursor: manual: bench: record_fixtures guide_readme "${@:2}" >tested ||
		fail "$(grep -v ': Ok$' tested)"
	expect_line tested 'each option .*: Ok$'
}

# in_shell SHELL BEFORE COMMAND: what an interactive shell prints for the command, after BEFORE and env.sh.
in_shell() {
	local bare=-f

	[[ $1 != bash ]] || bare=--norc
	user prefix="$prefix" setsid "$1" $bare -ic "$2; . \"\$prefix/share/perf/env.sh\"; $3" </dev/null 2>shell.err
}

# shellcheck disable=SC2016
check_env() {
	local shell compinit='autoload -Uz compinit; compinit -uD' where='autoload +X _perf; print -r $functions_source[$_comps[perf]]'

	step "env.sh puts the binary, the manual and the completions first"
	for shell in sh bash zsh; do
		expect_equal "$(in_shell $shell : 'command -v perf')" "$prefix/bin/perf"
	done
	expect_equal "$(in_shell bash : 'man -w perf-record')" "$prefix/share/man/man1/perf-record.1"
	expect_equal "$(in_shell bash 'export MANPATH=/usr/share/man' 'man -w perf')" "$prefix/share/man/man1/perf.1"
	in_shell bash '. /usr/share/bash-completion/bash_completion; complete -F other perf' 'shopt -s extdebug; set -- $(complete -p perf); declare -F "${@: -2:1}"' >function
	grep -qF "$prefix/share/bash-completion/completions/perf" function || fail "bash completes with $(<function)"
	expect_equal "$(in_shell zsh "$compinit; autoload +X _perf" "$where")" "$prefix/share/zsh/site-functions/_perf"
	expect_equal "$(in_shell zsh : "$compinit; $where")" "$prefix/share/zsh/site-functions/_perf"
}

unpack
check_dist
check_install
check_uninstall
check_deb
rm -rf "$tree"
check_works "$prefix/bin/perf" "$@"
check_works "$scratch/deb/usr/bin/perf-fast"
check_env
