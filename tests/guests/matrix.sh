#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# matrix.sh BUILD_FOLDER: runs tests in guests, as root and as an ordinary user. See Documentation/guests.md.
#
# $GUESTS lists KERNEL or KERNEL:CPUS, $TESTS picks the tests, and $COMPILERS names the Debian suites whose clang also
# builds the BPF programs. $PERF is this machine's build.
set -euo pipefail
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=../shell/lib/checks.sh
source "$tree/tests/shell/lib/checks.sh"

build=$1 out=$1/guests
read -ra guests <<<"${GUESTS:-arm64 arm64:8 newest newest:8 6.12 6.12:8 6.1 6.1:8 5.10 5.10:8}"
read -ra compilers <<<"${COMPILERS-bullseye bookworm trixie}"

# build_with_clang_of SUITE: makes $out/compilers/SUITE/perf, from copies of all objects but the BPF ones.
build_with_clang_of() {
	local root=$cache/clang-$1 folder=$out/compilers/$1 libraries

	cached "clang-$1" unpack_packages "$1" amd64 clang
	libraries=$root/usr/lib/x86_64-linux-gnu:$root/lib/x86_64-linux-gnu
	mkdir -p "$folder"
	cat >"$folder/clang" <<-END
		#!/bin/sh
		exec '$(find "$root" -name ld-linux-x86-64.so.2 -path '*/x86_64-linux-gnu/*')' --library-path '$libraries' \\
			'$(realpath "$root/usr/bin/clang")' -no-canonical-prefixes "\$@"
	END
	chmod +x "$folder/clang"
	(cd "$build" && find compile.cmd libraries.mk ./*.o arch lib tests util -type f ! -name '*.bpf.*' -exec cp -p --parents -t "$folder" {} +)
	make -C "$tree" O="$folder" CLANG="$folder/clang"
}

# The guest's build-id cache has the programs, the libraries and the vdso.
expect_arm64_unwinds_here() {
	HOME=$1 perf data convert -q -f -i "$1/perf.data" --to-folded "$1/stacks"
	expect_line "$1/stacks" ';main;in_odd_frame;spin '
	expect_line "$1/stacks" ';main;raise_signal;.*;in_handler;spin '
	expect_line "$1/stacks" ';main;read_clock;.*__kernel_clock_gettime'
	echo "Its recording unwinds on this machine."
}

# test_guest KERNEL CPUS
test_guest() {
	local perf=$PERF files=$out/files-$1-$2 others=$out/compilers last_step=

	rm -rf "$files"
	if [[ $1 == arm64 ]]; then
		perf=$build/arm64/perf others=
		last_step='HOME=/out perf record -q -e cycles:u -F 100 --call-graph dwarf -o /out/perf.data stacks 0.1 || status=1'
	fi
	PERF=$perf "$tree/tests/guests/run.sh" -c "$2" -m ext4,vfat -o "$files" -s "$out" -t 1800 "$1" bash -c "
		export PERF_OTHER_BUILDS=${others@Q}
		status=0
		echo \"Linux \$(uname -r), as root\"
		perf test ${TESTS:-guest:} || status=1
		echo 'As an ordinary user'
		as-user perf test ${TESTS:-guest:} || status=1
		$last_step
		exit \$status"
	[[ $1 != arm64 ]] || expect_arm64_unwinds_here "$files"
}

# run_guest GUEST: prints all of its output at once, since others run beside it.
run_guest() {
	local kernel cpus log=$out/$1.log start=$SECONDS outcome=passed

	IFS=: read -r kernel cpus <<<"$1"
	test_guest "$kernel" "${cpus:-1}" >"$log" 2>&1 &
	wait $! || { outcome=FAILED && echo "$1" >>"$out/failed"; }
	printf '==== %s: %s in %d s\n%s\n\n' "$1" $outcome $((SECONDS - start)) "$(<"$log")"
}

rm -rf "$out"
mkdir -p "$out"
[[ ${guests[*]} != *arm64* ]] || cross_build arm64 aarch64-linux-gnu- "$build/arm64"
for suite in "${compilers[@]}"; do
	build_with_clang_of "$suite"
done

for guest in "${guests[@]}"; do
	(($(jobs -pr | wc -l) < ${JOBS:-$(nproc)})) || wait -n
	run_guest "$guest" &
done
wait
[[ ! -e $out/failed ]] || die "tests failed in: $(paste -s -d ' ' "$out/failed")"
