#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# The first process of the arm64 guest. arm64.sh judges what it leaves in /tmp.
/bin/busybox --install -s /bin
export PATH=/bin HOME=/tmp
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
cd /tmp || exit

try() {
	"$@" 2>>errors || echo "FAILED: $*" >>errors
}

try perf record -q -F 500 -g -o pointers.data perf test -w profile 4
try perf report --stdio -g none -i pointers.data >pointers.txt
for mode in dwarf auto; do
	try perf record -q -F 200 --call-graph $mode -o $mode.data stacks 0.3
	try perf data convert -q -i $mode.data --to-folded $mode.txt
done
try perf stat -x , -e cycles,task-clock -o stat.txt perf test -w noploop 0.1
try perf trace -o trace.txt head -c 20 /init >/dev/null
try perf trace -a -o all.txt head -c 20 /init >/dev/null

rm -rf '.debug/[kernel.kallsyms]' .debug/bin .debug/lib
echo BEGIN RESULTS
tar -cz . | base64
echo END RESULTS
poweroff -f
