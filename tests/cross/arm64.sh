#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# arm64.sh FOLDER: builds perf for arm64 there, runs it under Debian's kernel in QEMU, and then reads the guest's
# recording with this machine's $PERF.
set -euo pipefail
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=../shell/lib/checks.sh
source "$tree/tests/shell/lib/checks.sh"
out=$1
guest=$out/guest
libraries=(usr/lib/aarch64-linux-gnu lib/aarch64-linux-gnu)

# copy_libraries PROGRAM: with all that they need in turn.
copy_libraries() {
	local name folder

	for name in $(aarch64-linux-gnu-readelf -d "$1" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p'); do
		for folder in "${libraries[@]}"; do
			if [[ -e $sysroot/$folder/$name && ! -e $guest/lib/$name ]]; then
				cp -L "$sysroot/$folder/$name" "$guest/lib/"
				copy_libraries "$guest/lib/$name"
			fi
		done
	done
}

make_initramfs() {
	rm -rf "$guest"
	mkdir -p "$guest"/{bin,lib,dev,proc,sys,tmp}
	cp "$out/system/bin/busybox" "$guest/bin/"
	cp "$tree/tests/cross/arm64-init.sh" "$guest/init"
	aarch64-linux-gnu-strip -g -o "$guest/bin/perf" "$out/perf"
	aarch64-linux-gnu-gcc --sysroot="$sysroot" -O2 -fomit-frame-pointer -mbranch-protection=standard -pthread \
		-o "$guest/bin/stacks" "$tree/tests/programs/stacks.c"
	copy_libraries "$guest/bin/perf"
	(cd "$guest" && find . | cpio -o -H newc --quiet) >"$out/initramfs"
}

# The guest's files come back as a tar archive in base64, on its console.
run_guest() {
	timeout 600 qemu-system-aarch64 -M virt -cpu cortex-a72 -smp 2 -m 1G -nic none -nographic -no-reboot \
		-kernel "$out"/system/boot/vmlinuz-* -initrd "$out/initramfs" -append 'console=ttyAMA0 quiet panic=-1' \
		</dev/null | tr -d '\r' >"$out/console"
	rm -rf "$out/results"
	mkdir "$out/results"
	sed -n '/^BEGIN RESULTS$/,/^END RESULTS$/p' "$out/console" | grep -v RESULTS | base64 -d | tar -xz -C "$out/results" ||
		fail "the guest gave no results:"$'\n'"$(tail -n 20 "$out/console")"
}

expect_whole_stacks() {
	expect_line "$1" ';main;in_odd_frame;spin '
	expect_line "$1" ';main;raise_signal;.*;in_handler;spin '
	expect_line "$1" ';main;sort_two;.*;in_callback;spin '
	expect_line "$1" ';main;read_clock;__kernel_clock_gettime '
}

need_packages qemu-system-aarch64 qemu-system-arm
need_packages cpio cpio
cross_build arm64 aarch64-linux-gnu- "$out"
cached system-arm64 unpack_packages "$(this_suite)" arm64 linux-image-arm64 busybox-static
ln -sfn "$cache/system-arm64" "$out/system"
make_initramfs
run_guest

cd "$out/results"
expect_no_line errors '^FAILED'
expect_line pointers.txt "of event 'cycles"
expect_between "$(awk '$NF == "profile_60" { print $1 + 0 }' pointers.txt)" 45 70 "the share of profile_60"
expect_between "$(awk '$NF == "profile_parent_40" { print $1 + 0 }' pointers.txt)" 27 50 "the share of profile_parent_40"
expect_line dwarf.txt ';el0t_64_sync;'
expect_whole_stacks dwarf.txt
expect_whole_stacks auto.txt
expect_line stat.txt '^[1-9][0-9]*,,(armv8_pmuv3[^,]*/)?cycles'
expect_line trace.txt 'head/[0-9]+ openat\(dfd: CWD, filename: "/init"'
expect_line trace.txt 'head/[0-9]+ read\(fd: 3</init>, buf: "#!/bin/busybox'
expect_line all.txt 'head/[0-9]+ openat\(dfd: CWD, filename: "/init"'
expect_no_line all.txt ' perf/[0-9]+ (ppoll|write)\('

# Here the vdso comes from the guest's build-id cache, and the rest from its root.
HOME=$PWD perf data convert -q -f -i dwarf.data --symfs "$guest" --to-folded here.txt
expect_whole_stacks here.txt
echo "record, report, stat and trace work on arm64, and its recording unwinds here."
