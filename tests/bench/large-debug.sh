# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A workstation's worst case: 10,000 addresses, scattered over a C++ program with hundreds of megabytes of DWARF.
# BENCH_CEPH names a folder into which Debian's ceph-osd and ceph-osd-dbg were unpacked, with
# 'apt-get download' and 'dpkg-deb -x'. The download is 530 MB, so it is not made unasked.

ROW='  %-16s %9s %9s %-11s %9s %9s %s\n'
PROGRAM=/usr/bin/ceph-osd

large_debug_row() {
	local run arguments=("$@" -i scattered.data --symfs "$BENCH_CEPH") released_time=- released_peak=-

	rm -f ours.runs released.runs
	for ((run = 0; run < BENCH_RUNS; run++)); do
		[[ ! ${RELEASED_PERF:-} ]] || run_once released "${arguments[@]}"
		run_once ours "${arguments[@]}"
	done
	grep -q inlined ours.out || die "no inlined function was found: is ceph-osd-dbg in $BENCH_CEPH?"
	if [[ ${RELEASED_PERF:-} ]]; then
		cmp -s ours.out released.out || die "$* prints something else than the release does."
		released_time=$(median_time released) released_peak="$(($(median released 2) / 1024)) MB"
	fi

	# shellcheck disable=SC2059
	printf "$ROW" "$*" "$released_time" "$(median_time ours)" "$(verdict "$(median ours 1) / 1e6" '<=' 2 ' s')" \
		"$released_peak" "$(($(median ours 2) / 1024)) MB" "$(verdict "$(median ours 2) / 1024" '<=' 300 ' MB')"
}

if [[ -f ${BENCH_CEPH:-/nonexistent}$PROGRAM ]]; then
	python3 "$BENCH_DIR/lib/scatter.py" "$BENCH_CEPH$PROGRAM" "$PROGRAM" 10000 scattered.data
	# shellcheck disable=SC2059
	printf "$ROW" command released ours target released ours target
	large_debug_row report --stdio
	large_debug_row script
else
	echo "  skipped: set BENCH_CEPH to the absolute path of a folder with ceph-osd and ceph-osd-dbg unpacked in it"
fi
