#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# distros.sh TARBALL [SUITE...]: follows the README in a fresh root of each Debian suite, by default 11 and 13. The root
# starts with the base system and make. 'make deps demo' must build the tarball there without a warning, and that perf
# must then profile a program of the distribution's own compiler, and pass the tests that lean on its libraries.
#
# It needs root, for debootstrap and chroot. The base systems are kept in the cache of tests/cross/packages.sh.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=../cross/packages.sh
source tests/cross/packages.sh
PATH=$PATH:/usr/sbin:/sbin

tarball=$(realpath "$1")
shift
(($#)) || set -- bullseye trixie
root=$scratch/root

# in_root COMMAND: runs it in the unpacked tree. Its mounts and its processes end with it.
in_root() {
	local proxies=()

	mapfile -t proxies < <(env | sed -n '/^[a-z]*_proxy=/Ip')
	# shellcheck disable=SC2016
	unshare --mount --pid --fork --kill-child bash -ec 'mount -t proc proc "$0/proc"; mount --rbind /sys "$0/sys"
		mount --rbind /dev "$0/dev"; exec chroot "$0" "$@"' "$root" \
		env -i "${proxies[@]}" HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin bash -ec "cd /root/perf; $1" </dev/null
}

make_root() {
	cached "base-$1" debootstrap --variant=minbase --include=make "$1" . "$(debian_mirror)" >/dev/null
	rm -rf "$root"
	cp -a "$cache/base-$1" "$root"
	cp --remove-destination /etc/hosts /etc/resolv.conf "$root/etc/"
	apt-config dump Acquire::http::Proxy Acquire::https::Proxy >"$root/etc/apt/apt.conf.d/proxy"
	mkdir "$root/root/perf"
	tar -xf "$tarball" -C "$root/root/perf" --strip-components=1
}

# share_of FILE SYMBOL: the first percentage of its entry in a report.
share_of() {
	awk -v name="$2" '$NF == name && $1 ~ /^[0-9.]+%$/ { print $1 + 0; exit }' "$1"
}

check_demo() {
	local log=$scratch/demo.log

	in_root 'make deps demo' &>"$log" || fail "'make deps demo' failed:"$'\n'"$(tail -n 40 "$log")"
	grep -E 'Building without|^deps\.sh' "$log" || true
	! grep -E -A5 '^[^ ]+: warning: |\bld: warning' <(sed -n '/^  CC /,$p' "$log") || fail "the build has warnings"
	expect_between "$(share_of "$log" profile_60)" 50 70 "the demo's profile_60"
	expect_between "$(share_of "$log" profile_30)" 22 38 "the demo's profile_30"
}

# The program has no frame pointers, and spends a quarter of its time in a function that is inlined.
check_profile() {
	local tree=$root/root/perf

	cat >"$tree/app.c" <<-'EOF'
		#define SPIN(n) for (long i = 0; i < (n); i++) __asm__ volatile("imul %0, %0" : "+r"(x))
		static inline __attribute__((always_inline)) long quarter(long x) { SPIN(1000000); return x; }
		static __attribute__((noinline)) long light(long x) { return quarter(x); }
		static __attribute__((noinline)) long heavy(long x) { SPIN(3000000); return x; }
		int main(int argc, char **argv) { long x = argc; for (int i = 0; i < 200; i++) x = heavy(light(x)); return !x; }
	EOF
	[[ $(uname -m) == x86_64 ]] || sed -i 's/imul %0, %0/mul %0, %0, %0/' "$tree/app.c"
	in_root 'gcc -O2 -g -fomit-frame-pointer app.c -o app
		./perf record -q -o perf.data -F 2000 --call-graph auto ./app
		./perf report --stdio --no-children -g none >self.txt
		./perf report --stdio --children -g none >children.txt
		./perf script -F ip,sym,srcline >script.txt
		./perf flamegraph -q -i perf.data -o flame.svg'
	expect_between "$(share_of "$tree/self.txt" heavy)" 68 82 heavy
	expect_between "$(share_of "$tree/self.txt" light)" 18 32 light
	expect_between "$(share_of "$tree/children.txt" main)" 97 100 main
	expect_line "$tree/script.txt" ' quarter$'
	expect_line "$tree/script.txt" 'app\.c:4$'
	expect_between "$(grep -oP '<title>heavy: \K[0-9.]+(?=%)' "$tree/flame.svg")" 68 82 "the width of heavy"
}

check_tests() {
	in_root "./perf test --jobs $(nproc) abi: 'print formats:' unwind_gcc_bfd unwind_debug_frame dwarf_threads \
		script_known_program record_compression trace_known_calls sched_record" >"$scratch/tested" 2>&1 || fail "$(grep -v ': Ok$' "$scratch/tested")"
	grep -E ': Skip|^[0-9]+ passed' "$scratch/tested"
}

((EUID == 0)) || die "debootstrap and chroot need root"
need_packages debootstrap debootstrap
can_sample || die "$(need_sampling)"
for suite; do
	step "$suite: a fresh root"
	make_root "$suite"
	step "$suite: make deps demo"
	check_demo
	step "$suite: record, report, script and flamegraph"
	check_profile
	step "$suite: tests"
	check_tests
done
